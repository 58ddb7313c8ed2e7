import { create } from "zustand";
import { behaveAlike, meaningOf } from "../../../nets/meaning";
import { type Net, NetError } from "../../../nets/net";
import { parseNet } from "../../../nets/text/parse";
import { printNet } from "../../../nets/text/print";
import { currentWorkspace, useWorkspace } from "../../workspace/workspace";
import { fragmentOf, paste } from "../editing/fragments";
import { type History, NO_HISTORY, recorded, travelled } from "../editing/history";
import { type Edited, remove } from "../editing/nodes";
import { nodesOf } from "../layout/positions";
import { withTransitionRenamed } from "../play/timeline";
import { currentDocument, documentId, updateDocument } from "./documents";
import { laidOut, useDrawn } from "./drawn";
import { useEditor } from "./editor";
import { useNet } from "./open-net";
import { LOCKED, rulesOf } from "./rules";

/** By the document's id. */
export const useHistories = create<Record<string, History>>(() => ({}));

useWorkspace.subscribe(
  ({ opening }, before) => opening !== before.opening && useHistories.setState({}, true),
);

function currentHistory(): History {
  return useHistories.getState()[documentId()] ?? NO_HISTORY;
}

/** After a change to what the net does, the initial marking is the one to look at. The runs are kept. */
function setText(text: string, history: History): void {
  const before = useNet.getState().net;
  useHistories.setState({ [documentId()]: history });
  updateDocument({ text });
  const [{ net }, document] = [useNet.getState(), currentDocument()];
  if (!(document.runs || document.races) || behaveAlike(before, net)) return;
  const [old, now] = [before, net].map(({ transitions }) => transitions.map(({ name }) => name)) as [
    string[],
    string[],
  ];
  const [gone, come] = [old.filter((name) => !now.includes(name)), now.filter((name) => !old.includes(name))];
  const [oldName, name] = gone.length === 1 && come.length === 1 ? [...gone, ...come] : [];
  updateDocument({ step: 0, ...(oldName && name && withTransitionRenamed(document, oldName, name)) });
}

export function writeText(text: string, tag?: string): void {
  const before = currentDocument().text;
  if (text !== before) setText(text, recorded(currentHistory(), before, Date.now(), tag));
}

export function travel(way: "undo" | "redo"): void {
  const next = travelled(currentHistory(), currentDocument().text, way);
  if (next) setText(next.text, next.history);
}

/** Makes an edit, or else says why not. Writing the net out would lose text that cannot be read yet. */
export function edit(change: (net: Net) => Edited, tag?: string): void {
  try {
    const [problem] = useNet.getState().parsed.problems;
    if (problem) throw new NetError(`Mend line ${problem.line} of the text first, or undo.`);
    const before = useDrawn.getState().net;
    const edited = change(before);
    const after = "net" in edited ? edited.net : edited;
    if (rulesOf(currentWorkspace()).isLocked && meaningOf(after) !== meaningOf(before))
      throw new NetError(LOCKED);
    const text = printNet(after);
    if (text !== printNet(before)) writeText(text, tag);
    useEditor.setState({
      preview: undefined,
      refusal: undefined,
      ...("selection" in edited && { selection: edited.selection }),
    });
  } catch (error) {
    if (!(error instanceof NetError)) throw error;
    useEditor.setState({ preview: undefined, refusal: error.message });
  }
}

export function removeSelection(): void {
  edit((net) => remove(net, useEditor.getState().selection));
}

/** The selected nodes in the net language, if there are any. */
export function selectionAsText(): string | undefined {
  const fragment = fragmentOf(useDrawn.getState().net, useEditor.getState().selection);
  return nodesOf(fragment).length > 0 ? printNet(fragment) : undefined;
}

export function pasteText(text: string): void {
  edit((net) => {
    const { net: fragment, problems } = parseNet(text);
    if (problems.length > 0 || nodesOf(fragment).length === 0)
      throw new NetError("The clipboard holds no places or transitions. Select some and copy them first.");
    return paste(net, fragment);
  });
}

export function duplicateSelection(): void {
  const text = selectionAsText();
  if (text) pasteText(text);
}

export async function layOut(): Promise<void> {
  const result = await laidOut(useDrawn.getState().net);
  if (!result) return;
  edit(() => result);
  useEditor.setState(({ fits }) => ({ fits: fits + 1 }));
}
