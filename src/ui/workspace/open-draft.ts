// Changes which draft is open. Whatever was open before is saved, and stays behind.

import { nameFields } from "../../workspace/json";
import type { Workspace } from "../../workspace/schema";
import type { HistoryEntry } from "../../workspace/undo/history";
import type { App } from "../kit/app";
import { clearMessages, notify, showError } from "../kit/messages";
import { draftIdAtom, lastDraftId, saveNow, setDraftId } from "./autosave";
import { displayAtom, forgetLink } from "./display";
import { stepsAtom } from "./history";
import { openAtom } from "./workspace";

/** Says which parts of what was just opened only a newer release can show. */
export function noteUnknownFields(app: App, fields: string[]): void {
  if (fields.length === 0) return;
  notify(
    app,
    `This has parts that only a newer Pathwise can show: ${nameFields(fields)}. The original keeps them, but what you save or share from here will not. Reload the page to get the newest release.`,
  );
}

/** Makes this the open workspace. Gives the id of the draft that was open before, if that was another. */
export function show(
  app: App,
  workspace: Workspace,
  pristine: boolean,
  entries: HistoryEntry[] = [],
  draftId?: string,
): string | undefined {
  saveNow(app);
  const left = app.get(openAtom).pristine ? undefined : app.get(draftIdAtom);
  clearMessages(app);
  setDraftId(app, draftId);
  app.set(stepsAtom, entries);
  app.update(openAtom, ({ openCount }) => ({ workspace, pristine, openCount: openCount + 1 }));
  return left === draftId ? undefined : left;
}

/** A notice with a button that opens the draft, if there is one. */
export function offerDraft(
  app: App,
  id: string | undefined,
  text = "Your earlier draft is kept under Workspace.",
  label = "Go back to it",
): void {
  if (id) notify(app, text, { label, run: () => openDraft(app, id) });
}

export function showDraft(app: App, id: string): string | undefined {
  saveNow(app);
  const unknown: string[] = [];
  const workspace = app.drafts.open(id, (fields) => unknown.push(...fields));
  const left = show(app, workspace, false, app.drafts.historyOf(id), id);
  noteUnknownFields(app, unknown);
  return left;
}

/** Only a large draft is waited for. */
export async function openDraft(app: App, id: string): Promise<void> {
  try {
    const fetching = app.drafts.fetch(id);
    if (fetching) await fetching;
    offerDraft(app, showDraft(app, id));
    forgetLink(app);
  } catch (error) {
    showError(app, error);
  }
}

/** Opens this tab's draft, or else the newest. */
export async function openLastDraft(app: App): Promise<void> {
  // A course page shows what its author chose, and not its reader's other work.
  if (app.get(displayAtom).embed) return;
  const own = app.drafts.idNow(lastDraftId(app) ?? "");
  const id = app.drafts.has(own) ? own : app.drafts.list()[0]?.id;
  if (id === undefined) return;
  try {
    await app.drafts.fetch(id);
    showDraft(app, id);
  } catch (error) {
    showError(app, error);
  }
}

/** Says when two tabs have edited one draft. This tab goes on in the copy, if its own version went there. */
export function startForkNotices(app: App): void {
  const announce = (): void => {
    for (const { from, copy } of app.drafts.takeForks()) {
      if (app.get(draftIdAtom) === from) setDraftId(app, app.drafts.idNow(from));
      const kept = "Two tabs changed one draft, so both versions are kept.";
      if (app.get(draftIdAtom) === copy.id)
        offerDraft(app, from, `${kept} This tab's is now “${copy.title}”.`, "Open the other version");
      else offerDraft(app, copy.id, `${kept} One is now “${copy.title}”.`, "Open the copy");
    }
  };
  announce();
  app.drafts.onChange(announce, app.closed);
}
