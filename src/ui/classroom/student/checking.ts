import { useEffect } from "react";
import { create } from "zustand";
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
import { filesDigest } from "../../../workspace/schema";
import { showError } from "../../kit/messages";
import { afterEachRun, run, runJob, showStatus } from "../../workspace/jobs";
import { parse } from "../../workspace/parser";
import { sandbox } from "../../workspace/python";
import { currentWorkspace } from "../../workspace/workspace";
import { changeExercise, currentExercise } from "../exercise-state";

const PLAYING_PAUSE_MS = 250;

/** Why some tests earned nothing at the last check, and the ids of its exercise and task. */
export const useCauses = create<{ of?: string; causes: Cause[] }>(() => ({ causes: [] }));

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

function keepMark(task: Task, goal: Goal, marked: Work, { share, summary, hint }: Mark): void {
  const mark = { share, summary, hint, basis: basisOf(goal, marked) };
  changeExercise((exercise) =>
    withWork(exercise, task, { marks: { ...workOn(exercise, task).marks, [goal.id]: mark } }),
  );
}

export function answer(goal: Goal, given: Answer): void {
  changeExercise((exercise, task) =>
    withWork(exercise, task, { answers: { ...workOn(exercise, task).answers, [goal.id]: given } }),
  );
}

export function checkAnswers(goals: Goal[]): void {
  const exercise = currentExercise();
  const task = currentTask(exercise);
  const [work, subject] = [workOn(exercise, task), subjectOf(parse, task)];
  try {
    for (const goal of goals)
      if (isWritten(goal)) keepMark(task, goal, work, markWritten(goal, subject, work.answers[goal.id]));
  } catch (error) {
    showError(error);
  }
}

interface Marked extends Omit<TaskMarks, "marks"> {
  work: Work;
  /** Stores the marks, or those that pass the test. */
  keep: (isKept?: (goal: Goal, mark: Mark) => boolean) => void;
}

async function marksFor(isWanted: (goal: Goal) => boolean, options: MarkingOptions = {}): Promise<Marked> {
  const exercise = currentExercise();
  const whole = currentTask(exercise);
  const task = { ...whole, goals: whole.goals.filter(isWanted) };
  const work = workOn(exercise, task);
  const { marks, ...rest } = await markTask(sandbox, task, subjectOf(parse, task), work, options);
  const keep: Marked["keep"] = (isKept = () => true) => {
    for (const [index, goal] of task.goals.entries())
      if (marks[index] && !marks[index].isDeferred && isKept(goal, marks[index]))
        keepMark(task, goal, work, marks[index]);
  };
  return { ...rest, work, keep };
}

export async function checkWork(): Promise<void> {
  const { goals } = currentTask(currentExercise());
  checkAnswers(goals);
  if (goals.some(needsTests)) await run();
  if (goals.some(isOnNet))
    await runJob("Checking the goals", async (signal) => {
      const { keep, problem } = await marksFor(isOnNet, { signal });
      keep();
      if (problem) showError(problem);
    });
}

/** A marking is ticked off as soon as it is reached. Until then, playing is not told that it falls short. */
export function useMarksAsPlayed(runs: NetRun[] | undefined): void {
  useEffect(() => {
    if (!runs) return;
    const timer = setTimeout(async () => {
      const { keep, work } = await marksFor(({ kind }) => kind === "reach");
      keep((goal, { share }) => !freshMark(goal, work) && (share === 1 || goal.id in work.marks));
    }, PLAYING_PAUSE_MS);
    return () => clearTimeout(timer);
  }, [runs]);
}

afterEachRun(async (results, signal) => {
  const workspace = currentWorkspace();
  if (!hasExercise(workspace) || workspace.exercise.isAuthor) return;
  const exercise = currentExercise();
  const task = currentTask(exercise);
  if (!task.goals.some(needsTests)) return;
  showStatus("Checking the goals");
  const ownRevision = filesDigest(withFile(task.files, testsPathOfTask(task), workOn(exercise, task).tests));
  const isOfTask = results.source === task.source && results.revision === ownRevision;
  const { keep, problem, causes } = await marksFor(needsTests, {
    signal,
    run: isOfTask ? results.run : undefined,
  });
  keep();
  if (problem) showError(problem);
  useCauses.setState({ of: `${exercise.id} ${task.id}`, causes });
});
