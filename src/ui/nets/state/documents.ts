import { atom } from "jotai/vanilla";
import { newId } from "../../../classroom/task";
import FIRST_NET from "../../../examples/nets/producer-consumer.net?raw";
import { type NetDocument, type Nets, netIds, netTitle } from "../../../races/net-document";
import type { Workspace } from "../../../workspace/schema";
import type { App } from "../../kit/app";
import { undoable } from "../../workspace/undo";
import { openAtom, openCountAtom, updateWorkspace, workspaceAtom } from "../../workspace/workspace";

/** What a workspace shows until it has a net of its own. */
const FIRST_NETS: Nets = { documents: [{ text: FIRST_NET }], open: 0 };
const BLANK: NetDocument = { text: "" };

export function netsOf({ nets }: Workspace): Nets {
  return nets ?? FIRST_NETS;
}

export const netsAtom = atom((get) => netsOf(get(workspaceAtom)));

export const documentAtom = atom((get) => {
  const { documents, open } = get(netsAtom);
  return documents[open] ?? BLANK;
});

/** The open net's identity within its workspace, which is the subject of its results. A task's net has the task's. */
export const netIdAtom = atom((get) => {
  const { exercise } = get(workspaceAtom);
  const task = exercise?.tasks[exercise.current];
  const { documents, open } = get(netsAtom);
  return task?.net ? task.id : (netIds(documents)[open] ?? "");
});

/** A task's net keeps its identity when it is swapped for another, so the swaps are counted. */
const swapCountAtom = atom(0);

/** Changes when another net or another workspace is opened, and so owns all state that ends then. */
export const netKeyAtom = atom((get) => `${get(openCountAtom)} ${get(swapCountAtom)} ${get(netIdAtom)}`);

export function currentDocument(app: App): NetDocument {
  return app.get(documentAtom);
}

export function updateDocument(app: App, change: Partial<NetDocument>, isWork = true): void {
  const { documents, open } = app.get(netsAtom);
  const changed = documents.with(open, { ...currentDocument(app), ...change });
  updateWorkspace(app, { nets: { documents: changed, open } }, isWork);
}

export function openDocument(app: App, open: number): void {
  updateWorkspace(app, { nets: { ...app.get(netsAtom), open } });
}

export function swapTaskNet(app: App, added: NetDocument): void {
  undoable(app, "Replaced the task's net.", () =>
    updateWorkspace(app, { view: "nets", nets: { documents: [added], open: 0 } }, true),
  );
  app.set(swapCountAtom, (count) => count + 1);
}

/** Writes each net's identity down, before its index changes. */
function withIds(documents: NetDocument[]): NetDocument[] {
  const ids = netIds(documents);
  return documents.map((each, index) => (each.id === ids[index] ? each : { ...each, id: ids[index] }));
}

/** They join the user's nets, and take the place of a blank one or of an example that was only looked at. */
export function addDocuments(app: App, added: NetDocument[]): void {
  const { workspace, pristine } = app.get(openAtom);
  const isPlayed = ({ runs = [] }: NetDocument): boolean =>
    runs.some(({ name, steps }) => !name && steps.length > 0);
  const isWritten = ({ text, races }: NetDocument): boolean =>
    [text, races?.adapter, ...(races?.files ?? []).map((file) => file.text)].some((each) => each?.trim());
  const kept = withIds(workspace.nets?.documents ?? []).filter(pristine ? isPlayed : isWritten);
  const documents = [...kept, ...added.map((each) => ({ ...each, id: newId() }))];
  updateWorkspace(app, { view: "nets", nets: { documents, open: kept.length } }, true);
}

export function newDocument(app: App): void {
  addDocuments(app, [BLANK]);
}

export function removeDocument(app: App): void {
  const { documents, open } = app.get(netsAtom);
  const all = withIds(documents);
  // This comes first, so that undo brings the net back with its id and leaves the others theirs.
  updateWorkspace(app, { nets: { documents: all, open } });
  const rest = all.length > 1 ? all.toSpliced(open, 1) : [{ ...BLANK, id: newId() }];
  undoable(app, `Removed ${netTitle(currentDocument(app))}.`, () =>
    updateWorkspace(app, { nets: { documents: rest, open: Math.max(0, open - 1) } }, true),
  );
}
