import { atom } from "jotai/vanilla";
import { behaveAlike, meaningOf } from "../../../nets/meaning";
import { type Net, NetError } from "../../../nets/net";
import { parseNet } from "../../../nets/text/parse";
import { printNet } from "../../../nets/text/print";
import type { App } from "../../kit/app";
import { currentWorkspace, openAtom } from "../../workspace/workspace";
import { fragmentOf, paste } from "../editing/fragments";
import { type History, NO_HISTORY, recorded, travelled } from "../editing/history";
import { type Edited, remove } from "../editing/nodes";
import { nodesOf } from "../layout/positions";
import { withTransitionRenamed } from "../play/timeline";
import { currentDocument, documentId, updateDocument } from "./documents";
import { drawnAtom, laidOut } from "./drawn";
import { editorAtom } from "./editor";
import { netAtom } from "./open-net";
import { LOCKED, rulesOf } from "./rules";

/** By the document's id. */
export const historiesAtom = atom<Record<string, History>>({});

export function startEdits(app: App): void {
  app.watch(
    openAtom,
    ({ openCount }, before) => openCount !== before.openCount && app.set(historiesAtom, {}),
  );
}

function currentHistory(app: App): History {
  return app.get(historiesAtom)[documentId(app)] ?? NO_HISTORY;
}

/** After a change to what the net does, the initial marking is the one to look at. The runs are kept. */
function setText(app: App, text: string, history: History): void {
  const before = app.get(netAtom).net;
  app.update(historiesAtom, { [documentId(app)]: history });
  updateDocument(app, { text });
  const [{ net }, document] = [app.get(netAtom), currentDocument(app)];
  if (!(document.runs || document.races) || behaveAlike(before, net)) return;
  const [old, now] = [before, net].map(({ transitions }) => transitions.map(({ name }) => name)) as [
    string[],
    string[],
  ];
  const [gone, come] = [old.filter((name) => !now.includes(name)), now.filter((name) => !old.includes(name))];
  const [oldName, name] = gone.length === 1 && come.length === 1 ? [...gone, ...come] : [];
  updateDocument(app, { step: 0, ...(oldName && name && withTransitionRenamed(document, oldName, name)) });
}

export function writeText(app: App, text: string, tag?: string): void {
  const before = currentDocument(app).text;
  if (text !== before) setText(app, text, recorded(currentHistory(app), before, Date.now(), tag));
}

export function travel(app: App, way: "undo" | "redo"): void {
  const next = travelled(currentHistory(app), currentDocument(app).text, way);
  if (next) setText(app, next.text, next.history);
}

/** Makes an edit, or else says why not. Writing the net out would lose text that cannot be read yet. */
export function edit(app: App, change: (net: Net) => Edited, tag?: string): void {
  try {
    const [problem] = app.get(netAtom).parsed.problems;
    if (problem) throw new NetError(`Mend line ${problem.line} of the text first, or undo.`);
    const before = app.get(drawnAtom).net;
    const edited = change(before);
    const after = "net" in edited ? edited.net : edited;
    if (rulesOf(currentWorkspace(app)).isLocked && meaningOf(after) !== meaningOf(before))
      throw new NetError(LOCKED);
    const text = printNet(after);
    if (text !== printNet(before)) writeText(app, text, tag);
    app.update(editorAtom, {
      preview: undefined,
      refusal: undefined,
      ...("selection" in edited && { selection: edited.selection }),
    });
  } catch (error) {
    if (!(error instanceof NetError)) throw error;
    app.update(editorAtom, { preview: undefined, refusal: error.message });
  }
}

export function removeSelection(app: App): void {
  edit(app, (net) => remove(net, app.get(editorAtom).selection));
}

/** The selected nodes in the net language, if there are any. */
export function selectionAsText(app: App): string | undefined {
  const fragment = fragmentOf(app.get(drawnAtom).net, app.get(editorAtom).selection);
  return nodesOf(fragment).length > 0 ? printNet(fragment) : undefined;
}

export function pasteText(app: App, text: string): void {
  edit(app, (net) => {
    const { net: fragment, problems } = parseNet(text);
    if (problems.length > 0 || nodesOf(fragment).length === 0)
      throw new NetError("The clipboard holds no places or transitions. Select some and copy them first.");
    return paste(net, fragment);
  });
}

export function duplicateSelection(app: App): void {
  const text = selectionAsText(app);
  if (text) pasteText(app, text);
}

export async function layOut(app: App): Promise<void> {
  const result = await laidOut(app, app.get(drawnAtom).net);
  if (!result) return;
  edit(app, () => result);
  app.update(editorAtom, ({ fits }) => ({ fits: fits + 1 }));
}
