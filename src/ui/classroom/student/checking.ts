import { useEffect } from "react";
import {
  type Goal,
  isOnNet,
  isWritten,
  kindOf,
  needsOwnCode,
  needsTests,
  workDigest,
} from "../../../classroom/goals/kinds";
import type { Cause } from "../../../classroom/marking/causes";
import { type MarkingOptions, markTask, type TaskMarks } from "../../../classroom/marking/mark-task";
import { type GoalMark, pointsFor, sumOfPoints } from "../../../classroom/marking/marks";
import { ownSourceIn, withSource } from "../../../classroom/modes";
import {
  currentTask,
  type Exercise,
  markableGoals,
  type Task,
  withWork,
  workOn,
} from "../../../classroom/schema";
import { type Answer, type StoredMark, testsPathOfTask, type Work } from "../../../classroom/task";
import { taskCodeOf } from "../../../classroom/task-code";
import { at } from "../../../paths/graph/types";
import { withFile } from "../../../project/project";
import type { NetRun } from "../../../races/net-document";
import { filesDigest, type Results } from "../../../workspace/schema";
import { type App, useApp } from "../../kit/app";
import { atomPer } from "../../kit/atoms";
import { notify, showError } from "../../kit/messages";
import { run } from "../../paths/state/running";
import { runJob, showStatus } from "../../workspace/jobs";
import { currentWorkspace, openCountAtom } from "../../workspace/workspace";
import { changeExercise, currentExercise } from "../exercise-state";

const PLAYING_PAUSE_MS = 250;

/** Why some tests earned nothing at the last check. Like the run that they explain, they go when the task is left. */
export const causesAtom = atomPer<Cause[]>(openCountAtom, () => []);

/** The goal's stored mark, unless the work has changed since. */
export function freshMark(goal: Goal, task: Task, work: Work): StoredMark | undefined {
  const mark = work.marks[goal.id];
  return mark && mark.basis === workDigest(goal, task, work) ? mark : undefined;
}

export function shareEarned(exercise: Exercise, task: Task, goal: Goal): number {
  return freshMark(goal, task, workOn(exercise, task))?.share ?? 0;
}

export function pointsSoFar(exercise: Exercise): number {
  return sumOfPoints(
    exercise.tasks.flatMap((task) =>
      task.goals.map((goal) => pointsFor(goal, shareEarned(exercise, task, goal))),
    ),
  );
}

export function answer(app: App, goal: Goal, given: Answer): void {
  changeExercise(app, (exercise, task) =>
    withWork(exercise, task, { answers: { ...workOn(exercise, task).answers, [goal.id]: given } }),
  );
}

interface CheckOptions extends Pick<MarkingOptions, "run"> {
  signal?: AbortSignal;
  isKept?: (goal: Goal, mark: GoalMark, work: Work) => boolean;
}

/** Marks some goals of the open task, and stores their marks. */
async function checkGoals(
  app: App,
  isWanted: (goal: Goal) => boolean,
  { isKept, signal, run }: CheckOptions = {},
): Promise<TaskMarks> {
  const exercise = currentExercise(app);
  const task = { ...currentTask(exercise), goals: currentTask(exercise).goals.filter(isWanted) };
  const work = workOn(exercise, task);
  const context = { task, code: taskCodeOf(app.parse, task), sandbox: app.sandbox, signal };
  const marked = await markTask(context, work, { run });
  for (const [index, goal] of task.goals.entries()) {
    const mark = at(marked.marks, index);
    if (mark.isDeferred || isKept?.(goal, mark, work) === false) continue;
    const { share, summary, hint } = mark;
    const stored = { share, summary, hint, basis: workDigest(goal, task, work) };
    // Another exercise may have been opened meanwhile, with the same ids for its tasks and goals.
    if (currentWorkspace(app).exercise?.id === exercise.id)
      changeExercise(app, (now) =>
        withWork(now, task, { marks: { ...workOn(now, task).marks, [goal.id]: stored } }),
      );
  }
  return marked;
}

/** Checks the answer to one goal, or to all. */
export async function checkAnswers(app: App, only?: Goal): Promise<void> {
  const isWanted = (goal: Goal): boolean => (only ? goal.id === only.id : isWritten(goal));
  try {
    const { problem } = await checkGoals(app, isWanted);
    if (problem) showError(app, problem);
  } catch (error) {
    showError(app, error);
  }
}

export async function checkWork(app: App): Promise<void> {
  const exercise = currentExercise(app);
  const task = currentTask(exercise);
  const isRun = (goal: Goal): boolean => isOnNet(goal) || needsOwnCode(goal);
  await checkAnswers(app);
  if (task.goals.some(needsTests) || (task.mode === "code" && /def +test/.test(workOn(exercise, task).tests)))
    await run(app);
  if (markableGoals(task).some(isRun))
    await runJob(app, { owner: "classroom", status: "Checking the goals" }, async (signal) => {
      const { problem } = await checkGoals(app, isRun, { signal });
      if (problem) showError(app, problem);
    });
  else if (markableGoals(task).length === 0) notify(app, "This task is marked when your work is graded.");
}

/** A goal is ticked off as soon as a run meets it. Until then, a student who is playing is not told that it fails. */
export function useMarksAsPlayed(runs: NetRun[] | undefined): void {
  const app = useApp();
  useEffect(() => {
    if (!runs) return;
    const isKept: CheckOptions["isKept"] = (goal, { share }, work) =>
      work.marks[goal.id] ? !freshMark(goal, currentTask(currentExercise(app)), work) : share === 1;
    const timer = setTimeout(
      () => checkGoals(app, (goal) => kindOf(goal).metBy === "runs", { isKept }),
      PLAYING_PAUSE_MS,
    );
    return () => clearTimeout(timer);
  }, [runs]);
}

/** Marks the goals for tests after a student's run, which is reused if it was of the task's own files. */
export async function markRun(app: App, results: Results, signal: AbortSignal): Promise<void> {
  const exercise = currentExercise(app);
  const task = currentTask(exercise);
  if (!task.goals.some(needsTests)) return;
  showStatus(app, "Checking the goals");
  const work = workOn(exercise, task);
  const { files } = task.mode === "code" ? withSource(task, ownSourceIn(work, task)) : task;
  const inputs = filesDigest(withFile(files, testsPathOfTask(task), work.tests));
  const run = results.source === task.source && results.revision === inputs ? results.run : undefined;
  const { problem, causes } = await checkGoals(app, needsTests, { signal, run });
  if (problem) showError(app, problem);
  app.set(causesAtom, causes);
}
