import FIRST_NET from "../../../examples/nets/producer-consumer.net?raw";
import { type NetDocument, type Nets, netTitle } from "../../../workspace/nets-schema";
import type { Workspace } from "../../../workspace/schema";
import { undoable } from "../../workspace/undo";
import { currentWorkspace, updateWorkspace, useWorkspace } from "../../workspace/workspace";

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

export function currentDocument(): NetDocument {
  return documentOf(currentWorkspace());
}

/** The same for as long as the same net is open, however it is edited. */
export function documentId(): string {
  const { opening, workspace } = useWorkspace.getState();
  return `${opening} ${shuffles} ${netsOf(workspace).open}`;
}

export function updateDocument(change: Partial<NetDocument>, isWork = true): void {
  const { documents, open } = netsOf(currentWorkspace());
  updateWorkspace(
    { nets: { documents: documents.with(open, { ...currentDocument(), ...change }), open } },
    isWork,
  );
}

export function openDocument(open: number): void {
  updateWorkspace({ nets: { ...netsOf(currentWorkspace()), open } });
}

export function swapTaskNet(added: NetDocument): void {
  shuffles++;
  undoable("Replaced the task's net.", () =>
    updateWorkspace({ view: "nets", nets: { documents: [added], open: 0 } }, true),
  );
}

/** They join the user's nets, and take the place of a blank one or of an example that was only looked at. */
export function addDocuments(added: NetDocument[]): void {
  const { workspace, pristine } = useWorkspace.getState();
  const before = workspace.nets?.documents ?? [];
  const isPlayed = ({ runs = [] }: NetDocument): boolean =>
    runs.some(({ name, steps }) => !name && steps.length > 0);
  const isWritten = ({ text, races }: NetDocument): boolean =>
    [text, races?.adapter, ...(races?.files ?? []).map((file) => file.text)].some((each) => each?.trim());
  const kept = before.filter(pristine ? isPlayed : isWritten);
  if (before.length === 0 || kept.length < before.length) shuffles++;
  updateWorkspace({ view: "nets", nets: { documents: [...kept, ...added], open: kept.length } }, true);
}

export function newDocument(): void {
  addDocuments([BLANK]);
}

export function removeDocument(): void {
  const { documents, open } = netsOf(currentWorkspace());
  const [removed, rest] = [currentDocument(), documents.toSpliced(open, 1)];
  shuffles++;
  const nets = { documents: rest.length > 0 ? rest : [BLANK], open: Math.max(0, open - 1) };
  undoable(`Removed ${netTitle(removed)}.`, () => updateWorkspace({ nets }, true));
}
