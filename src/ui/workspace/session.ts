import { atom } from "jotai/vanilla";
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
import { exampleWorkspace, FIRST_EXAMPLE } from "../../examples/examples";
import type { Exercise } from "../../workspace/exercise-schema";
import { nameFields } from "../../workspace/json";
import { fromFragment } from "../../workspace/links/link";
import type { Workspace } from "../../workspace/schema";
import type { HistoryEntry } from "../../workspace/undo/history";
import type { App } from "../kit/app";
import { atomPerApp } from "../kit/atoms";
import { clearMessages, notify, showError } from "../kit/messages";
import { recall, remember, tabStorage } from "../kit/storage";
import { displayAtom, replaceAddress } from "./display";
import { holdDraft, openDraftIds } from "./draft-locks";
import { historyAtom } from "./history";
import { openAtom } from "./workspace";

const TAB_DRAFT = "pathwise:tab-draft";
const SAVE_DELAY_MS = 300;

export const sessionAtom = atom<{ draftId: string | undefined; durable: boolean }>({
  draftId: undefined,
  durable: true,
});

let pendingSave: ReturnType<typeof setTimeout> | undefined;

function setDraftId(app: App, draftId: string | undefined): void {
  if (draftId !== app.get(sessionAtom).draftId) holdDraft(draftId);
  app.update(sessionAtom, { draftId });
  remember(tabStorage, TAB_DRAFT, draftId);
}

/** Saves any change, and the whole draft again if another tab has deleted it. */
export function saveNow(app: App): void {
  const { draftId } = app.get(sessionAtom);
  if (pendingSave === undefined && (draftId === undefined || app.drafts.has(draftId))) return;
  clearTimeout(pendingSave);
  pendingSave = undefined;
  const { id, durable } = app.drafts.save(draftId, app.get(openAtom).workspace, app.get(historyAtom).entries);
  setDraftId(app, id);
  app.update(sessionAtom, { durable });
}

/** Leaves alone a draft that a tab has open. The room that it frees may be enough for what could not be saved. */
export async function removeDraft(app: App, id: string): Promise<void> {
  if ((await openDraftIds()).includes(id)) return;
  app.drafts.remove(id);
  app.update(sessionAtom, { durable: app.drafts.flush() });
}

export function restoreDraft(app: App, id: string): void {
  app.drafts.restore(id);
  app.update(sessionAtom, { durable: app.drafts.flush() });
}

/** Says which parts of what was just opened only a newer release can show. */
export function noteUnknownFields(app: App, fields: string[]): void {
  if (fields.length === 0) return;
  notify(
    app,
    `This has parts that only a newer Pathwise can show: ${nameFields(fields)}. The original keeps them, but what you save or share from here will not. Reload the page to get the newest release.`,
  );
}

/** Once the work is the user's own, a reload must bring back the draft and not the link. */
function forgetLink(): void {
  if (location.hash) replaceAddress(location.pathname + location.search);
}

/** Gives the draft that stays behind, if there is one. */
function show(
  app: App,
  workspace: Workspace,
  pristine: boolean,
  entries: HistoryEntry[] = [],
  draftId?: string,
): string | undefined {
  saveNow(app);
  const left = app.get(openAtom).pristine ? undefined : app.get(sessionAtom).draftId;
  clearMessages(app);
  setDraftId(app, draftId);
  app.update(historyAtom, { entries });
  app.update(openAtom, ({ openCount }) => ({ workspace, pristine, openCount: openCount + 1 }));
  return left === draftId ? undefined : left;
}

function offerDraft(app: App, id: string | undefined): void {
  if (id)
    notify(app, "Your earlier draft is kept under Workspace.", {
      label: "Go back to it",
      run: () => openDraft(app, id),
    });
}

function showDraft(app: App, id: string): string | undefined {
  saveNow(app);
  const unknown: string[] = [];
  const workspace = app.drafts.open(id, (fields) => unknown.push(...fields));
  const left = show(app, workspace, false, app.drafts.historyOf(id), id);
  noteUnknownFields(app, unknown);
  return left;
}

interface Attempt {
  id: string;
  workspace: ExerciseWorkspace;
}

/** The newest first. */
function attemptsAt(app: App, exercise: Exercise): Attempt[] {
  saveNow(app);
  return app.drafts.list().flatMap(({ id }) => {
    const workspace = app.drafts.peek(id);
    return workspace && isAttemptAt(exercise, workspace) ? [{ id, workspace }] : [];
  });
}

/** A correction goes into a new draft, so that nothing of the attempt depends on how well the two merge. */
function resume(app: App, given: ExerciseWorkspace, { id, workspace }: Attempt, all: Attempt[]): void {
  const left = showDraft(app, id);
  forgetLink();
  if (isCorrection(given.exercise, workspace.exercise)) {
    show(app, withCorrection(workspace, given.exercise), false, app.drafts.historyOf(id));
    notify(app, "This version of the exercise differs from the one you began. Your work is carried over.", {
      label: "Open the earlier version",
      run: () => openDraft(app, id),
    });
  } else {
    notify(app, "Your work on this exercise is as you left it.", {
      label: "Start a new attempt",
      run: () => offerDraft(app, show(app, given, true)),
    });
  }
  // Two tabs, or two people at one computer, may each have made one.
  const other = attemptToResume(
    all.filter((each) => each.id !== id && !isCorrection(workspace.exercise, each.workspace.exercise)),
  );
  if (other)
    notify(app, "This browser has another attempt at it.", {
      label: "Open that one",
      run: () => openDraft(app, other.id),
    });
  if (left !== other?.id) offerDraft(app, left);
}

/** Students come back to an exercise by its link, and expect to find their work. */
function showReceived(app: App, workspace: Workspace): void {
  const { exercise } = workspace;
  const attempts = exercise && !exercise.isAuthor ? attemptsAt(app, exercise) : [];
  const begun = attemptToResume(attempts);
  if (begun && isBlankExercise(workspace)) {
    resume(app, workspace, begun, attempts);
    return;
  }
  const left = show(app, workspace, true);
  if (begun)
    notify(app, "You have worked on this before.", {
      label: "Go on from there",
      run: () => openDraft(app, begun.id),
    });
  if (left !== begun?.id) offerDraft(app, left);
}

/** Whatever was open stays behind as a draft. `isOwnWork` keeps the new one too, edited or not. */
export function openWorkspace(app: App, workspace: Workspace, isOwnWork = false): void {
  forgetLink();
  const { exercise } = app.get(openAtom).workspace;
  const isContinued = exercise !== undefined && exercise.id === workspace.exercise?.id;
  if (!isOwnWork) showReceived(app, workspace);
  else offerDraft(app, show(app, workspace, false, isContinued ? app.get(historyAtom).entries : []));
}

export function openDraft(app: App, id: string): void {
  try {
    offerDraft(app, showDraft(app, id));
    forgetLink();
  } catch (error) {
    showError(app, error);
  }
}

/** The example or lesson that was opened last, as it came. */
const namedAtom = atomPerApp(() => ({ entry: PATH_EXAMPLES[0], workspace: exampleWorkspace(FIRST_EXAMPLE) }));

/** The fragment that names the workspace, for as long as nothing in it has changed. */
export function shortLink(app: App): string | undefined {
  const named = app.get(namedAtom);
  const isUnchanged = JSON.stringify(app.get(openAtom).workspace) === JSON.stringify(named.workspace);
  return isUnchanged && named.entry ? fragmentOf(named.entry) : undefined;
}

async function load(app: App, entry: Entry): Promise<Workspace> {
  const workspace = await entry.load();
  app.set(namedAtom, { entry, workspace });
  return workspace;
}

export function openEntry(app: App, entry: Entry): Promise<void> {
  return load(app, entry).then(
    (workspace) => openWorkspace(app, workspace),
    (error) => showError(app, error),
  );
}

async function openLink(app: App): Promise<void> {
  const { hash } = location;
  if (hash.length < 2) return;
  try {
    const entry = entryNamed(hash);
    if (!entry && isShortLink(hash))
      throw new Unreadable(
        "There is no example or lesson of that name. Check the link, or pick one from the menus.",
      );
    const unknown: string[] = [];
    showReceived(
      app,
      entry ? await load(app, entry) : fromFragment(hash, (fields) => unknown.push(...fields)),
    );
    noteUnknownFields(app, unknown);
  } catch (error) {
    showError(app, error);
  }
}

/** Saves each change shortly after it is made. Gives the way to stop. */
export function startSaving(app: App): () => void {
  return app.watch(openAtom, (state, before) => {
    const isStored = state.openCount !== before.openCount && app.get(sessionAtom).draftId !== undefined;
    if (state.pristine || isStored) return;
    forgetLink();
    pendingSave ??= setTimeout(() => saveNow(app), SAVE_DELAY_MS);
  });
}

/** Opens this tab's draft, or the newest, and then any link over it. From then on, saves each change. */
export async function startSession(app: App): Promise<void> {
  const known = app.drafts.list().map(({ id }) => id);
  const last = known.find((id) => id === recall(tabStorage, TAB_DRAFT)) ?? known[0];
  try {
    // A course page shows what its author chose, and not its reader's other work.
    if (last && !app.get(displayAtom).embed) showDraft(app, last);
  } catch (error) {
    showError(app, error);
  }
  app.update(sessionAtom, { durable: app.drafts.flush() });
  addEventListener("storage", ({ newValue }) => newValue === null && saveNow(app));
  addEventListener("pagehide", () => saveNow(app));
  document.addEventListener("visibilitychange", () => saveNow(app));
  addEventListener("beforeunload", (event) => {
    saveNow(app);
    if (!app.get(sessionAtom).durable) event.preventDefault();
  });
  await openLink(app);
  addEventListener("hashchange", () => openLink(app));
}
