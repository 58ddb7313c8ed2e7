import { newId } from "../../base/random";
import { differingStretch } from "../../base/text/stretch";
import { contentsOf, withContents } from "../../workspace/exercises/contents";
import { type Workspace, workspaceSchema } from "../../workspace/schema";
import { diff } from "../../workspace/undo/change";
import type { HistoryEntry } from "../../workspace/undo/history";
import { revert } from "../../workspace/undo/revert";
import type { App } from "../kit/app";
import { clearMessages, notify, showError } from "../kit/messages";
import { actionsAtom, isTextEdit, stepsAtom } from "./history";
import { openWorkspace } from "./session";
import { currentWorkspace, openAtom, taskIdOf, updateWorkspace } from "./workspace";

/** Less than this is quicker typed again than looked for. */
const LEAST_WORTH_KEEPING = 12;

function entryOf(app: App, id: string): HistoryEntry | undefined {
  return app.get(actionsAtom).find((entry) => entry.id === id);
}

/** Puts what has changed since `before` into the history, in place of any entry with that id. */
function record(app: App, done: string, before: Workspace, id: string): boolean {
  const change = diff(contentsOf(before), contentsOf(currentWorkspace(app)));
  if (!change) return false;
  const entry = {
    id,
    done,
    change,
    at: Date.now(),
    isUndone: false,
    task: taskIdOf(before),
    view: before.view,
  };
  app.set(stepsAtom, (steps) => [entry, ...steps.filter((each) => isTextEdit(each) || each.id !== id)]);
  return true;
}

/** The notice's button does nothing once the menu has done the same. */
function announce(app: App, text: string, { id, isUndone }: Pick<HistoryEntry, "id" | "isUndone">): void {
  const run = (): void => {
    if (entryOf(app, id)?.isUndone === isUndone) undo(app, id);
  };
  notify(app, text, { label: isUndone ? "Redo" : "Undo", run });
}

/** For work that replaces something step by step: each step gives the same `id`, and they are undone as one. */
export function offerUndo(app: App, done: string, before: Workspace, id = newId()): void {
  const isNew = !entryOf(app, id);
  if (record(app, done, before, id) && isNew) announce(app, done, { id, isUndone: false });
}

/**
 * Runs an action that removes or replaces something, and lets the user undo it at any later time. `done` says
 * what happened, as in "Removed the goal."
 */
export function undoable(app: App, done: string, action: () => void): void {
  const before = currentWorkspace(app);
  action();
  offerUndo(app, done, before);
}

/** A draft does not store typing, so an edit that wipes out half of a text is also kept as an action. */
export function typeOver(app: App, name: string, before: string, after: string, write: () => void): void {
  const { workspace, pristine } = app.get(openAtom);
  write();
  const lost = differingStretch(before, after).removed.trim().length;
  if (!pristine && lost >= Math.max(LEAST_WORTH_KEEPING, before.trim().length / 2))
    record(app, `${after.trim() ? "Replaced" : "Deleted"} the text of ${name}.`, workspace, newId());
}

/** Another task counts as another workspace, so that the panes and any job start afresh. */
function showInPlace(app: App, workspace: Workspace): void {
  const isOtherTask = taskIdOf(currentWorkspace(app)) !== taskIdOf(workspace);
  app.update(openAtom, ({ openCount }) => ({ workspace, openCount: openCount + Number(isOtherTask) }));
  // Autosave takes a workspace that has just been opened for stored, so the edit is a change of its own.
  updateWorkspace(app, {}, true);
}

function takeBack(app: App, entry: HistoryEntry, isInCopy: boolean): void {
  const now = currentWorkspace(app);
  const contents = contentsOf(now);
  const { value, renamed, overwrites, isPartial } = revert(entry.change, contents);
  const reverted = withContents(now, value, entry.task);
  const view = taskIdOf(reverted) === entry.task ? entry.view : reverted.view;
  const next = { ...reverted, view, selection: undefined };
  const after = contentsOf(next);
  const change = diff(contents, after);
  // A task's own net leaves no room for others.
  const losesNets = after.nets.length < value.nets.length;
  clearMessages(app);
  if (isPartial) showError(app, "That was done to a task or a goal that is gone. Bring that back first.");
  else if (!workspaceSchema.safeParse(next).success) showError(app, "That no longer fits this workspace.");
  else if (!change) notify(app, "Nothing was changed, since your later edits have already settled that.");
  else if ((overwrites || losesNets) && !isInCopy) {
    notify(app, "That would replace what you have made since.", {
      label: "Do it in a copy of this draft",
      run: () => takeBack(app, entry, true),
    });
  } else {
    const toggled = { ...entry, change, isUndone: !entry.isUndone };
    const steps = app
      .get(stepsAtom)
      .map((each) => (!isTextEdit(each) && each.id === entry.id ? toggled : each));
    if (isInCopy) openWorkspace(app, next, true);
    else showInPlace(app, next);
    app.set(stepsAtom, steps);
    const moves = [...renamed].map(([old, path]) => ` There is a newer ${old}, so this one is now ${path}.`);
    announce(app, `${toggled.isUndone ? "Undone" : "Redone"}: ${entry.done}${moves.join("")}`, toggled);
  }
}

/** Undoes an action, or redoes it if it is undone. What was done since stays. */
export function undo(app: App, id: string): void {
  const entry = entryOf(app, id);
  if (entry) takeBack(app, entry, false);
}
