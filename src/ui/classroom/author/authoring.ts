import { atom } from "jotai/vanilla";
import { digest } from "../../../base/digest";
import { type Result, resultFor, withResult } from "../../../base/results";
import { isReady, reviewTask, type TaskReview } from "../../../classroom/authoring/review";
import { canBeSource } from "../../../classroom/authoring/task-source";
import { type Goal, workDigest } from "../../../classroom/goals/kinds";
import { unveiled } from "../../../classroom/modes";
import {
  currentTask,
  type Exercise,
  type Task,
  taskTitle,
  withTask,
  workOn,
} from "../../../classroom/schema";
import { newId, type Work } from "../../../classroom/task";
import { at } from "../../../paths/graph/types";
import { addTask, hasExercise, openTask } from "../../../workspace/exercises/exercise";
import { leaksOf } from "../../../workspace/exercises/students-copy";
import type { Workspace } from "../../../workspace/schema";
import type { App } from "../../kit/app";
import { atomPer } from "../../kit/atoms";
import { notify, showError } from "../../kit/messages";
import { netsOf } from "../../nets/state/documents";
import { focusAtom } from "../../paths/state/focus";
import { runJob, showStatus } from "../../workspace/jobs";
import { openWorkspace } from "../../workspace/session";
import { undoable } from "../../workspace/undo";
import { currentWorkspace, openCountAtom, updateWorkspace } from "../../workspace/workspace";
import { changeExercise, currentExercise, goToTask, showInPlace, taskKey } from "../exercise-state";

/** The goals may have been added to or removed since, so their reviews are looked up by id. */
type Review = TaskReview & { goalIds: string[] };

export const reviewsAtom = atom<Result<Review>[]>([]);

/** The exercise as it passed the check, while its link is on show. */
export const publishedAtom = atomPer<Exercise | undefined>(openCountAtom, () => undefined);

/** The wording of a task has no bearing on whether it can be done. */
function reviewInputs(exercise: Exercise, task: Task): string {
  const checked = { ...task, title: "", text: "", hints: [], criterion: "" };
  const solution = workOn(exercise, task);
  return digest(
    JSON.stringify([checked, solution.tests, task.goals.map((goal) => workDigest(goal, task, solution))]),
  );
}

export function reviewFor(
  reviews: Result<Review>[],
  exercise: Exercise,
  task: Task,
): { value: Review; isStale: boolean } | undefined {
  return resultFor(reviews, taskKey(exercise, task), reviewInputs(exercise, task));
}

export function isChecked(reviews: Result<Review>[], exercise: Exercise, task: Task): boolean {
  const review = reviewFor(reviews, exercise, task);
  return review !== undefined && !review.isStale && isReady(review.value);
}

/** The workspace, naming the function and the net that are on show even if the user never chose them. */
function asShown(app: App): Workspace {
  const workspace = currentWorkspace(app);
  return { ...workspace, function: app.get(focusAtom).analysis?.focal.name, nets: netsOf(workspace) };
}

export function startAuthoring(app: App): void {
  if (!hasExercise(currentWorkspace(app))) openWorkspace(app, addTask(undefined, asShown(app)), true);
  else {
    const lesson = currentExercise(app);
    const { title, current, isPractice } = lesson;
    const tasks = lesson.tasks.map((task) => ({ ...unveiled(task), suite: undefined }));
    // The author's source is the right code, and not what they wrote as a student.
    const solutionTo = (task: Task): Work => {
      const work = workOn(lesson, task);
      return task.mode ? { ...work, tests: task.suite ?? work.tests, files: undefined } : work;
    };
    const work = Object.fromEntries(lesson.tasks.map((task) => [task.id, solutionTo(task)]));
    openWorkspace(
      app,
      openTask({ id: newId(), title, tasks, work, current, isPractice, isAuthor: true }, current),
      true,
    );
  }
  updateWorkspace(app, {}, true);
}

export function changeTask(app: App, change: Partial<Task>): void {
  changeExercise(app, (exercise, task) => withTask(exercise, { ...task, ...change }));
}

/** With `undoMessage`, the author is offered to undo the change. */
export function changeGoal<G extends Goal>(
  app: App,
  goal: G,
  change: Partial<G>,
  undoMessage?: string,
): void {
  const { goals } = currentTask(currentExercise(app));
  const write = (): void =>
    changeTask(app, { goals: goals.map((each) => (each.id === goal.id ? { ...goal, ...change } : each)) });
  if (undoMessage) undoable(app, undoMessage, write);
  else write();
}

export function addAnotherTask(app: App, view: Workspace["view"]): void {
  const isAlike = (view === "nets") === (currentTask(currentExercise(app)).net !== undefined);
  if (!canBeSource(app.parse, currentWorkspace(app))) showTaskSource(app);
  showInPlace(app, addTask(currentExercise(app), { ...asShown(app), view }), true);
  const [what, other] =
    view === "nets"
      ? ["the net", "Edit it, or drop a file to set another."]
      : ["the code and the tests", "Paste over them, or open another file, to set other code."];
  if (isAlike) notify(app, `The new task starts with a copy of ${what}. ${other}`);
}

export function moveTask(app: App, by: number): void {
  changeExercise(app, (exercise, task) => {
    const current = exercise.current + by;
    return {
      ...exercise,
      current,
      tasks: exercise.tasks.toSpliced(exercise.current, 1).toSpliced(current, 0, task),
    };
  });
}

export function removeTask(app: App): void {
  const before = currentExercise(app);
  const { current: index, tasks } = before;
  undoable(app, `Removed ${taskTitle(before, index)}.`, () =>
    showInPlace(app, openTask({ ...before, tasks: tasks.toSpliced(index, 1) }, Math.max(0, index - 1)), true),
  );
}

/** Goes back to the task's own file and function, from another file that the author has looked at. */
export function showTaskSource(app: App): void {
  const { source, function: focal, net } = currentTask(currentExercise(app));
  if (!net && source !== currentWorkspace(app).source)
    updateWorkspace(app, { source, function: focal, selection: undefined });
}

/** Checks that every goal can be met, and offers the link only if all hold. */
export async function checkAndShare(app: App): Promise<void> {
  showTaskSource(app);
  const exercise = currentExercise(app);
  let isFinished = false;
  await runJob(app, { owner: "classroom", status: "Checking the exercise" }, async (signal) => {
    for (const [index, task] of exercise.tasks.entries()) {
      if (isChecked(app.get(reviewsAtom), exercise, task)) continue;
      showStatus(app, `Checking ${taskTitle(exercise, index)}`);
      const review = await reviewTask({ ...app, signal }, task, workOn(exercise, task));
      const value = { ...review, goalIds: task.goals.map(({ id }) => id) };
      const result = { subject: taskKey(exercise, task), inputs: reviewInputs(exercise, task), value };
      app.set(reviewsAtom, (reviews) => withResult(reviews, result));
    }
    isFinished = true;
  });
  if (!isFinished) return;
  const [now, reviews] = [currentExercise(app), app.get(reviewsAtom)];
  const leaks = leaksOf(app.parse, now);
  const index = now.tasks.findIndex((task, index) => leaks[index] || !isChecked(reviews, now, task));
  if (index < 0) return app.set(publishedAtom, now);
  goToTask(app, index);
  const review = reviewFor(reviews, now, at(now.tasks, index))?.value;
  const problem = leaks[index] ?? review?.problem ?? review?.goals.find((goal) => goal.problem)?.problem;
  showError(
    app,
    `${taskTitle(now, index)} is not ready to share. ${problem ?? "It changed during the check."}`,
  );
}
