import { contentsOf, withContents } from "../../classroom/contents";
import { newId } from "../../classroom/exercise";
import { diff } from "../../workspace/change";
import type { HistoryEntry } from "../../workspace/history";
import { revert } from "../../workspace/revert";
import type { Workspace } from "../../workspace/schema";
import { useHistory } from "./history";
import { notify } from "./messages";
import { currentWorkspace, updateWorkspace } from "./workspace";

function taskIdOf({ exercise }: Workspace): string | undefined {
  return exercise?.tasks[exercise.current]?.id;
}

/**
 * Runs an action that removes or replaces something, and lets the user undo it at any later time. `done` says
 * what happened, as in "Removed the goal."
 */
export function undoable(done: string, action: () => void): void {
  const before = currentWorkspace();
  action();
  const change = diff(contentsOf(before), contentsOf(currentWorkspace()));
  if (!change) return;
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
  notify(done, { label: "Undo", run: () => undo(entry.id) });
}

export function undo(id: string): void {
  const entry = useHistory.getState().entries.find((each) => each.id === id);
  const now = currentWorkspace();
  const { value, overwrites } = revert(entry?.change, contentsOf(now));
  if (entry && !overwrites) updateWorkspace(withContents(now, value, entry.task), true);
}
