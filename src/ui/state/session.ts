import { create } from "zustand";
import { createDrafts } from "../../workspace/drafts";
import { fromFragment } from "../../workspace/link";
import type { Workspace } from "../../workspace/schema";
import { clearMessages, notify, showError } from "./messages";
import { lastingStorage, remember, tabStorage } from "./storage";
import { useWorkspace } from "./workspace";

const TAB_DRAFT = "pathwise:tab-draft";
const SAVE_DELAY_MS = 300;

export const drafts = createDrafts(lastingStorage);

export const useSession = create<{ draftId: string | undefined; durable: boolean }>(() => ({
  draftId: undefined,
  durable: true,
}));

let pendingSave: ReturnType<typeof setTimeout> | undefined;

function setDraftId(draftId: string | undefined): void {
  useSession.setState({ draftId });
  remember(tabStorage, TAB_DRAFT, draftId);
}

export function saveNow(): void {
  if (pendingSave === undefined) return;
  clearTimeout(pendingSave);
  pendingSave = undefined;
  const { id, durable } = drafts.save(useSession.getState().draftId, useWorkspace.getState().workspace);
  setDraftId(id);
  useSession.setState({ durable });
}

/** Once the work is the user's own, a reload must bring back the draft and not the link. */
function forgetLink(): void {
  if (location.hash) history.replaceState(null, "", location.pathname + location.search);
}

function show(workspace: Workspace, pristine: boolean, draftId?: string): void {
  saveNow();
  const left = useWorkspace.getState().pristine ? undefined : useSession.getState().draftId;
  clearMessages();
  setDraftId(draftId);
  useWorkspace.setState(({ opening }) => ({ workspace, pristine, opening: opening + 1 }));
  if (left && left !== draftId) offerDraft(left);
}

function offerDraft(id: string): void {
  notify("Your earlier draft is kept under Workspace.", { label: "Go back to it", run: () => openDraft(id) });
}

/** Whatever was open stays behind as a draft. `isOwnWork` keeps the new one too, edited or not. */
export function openWorkspace(workspace: Workspace, isOwnWork = false): void {
  forgetLink();
  show(workspace, !isOwnWork);
}

export function openDraft(id: string): void {
  try {
    saveNow();
    const workspace = drafts.open(id);
    forgetLink();
    show(workspace, false, id);
  } catch (error) {
    showError(error);
  }
}

function openLink(): void {
  if (location.hash.length < 2) return;
  try {
    show(fromFragment(location.hash), true);
  } catch (error) {
    showError(error);
  }
}

/** Opens this tab's draft, or the newest, and then any link over it. From then on, saves each change. */
export function startSession(): void {
  const known = drafts.list().map(({ id }) => id);
  const last = known.find((id) => id === tabStorage?.getItem(TAB_DRAFT)) ?? known[0];
  try {
    if (last) show(drafts.open(last), false, last);
  } catch (error) {
    showError(error);
  }
  openLink();
  addEventListener("hashchange", openLink);

  useWorkspace.subscribe((state, before) => {
    const isStored = state.opening !== before.opening && useSession.getState().draftId !== undefined;
    if (state.pristine || isStored) return;
    forgetLink();
    pendingSave ??= setTimeout(saveNow, SAVE_DELAY_MS);
  });
  addEventListener("pagehide", saveNow);
  document.addEventListener("visibilitychange", saveNow);
  addEventListener("beforeunload", (event) => {
    saveNow();
    if (!useSession.getState().durable) event.preventDefault();
  });
}
