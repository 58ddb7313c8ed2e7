import type { App } from "../../kit/app";
import { copyText } from "../../kit/transfer";
import { GRID } from "../drawing/geometry";
import { elementsOf, isNode } from "../editing/elements";
import { move } from "../editing/nodes";
import { drawnAtom } from "../state/drawn";
import {
  looseArcAtom,
  promptAtom,
  refusalAtom,
  selectElements,
  selectionAtom,
  toolAtom,
} from "../state/editor";
import {
  duplicateSelection,
  edit,
  pasteText,
  removeSelection,
  selectionAsText,
  undoNetEdit,
} from "../state/edits";
import { isPlayingAtom, pause, play, stepBack, stepForward } from "../state/playing";
import { offeredToolsAtom } from "./tools";

const ARROWS: Record<string, [number, number]> = {
  arrowleft: [-1, 0],
  arrowright: [1, 0],
  arrowup: [0, -1],
  arrowdown: [0, 1],
};

function copy(app: App): boolean {
  const text = selectionAsText(app);
  if (text) void copyText(text);
  return text !== undefined;
}

function cancel(app: App): void {
  if (app.get(looseArcAtom) || app.get(refusalAtom)) {
    app.set(looseArcAtom, undefined);
    app.set(refusalAtom, undefined);
  } else if (app.get(selectionAtom).length > 0) selectElements(app, []);
  else if (app.get(toolAtom) !== "fire") app.set(toolAtom, "select");
}

function startRenaming(app: App): void {
  const [node, other] = app.get(selectionAtom);
  if (isNode(node) && !other) app.set(promptAtom, { kind: "rename", node });
}

const WITH_CONTROL: Record<string, (app: App) => unknown> = {
  a: (app) => selectElements(app, [...elementsOf(app.get(drawnAtom)).values()].filter(isNode)),
  c: copy,
  x: (app) => copy(app) && removeSelection(app),
  d: duplicateSelection,
};

const ALONE: Record<string, (app: App) => void> = {
  delete: removeSelection,
  backspace: removeSelection,
  escape: cancel,
  f2: startRenaming,
  // A presenter's remote sends these two.
  pagedown: stepForward,
  pageup: stepBack,
};

function isTyping(target: Element): boolean {
  return target.closest("input:not([type=range]), textarea, select, [role=menu], [role=dialog]") !== null;
}

/** The net has the keys while its pane has the focus, or nothing has. */
function isForNet(target: Element): boolean {
  return (
    !isTyping(target) &&
    (target.closest(".net-pane") !== null || (target === document.body && !getSelection()?.toString()))
  );
}

function actionFor(app: App, event: KeyboardEvent): ((app: App) => unknown) | undefined {
  const [key, target] = [event.key.toLowerCase(), event.target as Element];
  const hasControl = event.ctrlKey || event.metaKey;
  if (event.altKey || isTyping(target)) return undefined;
  if (hasControl && (key === "z" || key === "y"))
    return () => undoNetEdit(app, key === "y" || event.shiftKey ? "redo" : "undo");
  if (!isForNet(target)) return undefined;
  if (hasControl) return event.shiftKey ? undefined : WITH_CONTROL[key];
  if (key === " " && !target.closest("button")) return app.get(isPlayingAtom) ? pause : play;
  const chosen = app.get(offeredToolsAtom).find((tool) => tool.key.toLowerCase() === key);
  if (chosen) return () => app.set(toolAtom, chosen.tool);
  const [arrow, selection] = [ARROWS[key], app.get(selectionAtom)];
  if (!arrow || selection.length === 0) return ALONE[key];
  const stride = event.shiftKey ? 5 * GRID : GRID;
  return () =>
    edit(app, (net) => move(net, selection, { x: arrow[0] * stride, y: arrow[1] * stride }), "nudge");
}

export function onKeyDown(app: App, event: KeyboardEvent): void {
  const action = event.defaultPrevented ? undefined : actionFor(app, event);
  if (!action) return;
  event.preventDefault();
  action(app);
}

export function onPaste(app: App, { clipboardData }: ClipboardEvent): void {
  if (isForNet(document.activeElement ?? document.body))
    pasteText(app, clipboardData?.getData("text/plain") ?? "");
}
