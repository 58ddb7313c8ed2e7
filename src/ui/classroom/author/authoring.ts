import { atom } from "jotai/vanilla";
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
import type { App } from "../../kit/app";
import { notify, showError } from "../../kit/messages";
import { netsOf } from "../../nets/state/documents";
import { focusAtom } from "../../paths/state/focus";
import { runJob, showStatus } from "../../workspace/jobs";
import { openWorkspace } from "../../workspace/session";
import { undoable } from "../../workspace/undo";
import { currentWorkspace, updateWorkspace } from "../../workspace/workspace";
import { changeExercise, currentExercise, goToTask, showInPlace } from "../exercise-state";
import { followFileOnShow } from "./following";

interface Reviewed extends TaskReview {
  basis: string;
  goalIds: string[];
}

/** `published` is the exercise as it passed the check, while its link is on show. */
export const authoringAtom = atom<{ reviews: Map<string, Reviewed>; published?: Exercise }>({
  reviews: new Map(),
});

/** The wording of a task has no bearing on whether it can be done. */
export function reviewBasis(exercise: Exercise, task: Task): string {
  const checked = { ...task, title: "", text: "", hints: [], criterion: "" };
  const solution = workOn(exercise, task);
  return digest(JSON.stringify([checked, solution.tests, task.goals.map((goal) => basisOf(goal, solution))]));
}

/** With the function and the net that are on show, even if the user never chose them. */
function asShown(app: App): Workspace {
  const workspace = currentWorkspace(app);
  return { ...workspace, function: app.get(focusAtom).analysis?.focal.name, nets: netsOf(workspace) };
}

export function startAuthoring(app: App): void {
  app.start(followFileOnShow);
  if (!hasExercise(currentWorkspace(app))) openWorkspace(app, addTask(undefined, asShown(app)), true);
  else {
    const { title, tasks, work, current } = currentExercise(app);
    openWorkspace(app, openTask({ id: newId(), title, tasks, work, current, isAuthor: true }, current), true);
  }
  updateWorkspace(app, {}, true);
}

export function changeTask(app: App, change: Partial<Task>): void {
  changeExercise(app, (exercise, task) => withTask(exercise, { ...task, ...change }));
}

export function changeGoal(app: App, goal: Goal): void {
  changeExercise(app, (exercise, task) =>
    withTask(exercise, { ...task, goals: task.goals.map((each) => (each.id === goal.id ? goal : each)) }),
  );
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

function isFit(app: App, exercise: Exercise, task: Task): boolean | undefined {
  const review = app.get(authoringAtom).reviews.get(task.id);
  return review?.basis === reviewBasis(exercise, task) ? isSound(review) : undefined;
}

/** Checks that every goal can be met, and offers the link only if all hold. */
export async function checkAndShare(app: App): Promise<void> {
  showTaskSource(app);
  const exercise = currentExercise(app);
  let isFinished = false;
  await runJob(app, { owner: "classroom", status: "Checking the exercise" }, async (signal) => {
    for (const [index, task] of exercise.tasks.entries()) {
      if (isFit(app, exercise, task)) continue;
      showStatus(app, `Checking ${taskTitle(exercise, index)}`);
      const review = await reviewTask(
        { sandbox: app.sandbox, z3: app.z3, parse: app.parse, signal },
        task,
        workOn(exercise, task),
      );
      const reviewed = {
        ...review,
        basis: reviewBasis(exercise, task),
        goalIds: task.goals.map(({ id }) => id),
      };
      app.update(authoringAtom, ({ reviews }) => ({ reviews: new Map(reviews).set(task.id, reviewed) }));
    }
    isFinished = true;
  });
  if (!isFinished) return;
  const now = currentExercise(app);
  const leaks = leaksOf(app.parse, now);
  const unfit = now.tasks.findIndex((task, index) => leaks[index] || !isFit(app, now, task));
  if (unfit < 0) return app.update(authoringAtom, { published: now });
  goToTask(app, unfit);
  const review = app.get(authoringAtom).reviews.get(currentTask(currentExercise(app)).id);
  const problem = leaks[unfit] ?? review?.problem ?? review?.goals.find((goal) => goal.problem)?.problem;
  showError(
    app,
    `${taskTitle(now, unfit)} is not ready to share. ${problem ?? "It changed during the check."}`,
  );
}
