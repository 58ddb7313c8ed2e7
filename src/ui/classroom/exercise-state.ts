import { useMemo } from "react";
import { currentTask, type Exercise, type Task } from "../../classroom/schema";
import { sourceOf } from "../../classroom/task";
import { type TaskCode, taskCodeOf } from "../../classroom/task-code";
import type { NetDocument } from "../../races/net-document";
import {
  type ExerciseWorkspace,
  hasExercise,
  openTask,
  settle,
  withSideWork,
} from "../../workspace/exercises/exercise";
import { type App, useApp } from "../kit/app";
import { atomPer } from "../kit/atoms";
import { clearMessages } from "../kit/messages";
import { openWorkspace } from "../workspace/session";
import { currentWorkspace, openAtom, openCountAtom, updateWorkspace } from "../workspace/workspace";

/**
 * Names the dialog that is open. It is no component's state, since the pane is mounted anew when the window crosses
 * the phone breakpoint.
 */
export const dialogAtom = atomPer<string | undefined>(openCountAtom, () => undefined);

/** The exercise with the latest edits. Call it only while the workspace has one. */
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

/**
 * Shows another task. The editors start afresh, so that Undo cannot bring one task's text into another, but the
 * same draft goes on unless that would lose a net.
 */
export function showInPlace(app: App, next: ExerciseWorkspace, isWork: boolean): void {
  const { workspace, isWhole } = withSideWork(next, currentWorkspace(app) as ExerciseWorkspace);
  clearMessages(app);
  if (isWhole || app.get(openAtom).pristine)
    app.update(openAtom, ({ openCount }) => ({ workspace, openCount: openCount + 1 }));
  else openWorkspace(app, workspace, true);
  updateWorkspace(app, {}, isWork);
}

/** Replaces the open task's net. */
export function showDocument(app: App, document: NetDocument): void {
  updateWorkspace(app, { view: "nets", nets: { documents: [document], open: 0 } }, true);
}

export function goToTask(app: App, index: number): void {
  const exercise = currentExercise(app);
  if (index !== exercise.current) showInPlace(app, openTask(exercise, index), false);
}

export function useTaskCode(task: Task): TaskCode {
  const app = useApp();
  // biome-ignore lint/correctness/useExhaustiveDependencies: these are all that it reads of the task
  return useMemo(() => taskCodeOf(app.parse, task), [sourceOf(task), task.source, task.function, task.split]);
}

/** The subject of a task's results. Two exercises can have tasks of one id, as the lessons do. */
export function taskKey(exercise: Exercise, task: Task): string {
  return `${exercise.id} ${task.id}`;
}
