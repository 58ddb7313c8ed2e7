import { History, Trash2 } from "lucide-react";
import { type ReactNode, useReducer } from "react";
import { IconButton } from "../controls/IconButton";
import { MenuHeading, MenuItem } from "../controls/Menu";
import { Modal } from "../controls/Modal";
import { drafts, openDraft, removeDraft, useSession } from "../state/session";

const DRAFTS_IN_MENU = 5;

function when(savedAt: number): string {
  return new Date(savedAt).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
}

export function DraftsDialog({ onClose }: { onClose: () => void }): ReactNode {
  const current = useSession(({ draftId }) => draftId);
  const [, refresh] = useReducer((count: number) => count + 1, 0);
  const open = (id: string): void => {
    openDraft(id);
    onClose();
  };
  const remove = (id: string, title: string): void => {
    if (confirm(`Delete the draft "${title}"? This cannot be undone.`)) removeDraft(id);
    refresh();
  };
  return (
    <Modal title="Drafts in this browser" onClose={onClose}>
      <ul className="drafts">
        {drafts.list().map(({ id, title, savedAt }) => (
          <li key={id}>
            <button type="button" className="menu-item" onClick={() => open(id)}>
              <span className="menu-text">
                {title}
                <small>{id === current ? "Open now" : when(savedAt)}</small>
              </span>
            </button>
            <IconButton label={`Delete ${title}`} disabled={id === current} onClick={() => remove(id, title)}>
              <Trash2 />
            </IconButton>
          </li>
        ))}
      </ul>
    </Modal>
  );
}

/** A component of its own, so that storage is read each time the menu opens. */
export function RecentDrafts({ onShowAll }: { onShowAll: () => void }): ReactNode {
  const current = useSession(({ draftId }) => draftId);
  const others = drafts.list().filter(({ id }) => id !== current);
  if (others.length === 0) return null;
  return (
    <>
      <MenuHeading>Drafts</MenuHeading>
      {others.slice(0, DRAFTS_IN_MENU).map(({ id, title, savedAt }) => (
        <MenuItem key={id} label={title} hint={when(savedAt)} onSelect={() => openDraft(id)} />
      ))}
      <MenuItem icon={<History />} label="All drafts…" onSelect={onShowAll} />
    </>
  );
}
