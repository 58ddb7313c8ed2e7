import { differingStretch } from "../../base/text/difference";
import { contentsOf, withContents } from "../../classroom/contents";
import { newId } from "../../classroom/exercise";
import { type Workspace, workspaceSchema } from "../../workspace/schema";
import { diff } from "../../workspace/undo/change";
import type { HistoryEntry } from "../../workspace/undo/history";
import { revert } from "../../workspace/undo/revert";
import { clearMessages, notify, showError } from "../kit/messages";
import { useHistory } from "./history";
import { openWorkspace } from "./session";
import { currentWorkspace, updateWorkspace, useWorkspace } from "./workspace";

/** Less than this is quicker typed again than looked for. */
const LEAST_WORTH_KEEPING = 12;

function taskIdOf({ exercise }: Workspace): string | undefined {
  return exercise?.tasks[exercise.current]?.id;
}

/** Puts what has changed since `before` into the history, in place of any entry with that id. */
function record(done: string, before: Workspace, id: string): boolean {
  const change = diff(contentsOf(before), contentsOf(currentWorkspace()));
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
  useHistory.setState(({ entries }) => ({ entries: [entry, ...entries.filter((each) => each.id !== id)] }));
  return true;
}

function announce(text: string, id: string, isUndone: boolean): void {
  const run = (): void => {
    const entry = useHistory.getState().entries.find((each) => each.id === id);
    if (entry?.isUndone === isUndone) undo(id);
  };
  notify(text, { label: isUndone ? "Redo" : "Undo", run });
}

/** For work that replaces something step by step: each step gives the same `id`, and they are undone as one. */
export function offerUndo(done: string, before: Workspace, id = newId()): void {
  const isNew = !useHistory.getState().entries.some((entry) => entry.id === id);
  if (record(done, before, id) && isNew) announce(done, id, false);
}

/**
 * Runs an action that removes or replaces something, and lets the user undo it at any later time. `done` says
 * what happened, as in "Removed the goal."
 */
export function undoable(done: string, action: () => void): void {
  const before = currentWorkspace();
  action();
  offerUndo(done, before);
}

/** An editor's own history ends with its pane, so an edit that wipes out half of a text can be undone here too. */
export function typeOver(name: string, before: string, after: string, write: () => void): void {
  const { workspace, pristine } = useWorkspace.getState();
  write();
  const lost = differingStretch(before, after).removed.trim().length;
  if (!pristine && lost >= Math.max(LEAST_WORTH_KEEPING, before.trim().length / 2))
    record(`${after.trim() ? "Replaced" : "Deleted"} the text of ${name}.`, workspace, newId());
}

/** Editors keep their own history by a file's path and a net's place, so they start afresh when those shift. */
function showInPlace(workspace: Workspace): void {
  const now = currentWorkspace();
  const hasShifted =
    taskIdOf(now) !== taskIdOf(workspace) || now.nets?.documents.length !== workspace.nets?.documents.length;
  useWorkspace.setState(({ opening }) => ({ workspace, opening: opening + Number(hasShifted) }));
  updateWorkspace({}, true);
}

function takeBack(entry: HistoryEntry, isInCopy: boolean): void {
  const now = currentWorkspace();
  const contents = contentsOf(now);
  const { value, renamed, overwrites, isPartial } = revert(entry.change, contents);
  const reverted = withContents(now, value, entry.task);
  const view = taskIdOf(reverted) === entry.task ? entry.view : reverted.view;
  const next = { ...reverted, view, selection: undefined };
  const after = contentsOf(next);
  const change = diff(contents, after);
  // A task's own net leaves no room for others.
  const losesNets = after.nets.length < value.nets.length;
  clearMessages();
  if (isPartial) showError("That was done to a task or a goal that is gone. Bring that back first.");
  else if (!workspaceSchema.safeParse(next).success) showError("That no longer fits this workspace.");
  else if (!change) notify("Nothing was changed, since your later edits have already settled that.");
  else if ((overwrites || losesNets) && !isInCopy) {
    notify("That would replace what you have made since.", {
      label: "Do it in a copy of this draft",
      run: () => takeBack(entry, true),
    });
  } else {
    const toggled = { ...entry, change, isUndone: !entry.isUndone };
    const entries = useHistory.getState().entries.map((each) => (each.id === entry.id ? toggled : each));
    if (isInCopy) openWorkspace(next, true);
    else showInPlace(next);
    useHistory.setState({ entries });
    const moves = [...renamed].map(([old, path]) => ` There is a newer ${old}, so this one is now ${path}.`);
    announce(
      `${toggled.isUndone ? "Undone" : "Redone"}: ${entry.done}${moves.join("")}`,
      entry.id,
      toggled.isUndone,
    );
  }
}

/** Undoes an action, or redoes it if it is undone. What was done since stays. */
export function undo(id: string): void {
  const entry = useHistory.getState().entries.find((each) => each.id === id);
  if (entry) takeBack(entry, false);
}
