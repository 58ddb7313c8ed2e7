import { create } from "zustand";
import { digest } from "../../../base/digest";
import {
  addTask,
  currentTask,
  hasExercise,
  newId,
  openTask,
  taskTitle,
  withTask,
  workOn,
} from "../../../classroom/exercise";
import { basisOf } from "../../../classroom/goals";
import { isSound, reviewTask, type TaskReview } from "../../../classroom/review";
import { leaksOf } from "../../../classroom/students-copy";
import { canBeSource } from "../../../classroom/task-source";
import type { Exercise, Goal, Task } from "../../../workspace/exercise-schema";
import type { Workspace } from "../../../workspace/schema";
import { notify, showError } from "../../kit/messages";
import { netsOf } from "../../nets/state/documents";
import { useFocus } from "../../paths/state/focus";
import { runJob, showStatus } from "../../workspace/jobs";
import { parse } from "../../workspace/parser";
import { sandbox, z3 } from "../../workspace/python";
import { openWorkspace } from "../../workspace/session";
import { undoable } from "../../workspace/undo";
import { currentWorkspace, updateWorkspace } from "../../workspace/workspace";
import { changeExercise, currentExercise, goToTask, showInPlace } from "../exercise-state";

import { followFileOnShow } from "./following";

followFileOnShow();

interface Reviewed extends TaskReview {
  basis: string;
  goalIds: string[];
}

/** `published` is the exercise as it passed the check, while its link is on show. */
export const useAuthoring = create<{ reviews: Map<string, Reviewed>; published?: Exercise }>(() => ({
  reviews: new Map(),
}));

/** The wording of a task has no bearing on whether it can be done. */
export function reviewBasis(exercise: Exercise, task: Task): string {
  const checked = { ...task, title: "", text: "", hints: [], criterion: "" };
  const solution = workOn(exercise, task);
  return digest(JSON.stringify([checked, solution.tests, task.goals.map((goal) => basisOf(goal, solution))]));
}

/** With the function and the net that are on show, even if the user never chose them. */
function asShown(): Workspace {
  const workspace = currentWorkspace();
  return { ...workspace, function: useFocus.getState().analysis?.focal.name, nets: netsOf(workspace) };
}

export function startAuthoring(): void {
  if (!hasExercise(currentWorkspace())) openWorkspace(addTask(undefined, asShown()), true);
  else {
    const { title, tasks, work, current } = currentExercise();
    openWorkspace(openTask({ id: newId(), title, tasks, work, current, isAuthor: true }, current), true);
  }
  updateWorkspace({}, true);
}

export function changeTask(change: Partial<Task>): void {
  changeExercise((exercise, task) => withTask(exercise, { ...task, ...change }));
}

export function changeGoal(goal: Goal): void {
  changeExercise((exercise, task) =>
    withTask(exercise, { ...task, goals: task.goals.map((each) => (each.id === goal.id ? goal : each)) }),
  );
}

export function addAnotherTask(view: Workspace["view"]): void {
  const isAlike = (view === "nets") === (currentTask(currentExercise()).net !== undefined);
  if (!canBeSource(parse, currentWorkspace())) showTaskSource();
  showInPlace(addTask(currentExercise(), { ...asShown(), view }), true);
  const [what, other] =
    view === "nets"
      ? ["the net", "Edit it, or drop a file to set another."]
      : ["the code and the tests", "Paste over them, or open another file, to set other code."];
  if (isAlike) notify(`The new task starts with a copy of ${what}. ${other}`);
}

export function moveTask(by: number): void {
  changeExercise((exercise, task) => {
    const current = exercise.current + by;
    return {
      ...exercise,
      current,
      tasks: exercise.tasks.toSpliced(exercise.current, 1).toSpliced(current, 0, task),
    };
  });
}

export function removeTask(): void {
  const before = currentExercise();
  const { current: index, tasks } = before;
  undoable(`Removed ${taskTitle(before, index)}.`, () =>
    showInPlace(openTask({ ...before, tasks: tasks.toSpliced(index, 1) }, Math.max(0, index - 1)), true),
  );
}

/** Goes back to the task's own file and function, from another file that the author has looked at. */
export function showTaskSource(): void {
  const { source, function: focal, net } = currentTask(currentExercise());
  if (!net && source !== currentWorkspace().source)
    updateWorkspace({ source, function: focal, selection: undefined });
}

function isFit(exercise: Exercise, task: Task): boolean | undefined {
  const review = useAuthoring.getState().reviews.get(task.id);
  return review?.basis === reviewBasis(exercise, task) ? isSound(review) : undefined;
}

/** Checks that every goal can be met, and offers the link only if all hold. */
export async function checkAndShare(): Promise<void> {
  showTaskSource();
  const exercise = currentExercise();
  let isFinished = false;
  await runJob("Checking the exercise", async (signal) => {
    for (const [index, task] of exercise.tasks.entries()) {
      if (isFit(exercise, task)) continue;
      showStatus(`Checking ${taskTitle(exercise, index)}`);
      const review = await reviewTask({ sandbox, z3, parse, signal }, task, workOn(exercise, task));
      const reviewed = {
        ...review,
        basis: reviewBasis(exercise, task),
        goalIds: task.goals.map(({ id }) => id),
      };
      useAuthoring.setState(({ reviews }) => ({ reviews: new Map(reviews).set(task.id, reviewed) }));
    }
    isFinished = true;
  });
  if (!isFinished) return;
  const now = currentExercise();
  const leaks = leaksOf(parse, now);
  const unfit = now.tasks.findIndex((task, index) => leaks[index] || !isFit(now, task));
  if (unfit < 0) return useAuthoring.setState({ published: now });
  goToTask(unfit);
  const review = useAuthoring.getState().reviews.get(currentTask(currentExercise()).id);
  const problem = leaks[unfit] ?? review?.problem ?? review?.goals.find((goal) => goal.problem)?.problem;
  showError(`${taskTitle(now, unfit)} is not ready to share. ${problem ?? "It changed during the check."}`);
}
