import { History, Trash2, Undo2 } from "lucide-react";
import { type ReactNode, useCallback, useEffect, useState } from "react";
import type { Draft } from "../../../workspace/drafts/draft";
import { useApp, useValue } from "../../kit/app";
import { IconButton } from "../../kit/controls/Button";
import { MenuHeading, MenuItem } from "../../kit/controls/Menu";
import { Modal } from "../../kit/controls/Modal";
import { useListener } from "../../kit/use-listener";
import { draftIdAtom, removeDraft } from "../../workspace/autosave";
import { copyStateOf } from "../../workspace/copies";
import { openDraftIds } from "../../workspace/draft-locks";
import { openDraft } from "../../workspace/open-draft";

const DRAFTS_IN_MENU = 5;
const COPY_NOTES = { none: ", never downloaded", older: ", changed since its download", current: "" };

export function when(savedAt: number): string {
  return new Date(savedAt).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
}

export function DraftsDialog({ onClose }: { onClose: () => void }): ReactNode {
  const app = useApp();
  const current = useValue(draftIdAtom);
  const [openIds, setOpenIds] = useState<string[]>([]);
  // The list is drawn anew whenever the user comes back from another tab, or presses something here.
  const refresh = useCallback(() => void openDraftIds(window).then(setOpenIds), []);
  useEffect(refresh, [refresh]);
  useListener("focus", refresh);
  const removed = app.drafts.listRemoved();
  const all = [...app.drafts.list(), ...removed];
  const open = (id: string): void => {
    void openDraft(app, id);
    onClose();
  };
  // A deleted draft keeps its row, and so the focus stays on its button.
  const row = (draft: Draft): ReactNode => {
    const { id, title, savedAt } = draft;
    const isRemoved = removed.includes(draft);
    const state = id === current ? "Open now" : openIds.includes(id) ? "Open in another tab" : undefined;
    const press = async (): Promise<void> => {
      await (isRemoved ? app.drafts.restore(id) : removeDraft(app, id));
      refresh();
    };
    return (
      <li key={id}>
        <button type="button" className="menu-item" disabled={isRemoved} onClick={() => open(id)}>
          <span className="menu-text">
            {isRemoved ? <del>{title}</del> : title}
            <small>
              {isRemoved ? "Deleted. It can be restored until this tab closes." : (state ?? when(savedAt))}
              {!isRemoved && COPY_NOTES[copyStateOf(app, draft)]}
            </small>
          </span>
        </button>
        <IconButton
          label={`${isRemoved ? "Restore" : "Delete"} ${title}`}
          disabled={!isRemoved && state !== undefined}
          onClick={press}
        >
          {isRemoved ? <Undo2 /> : <Trash2 />}
        </IconButton>
      </li>
    );
  };
  return (
    <Modal title="Drafts in this browser" onClose={onClose}>
      <ul className="drafts">{all.sort((one, other) => other.savedAt - one.savedAt).map(row)}</ul>
    </Modal>
  );
}

/** A component of its own, so that the drafts are listed anew each time the menu opens. */
export function RecentDrafts({ onShowAll }: { onShowAll: () => void }): ReactNode {
  const app = useApp();
  const current = useValue(draftIdAtom);
  const others = app.drafts.list().filter(({ id }) => id !== current);
  if (others.length === 0 && app.drafts.listRemoved().length === 0) return null;
  return (
    <>
      <MenuHeading>Drafts</MenuHeading>
      {others.slice(0, DRAFTS_IN_MENU).map(({ id, title, savedAt }) => (
        <MenuItem key={id} label={title} hint={when(savedAt)} onSelect={() => openDraft(app, id)} />
      ))}
      <MenuItem icon={<History />} label="All drafts…" onSelect={onShowAll} />
    </>
  );
}
