import { useMemo } from "react";
import { CannotRun } from "../../base/errors";
import {
  currentTask,
  type ExerciseWorkspace,
  hasExercise,
  openTask,
  settle,
  withSideWork,
} from "../../classroom/exercise";
import { subjectOf, type TaskSubject, withPathsOf } from "../../classroom/subject";
import type { GraphAnalysis } from "../../paths/analysis";
import type { Exercise, Goal, Task } from "../../workspace/exercise-schema";
import type { NetDocument } from "../../workspace/nets-schema";
import { type App, useApp } from "../kit/app";
import { clearMessages } from "../kit/messages";
import { openWorkspace } from "../workspace/session";
import { currentWorkspace, openAtom, updateWorkspace } from "../workspace/workspace";

/** With what now stands in the editors. Only what is shown for an exercise may ask. */
export function currentExercise(app: App): Exercise {
  return settle(currentWorkspace(app) as ExerciseWorkspace);
}

export function changeExercise(
  app: App,
  change: (exercise: Exercise, task: Task) => Exercise,
  isWork = true,
): void {
  if (!hasExercise(currentWorkspace(app))) return;
  const exercise = currentExercise(app);
  updateWorkspace(app, { exercise: change(exercise, currentTask(exercise)) }, isWork);
}

/** The editors start afresh, so that Undo cannot bring one task's text into another. The draft goes on if it can. */
export function showInPlace(app: App, next: ExerciseWorkspace, isWork: boolean): void {
  const { workspace, isWhole } = withSideWork(next, currentWorkspace(app) as ExerciseWorkspace);
  clearMessages(app);
  if (isWhole || app.get(openAtom).pristine)
    app.update(openAtom, ({ openCount }) => ({ workspace, openCount: openCount + 1 }));
  else openWorkspace(app, workspace, true);
  updateWorkspace(app, {}, isWork);
}

/** Puts this in place of the open task's net. */
export function showDocument(app: App, document: NetDocument): void {
  updateWorkspace(app, { view: "nets", nets: { documents: [document], open: 0 } }, true);
}

export function goToTask(app: App, index: number): void {
  const exercise = currentExercise(app);
  if (index !== exercise.current) showInPlace(app, openTask(exercise, index), false);
}

export function useSubject(task: Task): TaskSubject {
  const app = useApp();
  const text = task.files.find(({ path }) => path === task.source)?.text;
  // biome-ignore lint/correctness/useExhaustiveDependencies: these are all that it reads of the task
  return useMemo(() => subjectOf(app.parse, task), [text, task.source, task.function, task.split]);
}

export function tryGraph(subject: TaskSubject, goal: Goal): GraphAnalysis | undefined {
  try {
    return withPathsOf(goal, subject.graph("criterion" in goal ? goal.criterion : "minimal"));
  } catch (error) {
    if (error instanceof CannotRun) return undefined;
    throw error;
  }
}
