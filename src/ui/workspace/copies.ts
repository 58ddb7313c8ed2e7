// Which drafts have left this browser, as a file or a hand-in. A browser may clear its storage, and only those survive.

import { atom } from "jotai/vanilla";
import { readItem, writeItem } from "../../base/storage";
import type { Draft } from "../../workspace/drafts/draft";
import type { App } from "../kit/app";
import { appAtom } from "../kit/app";
import { downloadWorkspace } from "../kit/transfer";
import { draftIdAtom, saveCountAtom, saveNow } from "./autosave";
import { currentWorkspace } from "./workspace";

export type CopyState = "none" | "older" | "current";

const PREFIX = "pathwise:copied:";

/** Looking around adds nothing to it. */
function editsIn({ version }: Draft): string {
  return String(Object.values(version).reduce((sum, edits) => sum + edits, 0));
}

export function copyStateOf(app: App, draft: Draft): CopyState {
  const copied = readItem(app.storage.local, PREFIX + draft.id);
  return copied === undefined ? "none" : copied === editsIn(draft) ? "current" : "older";
}

function openDraftIn(app: App): Draft | undefined {
  const id = app.get(draftIdAtom);
  return app.drafts.list().find((draft) => draft.id === id);
}

export const copyStateAtom = atom((get) => {
  get(saveCountAtom);
  const [app, id] = [get(appAtom), get(draftIdAtom)];
  const draft = id === undefined ? undefined : openDraftIn(app);
  return draft && copyStateOf(app, draft);
});

/** Call it when all the work in the open draft has been downloaded or copied. */
export function noteCopy(app: App): void {
  saveNow(app);
  const draft = openDraftIn(app);
  if (draft) writeItem(app.storage.local, PREFIX + draft.id, editsIn(draft));
  app.set(saveCountAtom, (count) => count + 1);
}

export function downloadDraft(app: App): void {
  downloadWorkspace(currentWorkspace(app));
  noteCopy(app);
}
