import { atom } from "jotai/vanilla";
import { counted } from "../../../base/text/plurals";
import { applyUpdate, type Update } from "../../../paths/generate/changes";
import { describeProject } from "../../../project/project";
import type { Workspace } from "../../../workspace/schema";
import type { App } from "../../kit/app";
import { messagesAtom } from "../../kit/messages";
import { undoable } from "../../workspace/undo";
import { currentWorkspace, testsPathOf, textOf, writeFile } from "../../workspace/workspace";
import { run } from "./running";

/** What the last generation found to have changed, and the source that it was of. */
interface Offer {
  source: string;
  text: string;
  updates: Update[];
}

export const offerAtom = atom<Offer>({ source: "", text: "", updates: [] });

/** An update is on offer only while the source, and the tests that it would replace, are as they were. */
export function updatesOnOffer({ source, text, updates }: Offer, workspace: Workspace): Update[] {
  if (updates.length === 0 || workspace.source !== source || textOf(workspace, source) !== text) return [];
  const tests = textOf(workspace, testsPathOf(workspace));
  return updates.filter(({ changes }) => changes.every(({ before }) => tests.includes(before)));
}

export function decline(app: App, updates: Update[]): void {
  app.update(offerAtom, (offer) => ({ updates: offer.updates.filter((each) => !updates.includes(each)) }));
}

export async function accept(app: App, updates: Update[]): Promise<void> {
  const workspace = currentWorkspace(app);
  const [path, project] = [testsPathOf(workspace), describeProject(workspace.files, workspace.source)];
  const text = updates.reduce(
    (each, update) => applyUpdate(app.parse, project, each, update),
    textOf(workspace, path),
  );
  const verb = updates.every(({ kind }) => kind === "gone") ? "Removed" : "Updated";
  const count = updates.flatMap(({ changes }) => changes).length;
  undoable(app, `${verb} ${counted(count, "test")}.`, () => writeFile(app, path, text));
  // The run would clear the notice, with its Undo.
  const { notices } = app.get(messagesAtom);
  const running = run(app);
  app.update(messagesAtom, { notices: notices.slice(-1) });
  await running;
}
