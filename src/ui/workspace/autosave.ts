import { atom } from "jotai/vanilla";
import { readItem, writeItem } from "../../base/storage";
import type { App } from "../kit/app";
import { atomPerApp } from "../kit/atoms";
import { forgetLink } from "./display";
import { holdDraftLock, openDraftIds } from "./draft-locks";
import { actionsAtom } from "./history";
import { currentWorkspace, openAtom } from "./workspace";

const TAB_DRAFT = "pathwise:tab-draft";
const SAVE_DELAY_MS = 300;

/** The draft that the open workspace is saved as, once it has been. */
export const draftIdAtom = atom<string | undefined>(undefined);

/** False while storage is full or blocked, so that some work would end with the tab. */
export const isDurableAtom = atomPerApp((app) => app.drafts.isDurable());

/** Whether the browser has agreed not to clear this site's storage. */
export const isStorageKeptAtom = atom(false);

/** The drafts are no atom, so what is derived from them depends on this. */
export const saveCountAtom = atom(0);

const hasAskedToKeepAtom = atom(false);
const saveTimerAtom = atom<ReturnType<typeof setTimeout> | undefined>(undefined);

export function setDraftId(app: App, id: string | undefined): void {
  app.set(draftIdAtom, id);
  writeItem(app.storage.session, TAB_DRAFT, id);
}

/** The draft that this tab had open before a reload. */
export function lastDraftId(app: App): string | undefined {
  return readItem(app.storage.session, TAB_DRAFT);
}

/** Saves any change, and the whole draft again if another tab has deleted it. */
export function saveNow(app: App): void {
  const [id, timer] = [app.get(draftIdAtom), app.get(saveTimerAtom)];
  if (timer === undefined && (id === undefined || app.drafts.has(id))) return;
  clearTimeout(timer);
  app.set(saveTimerAtom, undefined);
  setDraftId(app, app.drafts.save(id, currentWorkspace(app), app.get(actionsAtom)));
  app.set(saveCountAtom, (count) => count + 1);
  askToKeep(app);
}

/** A browser may clear unused storage. Firefox puts this question to the user, so it waits until there is something to keep. */
export function askToKeep(app: App): void {
  if (app.get(hasAskedToKeepAtom)) return;
  app.set(hasAskedToKeepAtom, true);
  // A page that is served over plain HTTP has no such storage manager.
  app.window?.navigator.storage?.persist().then(
    (isKept) => app.set(isStorageKeptAtom, isKept),
    () => {},
  );
}

/** Leaves alone a draft that a tab has open. */
export async function removeDraft(app: App, id: string): Promise<void> {
  if ((await openDraftIds(app.window)).includes(id)) return;
  // What can be restored must be the whole of the newest version.
  await app.drafts.refresh(id, true);
  await app.drafts.remove(id);
}

/** A page that is hidden may be ended with no further event, so nothing may wait for a timer or the database. */
function saveOnLeaving(app: App): void {
  const leave = (event: Event): void => {
    saveNow(app);
    if (!app.drafts.backUp() && event.type === "beforeunload") event.preventDefault();
  };
  for (const type of ["visibilitychange", "beforeunload", "pagehide"])
    app.window?.addEventListener(type, leave, { signal: app.closed });
}

/** Saves each change shortly after it is made. */
export function startAutosave(app: App): void {
  app.watch(openAtom, (state, before) => {
    const isStored = state.openCount !== before.openCount && app.get(draftIdAtom) !== undefined;
    if (state.pristine || isStored) return;
    forgetLink(app);
    app.set(saveTimerAtom, (timer) => timer ?? setTimeout(() => saveNow(app), SAVE_DELAY_MS));
  });
  app.drafts.onChange(() => {
    app.set(isDurableAtom, app.drafts.isDurable());
    const id = app.get(draftIdAtom);
    if (id && !app.drafts.has(id)) saveNow(app);
  }, app.closed);
  app.window?.navigator.storage?.persisted().then(
    (isKept) => app.set(isStorageKeptAtom, isKept),
    () => {},
  );
  saveOnLeaving(app);
  holdDraftLock(app, draftIdAtom);
  app.closed.addEventListener("abort", () => saveNow(app));
}
