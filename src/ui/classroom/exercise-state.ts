import { useMemo } from "react";
import { currentTask, type ExerciseWorkspace, hasExercise, openTask, settle } from "../../classroom/exercise";
import { subjectOf, type TaskSubject } from "../../classroom/subject";
import { CannotRun } from "../../judge/run";
import type { Criterion, GraphAnalysis } from "../../paths/analysis";
import type { Exercise, Task } from "../../workspace/exercise-schema";
import { clearMessages } from "../state/messages";
import { parse } from "../state/parser";
import { currentWorkspace, updateWorkspace, useWorkspace } from "../state/workspace";

/** With what now stands in the editors. Only what is shown for an exercise may ask. */
export function currentExercise(): Exercise {
  return settle(currentWorkspace() as ExerciseWorkspace);
}

export function changeExercise(change: (exercise: Exercise, task: Task) => Exercise, isWork = true): void {
  if (!hasExercise(currentWorkspace())) return;
  const exercise = currentExercise();
  updateWorkspace({ exercise: change(exercise, currentTask(exercise)) }, isWork);
}

/** The editors start afresh, so that Undo cannot bring one task's text into another. The draft goes on. */
export function showInPlace(workspace: ExerciseWorkspace, isWork: boolean): void {
  clearMessages();
  useWorkspace.setState(({ opening }) => ({ workspace, opening: opening + 1 }));
  updateWorkspace({}, isWork);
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

export function tryGraph(subject: TaskSubject, criterion: Criterion): GraphAnalysis | undefined {
  try {
    return subject.graph(criterion);
  } catch (error) {
    if (error instanceof CannotRun) return undefined;
    throw error;
  }
}
