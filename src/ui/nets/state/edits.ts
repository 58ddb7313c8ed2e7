import { atom } from "jotai/vanilla";
import { behaveAlike, meaningOf } from "../../../nets/meaning";
import { type Net, NetError } from "../../../nets/net";
import { parseNet } from "../../../nets/text/parse";
import { printNet } from "../../../nets/text/print";
import type { App } from "../../kit/app";
import { shallowAtom } from "../../kit/atoms";
import { type Direction, type EditableText, editText, nextEdits, undoEdit } from "../../workspace/undo-text";
import { named } from "../editing/elements";
import { fragmentOf, paste } from "../editing/fragments";
import { type Edited, remove } from "../editing/nodes";
import { nodesOf } from "../layout/positions";
import { withTransitionRenamed } from "../play/timeline";
import { currentDocument, netIdAtom, updateDocument } from "./documents";
import { drawnAtom, laidOut } from "./drawn";
import { fitRequestsAtom, previewAtom, refusalAtom, selectElements, selectionAtom } from "./editor";
import { netAtom, readNetAtom } from "./open-net";
import { LOCKED, rulesAtom } from "./rules";

/** What the undo history knows the open net's text by. */
export const netTextIdAtom = atom((get) => `net ${get(netIdAtom)}`);

/** The edits of the text, whether typed or made on the canvas, that Undo and Redo would take next. */
export const nextEditsAtom = shallowAtom((get) => nextEdits(get, get(netTextIdAtom)));

/** The old and the new name, if exactly one transition has got another. */
function renamedTransition(before: Net, after: Net): [string, string] | undefined {
  const onlyIn = (one: Net, other: Net): string[] =>
    one.transitions.map(({ name }) => name).filter((name) => !named(other.transitions, name));
  const [[gone, alsoGone], [come, alsoCome]] = [onlyIn(before, after), onlyIn(after, before)];
  return gone && come && !alsoGone && !alsoCome ? [gone, come] : undefined;
}

/** After a change to what the net does, the initial marking is the one to look at. The runs are kept. */
export function setText(app: App, text: string): void {
  const before = app.get(readNetAtom);
  updateDocument(app, { text });
  const [after, document] = [app.get(readNetAtom), currentDocument(app)];
  if (!(document.runs || document.races) || behaveAlike(before, after)) return;
  const renamed = renamedTransition(before, after);
  updateDocument(app, { step: 0, ...(renamed && withTransitionRenamed(document, ...renamed)) });
}

function netText(app: App): EditableText {
  return { id: app.get(netTextIdAtom), text: currentDocument(app).text, write: (text) => setText(app, text) };
}

/** Edits of one `group` in quick succession are undone together. */
export function writeText(app: App, text: string, group?: string): void {
  editText(app, netText(app), text, group);
}

export function undoNetEdit(app: App, direction: Direction): void {
  undoEdit(app, netText(app), direction);
}

/** Makes an edit, or else says why not. Writing the net out would lose text that cannot be read yet. */
export function edit(app: App, change: (net: Net) => Edited, group?: string): void {
  try {
    const [problem] = app.get(netAtom).parsed.problems;
    if (problem) throw new NetError(`Mend line ${problem.line} of the text first, or undo.`);
    const before = app.get(drawnAtom);
    const edited = change(before);
    const after = "net" in edited ? edited.net : edited;
    if (app.get(rulesAtom).isLocked && meaningOf(after) !== meaningOf(before)) throw new NetError(LOCKED);
    const text = printNet(after);
    if (text !== printNet(before)) writeText(app, text, group);
    app.set(refusalAtom, undefined);
    if ("selection" in edited) selectElements(app, edited.selection);
  } catch (error) {
    if (!(error instanceof NetError)) throw error;
    app.set(refusalAtom, error.message);
  }
  app.set(previewAtom, undefined);
}

export function removeSelection(app: App): void {
  edit(app, (net) => remove(net, app.get(selectionAtom)));
}

/** The selected nodes in the net language, if there are any. */
export function selectionAsText(app: App): string | undefined {
  const fragment = fragmentOf(app.get(drawnAtom), app.get(selectionAtom));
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
  const result = await laidOut(app, app.get(drawnAtom));
  if (!result) return;
  edit(app, () => result);
  app.set(fitRequestsAtom, (count) => count + 1);
}
