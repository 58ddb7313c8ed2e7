import { create } from "zustand";
import { counted } from "../../../base/text/plurals";
import { applyUpdate, type Update } from "../../../paths/generate/changes";
import { describeProject } from "../../../project/project";
import type { Workspace } from "../../../workspace/schema";
import { useMessages } from "../../kit/messages";
import { run } from "../../workspace/jobs";
import { parse } from "../../workspace/parser";
import { undoable } from "../../workspace/undo";
import { currentWorkspace, testsPathOf, textOf, writeFile } from "../../workspace/workspace";

/** What the last generation found to have changed, and the source that it was of. */
interface Offer {
  source: string;
  text: string;
  updates: Update[];
}

export const useOffer = create<Offer>(() => ({ source: "", text: "", updates: [] }));

/** An update is on offer only while the source, and the tests that it would replace, are as they were. */
export function updatesOnOffer({ source, text, updates }: Offer, workspace: Workspace): Update[] {
  if (updates.length === 0 || workspace.source !== source || textOf(workspace, source) !== text) return [];
  const tests = textOf(workspace, testsPathOf(workspace));
  return updates.filter(({ changes }) => changes.every(({ before }) => tests.includes(before)));
}

export function decline(updates: Update[]): void {
  useOffer.setState((offer) => ({ updates: offer.updates.filter((each) => !updates.includes(each)) }));
}

export async function accept(updates: Update[]): Promise<void> {
  const workspace = currentWorkspace();
  const [path, project] = [testsPathOf(workspace), describeProject(workspace.files, workspace.source)];
  const text = updates.reduce(
    (each, update) => applyUpdate(parse, project, each, update),
    textOf(workspace, path),
  );
  const verb = updates.every(({ kind }) => kind === "gone") ? "Removed" : "Updated";
  const count = updates.flatMap(({ changes }) => changes).length;
  undoable(`${verb} ${counted(count, "test")}.`, () => writeFile(path, text));
  // The run would clear the notice, with its Undo.
  const { notices } = useMessages.getState();
  const running = run();
  useMessages.setState({ notices: notices.slice(-1) });
  await running;
}
