import { freshResult, type Result, withResult } from "../../../base/results";
import { counted } from "../../../base/text/plurals";
import { applyUpdate, type Update } from "../../../paths/generate/changes";
import { describeProject } from "../../../project/project";
import type { Workspace } from "../../../workspace/schema";
import type { App } from "../../kit/app";
import { atomPer, shallowAtom } from "../../kit/atoms";
import { messagesAtom } from "../../kit/messages";
import { undoable } from "../../workspace/undo";
import {
  currentWorkspace,
  openCountAtom,
  testsPathOf,
  textOf,
  workspaceAtom,
  writeFile,
} from "../../workspace/workspace";
import { sourceDigest, testsTextAtom } from "./focus";
import { run } from "./running";

/** For each source, the generated tests that its last generation found to have changed. */
const offersAtom = atomPer<Result<Update[]>[]>(openCountAtom, () => []);

export function offerUpdates(app: App, workspace: Workspace, value: Update[]): void {
  const offer = { subject: workspace.source, inputs: sourceDigest(workspace), value };
  app.set(offersAtom, (offers) => withResult(offers, offer));
}

/** An update is on offer only while the source, and the tests that it would replace, are as they were. */
export const updatesAtom = shallowAtom((get) => {
  const [offers, workspace] = [get(offersAtom), get(workspaceAtom)];
  if (offers.length === 0) return [];
  const updates = freshResult(offers, workspace.source, sourceDigest(workspace)) ?? [];
  return updates.filter(({ changes }) => changes.every(({ before }) => get(testsTextAtom).includes(before)));
});

export function decline(app: App, declined: Update[]): void {
  app.set(offersAtom, (offers) =>
    offers.map((offer) => ({ ...offer, value: offer.value.filter((each) => !declined.includes(each)) })),
  );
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
  // Starting a run clears all notices, so the one that offers Undo is put back.
  const { notices } = app.get(messagesAtom);
  const running = run(app);
  app.update(messagesAtom, { notices: notices.slice(-1) });
  await running;
}
