import { atom } from "jotai/vanilla";
import { useEffect } from "react";
import type { Cause } from "../../../classroom/causes";
import { currentTask, hasExercise, testsPathOfTask, withWork, workOn } from "../../../classroom/exercise";
import {
  basisOf,
  isDeferred,
  isOnNet,
  isWritten,
  type Mark,
  needsTests,
  pointsFor,
  sumOfPoints,
} from "../../../classroom/goals";
import { type MarkingOptions, markTask, type TaskMarks } from "../../../classroom/marking";
import { subjectOf } from "../../../classroom/subject";
import { markWritten } from "../../../classroom/written";
import { withFile } from "../../../project/project";
import type { Answer, Exercise, Goal, StoredMark, Task, Work } from "../../../workspace/exercise-schema";
import type { NetRun } from "../../../workspace/nets-schema";
import { filesDigest, type Results } from "../../../workspace/schema";
import { type App, useApp } from "../../kit/app";
import { showError } from "../../kit/messages";
import { afterEachRun, run } from "../../paths/state/running";
import { runJob, showStatus } from "../../workspace/jobs";
import { currentWorkspace } from "../../workspace/workspace";
import { changeExercise, currentExercise } from "../exercise-state";

const PLAYING_PAUSE_MS = 250;

/** Why some tests earned nothing at the last check, and the ids of its exercise and task. */
export const causesAtom = atom<{ of?: string; causes: Cause[] }>({ causes: [] });

/** Only if it is of the work as it now stands. */
export function freshMark(goal: Goal, work: Work): StoredMark | undefined {
  const mark = work.marks[goal.id];
  return mark?.basis === basisOf(goal, work) ? mark : undefined;
}

export function goalsInView(task: Task): Goal[] {
  return task.goals.filter((goal) => !isDeferred(goal, task));
}

export function pointsSoFar(exercise: Exercise): number {
  return sumOfPoints(
    exercise.tasks.flatMap((task) =>
      task.goals.map((goal) => pointsFor(goal, freshMark(goal, workOn(exercise, task))?.share ?? 0)),
    ),
  );
}

function keepMark(app: App, task: Task, goal: Goal, marked: Work, { share, summary, hint }: Mark): void {
  const mark = { share, summary, hint, basis: basisOf(goal, marked) };
  changeExercise(app, (exercise) =>
    withWork(exercise, task, { marks: { ...workOn(exercise, task).marks, [goal.id]: mark } }),
  );
}

export function answer(app: App, goal: Goal, given: Answer): void {
  changeExercise(app, (exercise, task) =>
    withWork(exercise, task, { answers: { ...workOn(exercise, task).answers, [goal.id]: given } }),
  );
}

export function checkAnswers(app: App, goals: Goal[]): void {
  const exercise = currentExercise(app);
  const task = currentTask(exercise);
  const [work, subject] = [workOn(exercise, task), subjectOf(app.parse, task)];
  try {
    for (const goal of goals)
      if (isWritten(goal)) keepMark(app, task, goal, work, markWritten(goal, subject, work.answers[goal.id]));
  } catch (error) {
    showError(app, error);
  }
}

interface Marked extends Omit<TaskMarks, "marks"> {
  work: Work;
  /** Stores the marks, or those that pass the test. */
  keep: (isKept?: (goal: Goal, mark: Mark) => boolean) => void;
}

async function marksFor(
  app: App,
  isWanted: (goal: Goal) => boolean,
  options: MarkingOptions = {},
): Promise<Marked> {
  const exercise = currentExercise(app);
  const whole = currentTask(exercise);
  const task = { ...whole, goals: whole.goals.filter(isWanted) };
  const work = workOn(exercise, task);
  const { marks, ...rest } = await markTask(app.sandbox, task, subjectOf(app.parse, task), work, options);
  const keep: Marked["keep"] = (isKept = () => true) => {
    for (const [index, goal] of task.goals.entries())
      if (marks[index] && !marks[index].isDeferred && isKept(goal, marks[index]))
        keepMark(app, task, goal, work, marks[index]);
  };
  return { ...rest, work, keep };
}

export async function checkWork(app: App): Promise<void> {
  const { goals } = currentTask(currentExercise(app));
  checkAnswers(app, goals);
  if (goals.some(needsTests)) await run(app);
  if (goals.some(isOnNet))
    await runJob(app, { owner: "classroom", status: "Checking the goals" }, async (signal) => {
      const { keep, problem } = await marksFor(app, isOnNet, { signal });
      keep();
      if (problem) showError(app, problem);
    });
}

/** A marking is ticked off as soon as it is reached. Until then, playing is not told that it falls short. */
export function useMarksAsPlayed(runs: NetRun[] | undefined): void {
  const app = useApp();
  useEffect(() => {
    if (!runs) return;
    const timer = setTimeout(async () => {
      const { keep, work } = await marksFor(app, ({ kind }) => kind === "reach");
      keep((goal, { share }) => !freshMark(goal, work) && (share === 1 || goal.id in work.marks));
    }, PLAYING_PAUSE_MS);
    return () => clearTimeout(timer);
  }, [runs]);
}

export function startChecking(app: App): void {
  afterEachRun(app, (results, signal) => markRun(app, results, signal));
}

async function markRun(app: App, results: Results, signal: AbortSignal): Promise<void> {
  const workspace = currentWorkspace(app);
  if (!hasExercise(workspace) || workspace.exercise.isAuthor) return;
  const exercise = currentExercise(app);
  const task = currentTask(exercise);
  if (!task.goals.some(needsTests)) return;
  showStatus(app, "Checking the goals");
  const ownRevision = filesDigest(withFile(task.files, testsPathOfTask(task), workOn(exercise, task).tests));
  const isOfTask = results.source === task.source && results.revision === ownRevision;
  const { keep, problem, causes } = await marksFor(app, needsTests, {
    signal,
    run: isOfTask ? results.run : undefined,
  });
  keep();
  if (problem) showError(app, problem);
  app.update(causesAtom, { of: `${exercise.id} ${task.id}`, causes });
}
