import { contentsOf, withContents } from "../../classroom/contents";
import { newId } from "../../classroom/exercise";
import { diff } from "../../workspace/change";
import type { HistoryEntry } from "../../workspace/history";
import { revert } from "../../workspace/revert";
import type { Workspace } from "../../workspace/schema";
import { useHistory } from "./history";
import { notify } from "./messages";
import { currentWorkspace, updateWorkspace, useWorkspace } from "./workspace";

function taskIdOf({ exercise }: Workspace): string | undefined {
  return exercise?.tasks[exercise.current]?.id;
}

function record(done: string, action: () => void): HistoryEntry | undefined {
  const before = currentWorkspace();
  action();
  const change = diff(contentsOf(before), contentsOf(currentWorkspace()));
  if (!change) return undefined;
  const entry: HistoryEntry = {
    id: newId(),
    done,
    at: Date.now(),
    change,
    isUndone: false,
    task: taskIdOf(before),
    view: before.view,
  };
  useHistory.setState(({ entries }) => ({ entries: [entry, ...entries] }));
  return entry;
}

/**
 * Runs an action that removes or replaces something, and lets the user undo it at any later time. `done` says
 * what happened, as in "Removed the goal."
 */
export function undoable(done: string, action: () => void): void {
  const entry = record(done, action);
  if (entry) notify(done, { label: "Undo", run: () => undo(entry.id) });
}

/** Whether one edit took out more than a line, and at least half of the text. */
function wipesOut(before: string, after: string): boolean {
  const shorter = Math.min(before.length, after.length);
  let [head, tail] = [0, 0];
  while (head < shorter && before[head] === after[head]) head++;
  while (head + tail < shorter && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
  const lost = before.slice(head, before.length - tail).trim();
  return lost.includes("\n") && 2 * lost.length >= before.trim().length;
}

/** An editor's own history ends with its pane, so an edit that wipes out most of a text can be undone here too. */
export function typeOver(name: string, before: string, after: string, write: () => void): void {
  if (useWorkspace.getState().pristine || !wipesOut(before, after)) write();
  else record(`${after.trim() ? "Replaced" : "Deleted"} the text of ${name}.`, write);
}

export function undo(id: string): void {
  const entry = useHistory.getState().entries.find((each) => each.id === id);
  const now = currentWorkspace();
  const { value, overwrites } = revert(entry?.change, contentsOf(now));
  if (entry && !overwrites) updateWorkspace(withContents(now, value, entry.task), true);
}
