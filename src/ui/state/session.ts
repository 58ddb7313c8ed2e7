import { create } from "zustand";
import { entryNamed, fragmentOf, isShortLink, PATH_EXAMPLES } from "../../examples/catalogue";
import type { Entry } from "../../examples/entry";
import { createDrafts } from "../../workspace/drafts";
import { nameFields } from "../../workspace/json";
import { fromFragment } from "../../workspace/link";
import { workspaceTitle } from "../../workspace/naming";
import { type OnUnknown, Unreadable, type Workspace } from "../../workspace/schema";
import { clearMessages, notify, showError } from "./messages";
import { replaceAddress, useRoom } from "./room";
import { lastingStorage, recall, remember, tabStorage } from "./storage";
import { useWorkspace } from "./workspace";

const TAB_DRAFT = "pathwise:tab-draft";
const SAVE_DELAY_MS = 300;

export const drafts = createDrafts(lastingStorage, tabStorage);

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

/** The room that it frees may be enough for what could not be saved. */
export function removeDraft(id: string): void {
  drafts.remove(id);
  useSession.setState({ durable: drafts.flush() });
}

/** Reads and opens something, and then says what of it only a newer release can show. */
export function mindingUnknown<T>(open: (onUnknown: OnUnknown) => T): T {
  let unknown: string[] = [];
  const result = open((fields) => {
    unknown = fields;
  });
  if (unknown.length > 0) {
    notify(
      `This has parts that only a newer Pathwise can show: ${nameFields(unknown)}. The original keeps them, but what you save or share from here will not. Reload the page to get the newest release.`,
    );
  }
  return result;
}

/** Once the work is the user's own, a reload must bring back the draft and not the link. */
function forgetLink(): void {
  if (location.hash) replaceAddress(location.pathname + location.search);
}

function show(workspace: Workspace, pristine: boolean, draftId?: string): void {
  saveNow();
  const left = useWorkspace.getState().pristine ? undefined : useSession.getState().draftId;
  clearMessages();
  setDraftId(draftId);
  useWorkspace.setState(({ opening }) => ({ workspace, pristine, opening: opening + 1 }));
  const begun = pristine ? earlierAttempt(workspace) : undefined;
  if (begun)
    notify("You have worked on this before.", { label: "Go on from there", run: () => openDraft(begun) });
  if (left && left !== draftId && left !== begun) offerDraft(left);
}

/** Students come back to an exercise by its link, and expect to find their work. */
function earlierAttempt(workspace: Workspace): string | undefined {
  const isAttempt = (id: string): boolean => {
    try {
      return drafts.open(id).exercise?.id === workspace.exercise?.id;
    } catch {
      return false;
    }
  };
  const title = workspaceTitle(workspace);
  return (
    workspace.exercise && drafts.list().find((draft) => draft.title === title && isAttempt(draft.id))?.id
  );
}

function offerDraft(id: string): void {
  notify("Your earlier draft is kept under Workspace.", { label: "Go back to it", run: () => openDraft(id) });
}

/** Whatever was open stays behind as a draft. `isOwnWork` keeps the new one too, edited or not. */
export function openWorkspace(workspace: Workspace, isOwnWork = false): void {
  forgetLink();
  show(workspace, !isOwnWork);
}

function showDraft(id: string): void {
  mindingUnknown((onUnknown) => show(drafts.open(id, onUnknown), false, id));
}

export function openDraft(id: string): void {
  try {
    saveNow();
    showDraft(id);
    forgetLink();
  } catch (error) {
    showError(error);
  }
}

/** The example or lesson that was opened last, as it came. */
let named = { entry: PATH_EXAMPLES[0], workspace: useWorkspace.getState().workspace };

/** The fragment that names the workspace, for as long as nothing in it has changed. */
export function shortLink(): string | undefined {
  const isUnchanged = JSON.stringify(useWorkspace.getState().workspace) === JSON.stringify(named.workspace);
  return isUnchanged && named.entry ? fragmentOf(named.entry) : undefined;
}

async function load(entry: Entry): Promise<Workspace> {
  named = { entry, workspace: await entry.load() };
  return named.workspace;
}

export function openEntry(entry: Entry): Promise<void> {
  return load(entry).then(openWorkspace, showError);
}

async function openLink(): Promise<void> {
  const { hash } = location;
  if (hash.length < 2) return;
  try {
    const entry = entryNamed(hash);
    if (!entry && isShortLink(hash))
      throw new Unreadable(
        "There is no example or lesson of that name. Check the link, or pick one from the menus.",
      );
    if (entry) show(await load(entry), true);
    else mindingUnknown((onUnknown) => show(fromFragment(hash, onUnknown), true));
  } catch (error) {
    showError(error);
  }
}

/** Opens this tab's draft, or the newest, and then any link over it. From then on, saves each change. */
export async function startSession(): Promise<void> {
  const known = drafts.list().map(({ id }) => id);
  const last = known.find((id) => id === recall(tabStorage, TAB_DRAFT)) ?? known[0];
  try {
    // A course page shows what its author chose, and not its reader's other work.
    if (last && !useRoom.getState().embed) showDraft(last);
  } catch (error) {
    showError(error);
  }
  useSession.setState({ durable: drafts.flush() });
  await openLink();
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
