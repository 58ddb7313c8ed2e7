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
import { clearMessages } from "../kit/messages";
import { parse } from "../workspace/parser";
import { openWorkspace } from "../workspace/session";
import { currentWorkspace, updateWorkspace, useWorkspace } from "../workspace/workspace";

/** With what now stands in the editors. Only what is shown for an exercise may ask. */
export function currentExercise(): Exercise {
  return settle(currentWorkspace() as ExerciseWorkspace);
}

export function changeExercise(change: (exercise: Exercise, task: Task) => Exercise, isWork = true): void {
  if (!hasExercise(currentWorkspace())) return;
  const exercise = currentExercise();
  updateWorkspace({ exercise: change(exercise, currentTask(exercise)) }, isWork);
}

/** The editors start afresh, so that Undo cannot bring one task's text into another. The draft goes on if it can. */
export function showInPlace(next: ExerciseWorkspace, isWork: boolean): void {
  const { workspace, isWhole } = withSideWork(next, currentWorkspace() as ExerciseWorkspace);
  clearMessages();
  if (isWhole || useWorkspace.getState().pristine)
    useWorkspace.setState(({ opening }) => ({ workspace, opening: opening + 1 }));
  else openWorkspace(workspace, true);
  updateWorkspace({}, isWork);
}

/** Puts this in place of the open task's net. */
export function showDocument(document: NetDocument): void {
  updateWorkspace({ view: "nets", nets: { documents: [document], open: 0 } }, true);
}

export function goToTask(index: number): void {
  const exercise = currentExercise();
  if (index !== exercise.current) showInPlace(openTask(exercise, index), false);
}

export function useSubject(task: Task): TaskSubject {
  const text = task.files.find(({ path }) => path === task.source)?.text;
  // biome-ignore lint/correctness/useExhaustiveDependencies: these are all that it reads of the task
  return useMemo(() => subjectOf(parse, task), [text, task.source, task.function, task.split]);
}

export function tryGraph(subject: TaskSubject, goal: Goal): GraphAnalysis | undefined {
  try {
    return withPathsOf(goal, subject.graph("criterion" in goal ? goal.criterion : "minimal"));
  } catch (error) {
    if (error instanceof CannotRun) return undefined;
    throw error;
  }
}
