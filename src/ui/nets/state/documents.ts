import FIRST_NET from "../../../examples/nets/producer-consumer.net?raw";
import { type NetDocument, type Nets, netTitle } from "../../../workspace/nets-schema";
import type { Workspace } from "../../../workspace/schema";
import type { App } from "../../kit/app";
import { undoable } from "../../workspace/undo";
import { currentWorkspace, openAtom, updateWorkspace } from "../../workspace/workspace";

/** What a workspace shows until it has a net of its own. */
const FIRST_NETS: Nets = { documents: [{ text: FIRST_NET }], open: 0 };
const BLANK: NetDocument = { text: "" };

/** Counts the times that documents have changed their indices. */
let shuffles = 0;

export function netsOf({ nets }: Workspace): Nets {
  return nets ?? FIRST_NETS;
}

function documentOf(workspace: Workspace): NetDocument {
  const { documents, open } = netsOf(workspace);
  return documents[open] ?? BLANK;
}

export function currentDocument(app: App): NetDocument {
  return documentOf(currentWorkspace(app));
}

/** The same for as long as the same net is open, however it is edited. */
export function documentId(app: App): string {
  const { openCount, workspace } = app.get(openAtom);
  return `${openCount} ${shuffles} ${netsOf(workspace).open}`;
}

export function updateDocument(app: App, change: Partial<NetDocument>, isWork = true): void {
  const { documents, open } = netsOf(currentWorkspace(app));
  updateWorkspace(
    app,
    { nets: { documents: documents.with(open, { ...currentDocument(app), ...change }), open } },
    isWork,
  );
}

export function openDocument(app: App, open: number): void {
  updateWorkspace(app, { nets: { ...netsOf(currentWorkspace(app)), open } });
}

export function swapTaskNet(app: App, added: NetDocument): void {
  shuffles++;
  undoable(app, "Replaced the task's net.", () =>
    updateWorkspace(app, { view: "nets", nets: { documents: [added], open: 0 } }, true),
  );
}

/** They join the user's nets, and take the place of a blank one or of an example that was only looked at. */
export function addDocuments(app: App, added: NetDocument[]): void {
  const { workspace, pristine } = app.get(openAtom);
  const before = workspace.nets?.documents ?? [];
  const isPlayed = ({ runs = [] }: NetDocument): boolean =>
    runs.some(({ name, steps }) => !name && steps.length > 0);
  const isWritten = ({ text, races }: NetDocument): boolean =>
    [text, races?.adapter, ...(races?.files ?? []).map((file) => file.text)].some((each) => each?.trim());
  const kept = before.filter(pristine ? isPlayed : isWritten);
  if (before.length === 0 || kept.length < before.length) shuffles++;
  updateWorkspace(app, { view: "nets", nets: { documents: [...kept, ...added], open: kept.length } }, true);
}

export function newDocument(app: App): void {
  addDocuments(app, [BLANK]);
}

export function removeDocument(app: App): void {
  const { documents, open } = netsOf(currentWorkspace(app));
  const [removed, rest] = [currentDocument(app), documents.toSpliced(open, 1)];
  shuffles++;
  const nets = { documents: rest.length > 0 ? rest : [BLANK], open: Math.max(0, open - 1) };
  undoable(app, `Removed ${netTitle(removed)}.`, () => updateWorkspace(app, { nets }, true));
}
