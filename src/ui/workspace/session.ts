import { create } from "zustand";
import { Unreadable } from "../../base/errors";
import type { ExerciseWorkspace } from "../../classroom/exercise";
import {
  attemptToResume,
  isAttemptAt,
  isBlankExercise,
  isCorrection,
  withCorrection,
} from "../../classroom/resume";
import { entryNamed, fragmentOf, isShortLink, PATH_EXAMPLES } from "../../examples/catalogue";
import type { Entry } from "../../examples/entry";
import { createDrafts } from "../../workspace/drafts";
import type { Exercise } from "../../workspace/exercise-schema";
import { nameFields } from "../../workspace/json";
import { fromFragment } from "../../workspace/links/link";
import type { OnUnknown, Workspace } from "../../workspace/schema";
import type { HistoryEntry } from "../../workspace/undo/history";
import { clearMessages, notify, showError } from "../kit/messages";
import { lastingStorage, recall, remember, tabStorage } from "../kit/storage";
import { replaceAddress, useDisplay } from "./display";
import { holdDraft, openDraftIds } from "./draft-locks";
import { useHistory } from "./history";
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
  if (draftId !== useSession.getState().draftId) holdDraft(draftId);
  useSession.setState({ draftId });
  remember(tabStorage, TAB_DRAFT, draftId);
}

/** Saves any change, and the whole draft again if another tab has deleted it. */
export function saveNow(): void {
  const { draftId } = useSession.getState();
  if (pendingSave === undefined && (draftId === undefined || drafts.has(draftId))) return;
  clearTimeout(pendingSave);
  pendingSave = undefined;
  const { id, durable } = drafts.save(
    draftId,
    useWorkspace.getState().workspace,
    useHistory.getState().entries,
  );
  setDraftId(id);
  useSession.setState({ durable });
}

/** Leaves alone a draft that a tab has open. The room that it frees may be enough for what could not be saved. */
export async function removeDraft(id: string): Promise<void> {
  if ((await openDraftIds()).includes(id)) return;
  drafts.remove(id);
  useSession.setState({ durable: drafts.flush() });
}

export function restoreDraft(id: string): void {
  drafts.restore(id);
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

/** Gives the draft that stays behind, if there is one. */
function show(
  workspace: Workspace,
  pristine: boolean,
  entries: HistoryEntry[] = [],
  draftId?: string,
): string | undefined {
  saveNow();
  const left = useWorkspace.getState().pristine ? undefined : useSession.getState().draftId;
  clearMessages();
  setDraftId(draftId);
  useHistory.setState({ entries });
  useWorkspace.setState(({ opening }) => ({ workspace, pristine, opening: opening + 1 }));
  return left === draftId ? undefined : left;
}

function offerDraft(id: string | undefined): void {
  if (id)
    notify("Your earlier draft is kept under Workspace.", {
      label: "Go back to it",
      run: () => openDraft(id),
    });
}

function showDraft(id: string): string | undefined {
  saveNow();
  return mindingUnknown((onUnknown) => show(drafts.open(id, onUnknown), false, drafts.historyOf(id), id));
}

interface Attempt {
  id: string;
  workspace: ExerciseWorkspace;
}

/** The newest first. */
function attemptsAt(exercise: Exercise): Attempt[] {
  saveNow();
  return drafts.list().flatMap(({ id }) => {
    const workspace = drafts.peek(id);
    return workspace && isAttemptAt(exercise, workspace) ? [{ id, workspace }] : [];
  });
}

/** A correction goes into a new draft, so that nothing of the attempt depends on how well the two merge. */
function resume(given: ExerciseWorkspace, { id, workspace }: Attempt, all: Attempt[]): void {
  const left = showDraft(id);
  forgetLink();
  if (isCorrection(given.exercise, workspace.exercise)) {
    show(withCorrection(workspace, given.exercise), false, drafts.historyOf(id));
    notify("This version of the exercise differs from the one you began. Your work is carried over.", {
      label: "Open the earlier version",
      run: () => openDraft(id),
    });
  } else {
    notify("Your work on this exercise is as you left it.", {
      label: "Start a new attempt",
      run: () => offerDraft(show(given, true)),
    });
  }
  // Two tabs, or two people at one computer, may each have made one.
  const other = attemptToResume(
    all.filter((each) => each.id !== id && !isCorrection(workspace.exercise, each.workspace.exercise)),
  );
  if (other)
    notify("This browser has another attempt at it.", {
      label: "Open that one",
      run: () => openDraft(other.id),
    });
  if (left !== other?.id) offerDraft(left);
}

/** Students come back to an exercise by its link, and expect to find their work. */
function showReceived(workspace: Workspace): void {
  const { exercise } = workspace;
  const attempts = exercise && !exercise.isAuthor ? attemptsAt(exercise) : [];
  const begun = attemptToResume(attempts);
  if (begun && isBlankExercise(workspace)) {
    resume(workspace, begun, attempts);
    return;
  }
  const left = show(workspace, true);
  if (begun)
    notify("You have worked on this before.", { label: "Go on from there", run: () => openDraft(begun.id) });
  if (left !== begun?.id) offerDraft(left);
}

/** Whatever was open stays behind as a draft. `isOwnWork` keeps the new one too, edited or not. */
export function openWorkspace(workspace: Workspace, isOwnWork = false): void {
  forgetLink();
  const { exercise } = useWorkspace.getState().workspace;
  const isContinued = exercise !== undefined && exercise.id === workspace.exercise?.id;
  if (!isOwnWork) showReceived(workspace);
  else offerDraft(show(workspace, false, isContinued ? useHistory.getState().entries : []));
}

export function openDraft(id: string): void {
  try {
    offerDraft(showDraft(id));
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
    if (entry) showReceived(await load(entry));
    else mindingUnknown((onUnknown) => showReceived(fromFragment(hash, onUnknown)));
  } catch (error) {
    showError(error);
  }
}

/** Saves each change shortly after it is made. Gives the way to stop. */
export function startSaving(): () => void {
  return useWorkspace.subscribe((state, before) => {
    const isStored = state.opening !== before.opening && useSession.getState().draftId !== undefined;
    if (state.pristine || isStored) return;
    forgetLink();
    pendingSave ??= setTimeout(saveNow, SAVE_DELAY_MS);
  });
}

/** Opens this tab's draft, or the newest, and then any link over it. From then on, saves each change. */
export async function startSession(): Promise<void> {
  const known = drafts.list().map(({ id }) => id);
  const last = known.find((id) => id === recall(tabStorage, TAB_DRAFT)) ?? known[0];
  try {
    // A course page shows what its author chose, and not its reader's other work.
    if (last && !useDisplay.getState().embed) showDraft(last);
  } catch (error) {
    showError(error);
  }
  useSession.setState({ durable: drafts.flush() });
  startSaving();
  addEventListener("storage", ({ newValue }) => newValue === null && saveNow());
  addEventListener("pagehide", saveNow);
  document.addEventListener("visibilitychange", saveNow);
  addEventListener("beforeunload", (event) => {
    saveNow();
    if (!useSession.getState().durable) event.preventDefault();
  });
  await openLink();
  addEventListener("hashchange", openLink);
}
