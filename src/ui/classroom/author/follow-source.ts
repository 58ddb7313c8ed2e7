import { atom } from "jotai/vanilla";
import { canBeSource, isHelperOf } from "../../../classroom/authoring/task-source";
import { currentTask, taskTitle } from "../../../classroom/schema";
import { isBareGraph, sourceOf } from "../../../classroom/task";
import { findFunction } from "../../../paths/syntax/functions";
import {
  type ExerciseWorkspace,
  hasExercise,
  settle,
  withSourceOnShow,
} from "../../../workspace/exercises/exercise";
import type { Workspace } from "../../../workspace/schema";
import type { App } from "../../kit/app";
import { notify } from "../../kit/messages";
import { focusAtom } from "../../paths/state/focus";
import { currentWorkspace, openAtom, textOf, updateWorkspace } from "../../workspace/workspace";

/** By task and file, the function that the task was about there, so that coming back to the file restores it. */
const earlierFunctionsAtom = atom<Record<string, string | undefined>>({});

function isOnCode(workspace: Workspace): workspace is ExerciseWorkspace {
  return (
    hasExercise(workspace) && workspace.exercise.isAuthor === true && !currentTask(workspace.exercise).net
  );
}

/** Makes the open task about the file on show. */
export function takeFileOnShow(app: App): void {
  const workspace = currentWorkspace(app);
  if (!isOnCode(workspace)) return;
  const { source, exercise } = workspace;
  const task = currentTask(exercise);
  app.update(earlierFunctionsAtom, { [`${task.id} ${task.source}`]: task.function });
  const wanted = workspace.function ?? app.get(earlierFunctionsAtom)[`${task.id} ${source}`] ?? task.function;
  // The page shows another function if the file has none of that name.
  updateWorkspace(app, { function: wanted });
  const focal = app.get(focusAtom).analysis?.focal.name;
  updateWorkspace(app, { exercise: withSourceOnShow(workspace, focal), function: focal }, true);
  if (source !== task.source)
    notify(
      app,
      `${taskTitle(exercise, exercise.current)} is now about ${focal ? `${focal} in ` : ""}${source}.`,
    );
}

function follow(app: App, workspace: ExerciseWorkspace, isOtherFile: boolean): void {
  const stored = currentTask(workspace.exercise);
  const exercise = settle(workspace);
  const task = currentTask(exercise);
  if (task.source !== workspace.source) {
    if (canBeSource(app.parse, workspace) && !isHelperOf(app.parse, task, workspace.source))
      takeFileOnShow(app);
    return;
  }
  // The file was renamed or removed, or a task that has no goal yet has had other code pasted over its own.
  const mayChoose = stored.source !== task.source || task.function === undefined || task.goals.length === 0;
  if (!mayChoose) return;
  const { functions, problem } = app.parse(isBareGraph(task) ? "" : sourceOf(task));
  const isGone = !problem && functions.length > 0 && !findFunction(functions, task.function);
  if (isGone) takeFileOnShow(app);
  else if (isOtherFile && stored.source !== task.source) updateWorkspace(app, { exercise });
}

/** Keeps an author's task about the file that they open, drop or write. That is an edit, so it cannot be derived. */
export function startFollowingSource(app: App): void {
  app.watch(openAtom, ({ workspace }, { workspace: before }) => {
    if (workspace !== currentWorkspace(app) || !isOnCode(workspace) || !isOnCode(before)) return;
    const isOtherFile = workspace.source !== before.source;
    const isSameTask = currentTask(workspace.exercise).id === currentTask(before.exercise).id;
    const isEdited = textOf(workspace, workspace.source) !== textOf(before, workspace.source);
    if (isSameTask && (isOtherFile || isEdited)) follow(app, workspace, isOtherFile);
  });
}
