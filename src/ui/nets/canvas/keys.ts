import type { App } from "../../kit/app";
import { copyText } from "../../kit/transfer";
import { currentWorkspace } from "../../workspace/workspace";
import { GRID } from "../drawing/geometry";
import { elementsOf, isNode } from "../editing/elements";
import { move } from "../editing/nodes";
import { drawnAtom } from "../state/drawn";
import { AT_REST, chooseTool, editorAtom, selectElements, type Tool } from "../state/editor";
import {
  duplicateSelection,
  edit,
  pasteText,
  removeSelection,
  selectionAsText,
  travel,
} from "../state/edits";
import { pause, play, playerAtom, stepBack, stepForward } from "../state/playing";
import { rulesOf } from "../state/rules";
import { TOOLS, toolsOnOffer } from "./tools";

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
  const { loose, refusal, selection, tool } = app.get(editorAtom);
  if (loose || refusal) app.update(editorAtom, AT_REST);
  else if (selection.length > 0) selectElements(app, []);
  else if (tool !== "fire") chooseTool(app, "select");
}

function takeUp(app: App, tool: Tool): void {
  if (toolsOnOffer(rulesOf(currentWorkspace(app)).isLocked).some((each) => each.tool === tool))
    chooseTool(app, tool);
}

function startRenaming(app: App): void {
  const [node, other] = app.get(editorAtom).selection;
  if (isNode(node) && !other) app.update(editorAtom, { prompt: { kind: "rename", node } });
}

const WITH_CONTROL: Record<string, (app: App) => unknown> = {
  a: (app) => selectElements(app, [...elementsOf(app.get(drawnAtom).net).values()].filter(isNode)),
  c: copy,
  x: (app) => copy(app) && removeSelection(app),
  d: duplicateSelection,
};

const ALONE: Record<string, (app: App) => void> = {
  ...Object.fromEntries(TOOLS.map(({ key, tool }) => [key.toLowerCase(), (app: App) => takeUp(app, tool)])),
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
    return () => travel(app, key === "y" || event.shiftKey ? "redo" : "undo");
  if (!isForNet(target)) return undefined;
  if (hasControl) return event.shiftKey ? undefined : WITH_CONTROL[key];
  if (key === " " && !target.closest("button")) return app.get(playerAtom).isPlaying ? pause : play;
  const [arrow, { selection }] = [ARROWS[key], app.get(editorAtom)];
  if (!arrow || selection.length === 0) return ALONE[key];
  const stride = event.shiftKey ? 5 * GRID : GRID;
  return () =>
    edit(app, (net) => move(net, selection, { x: arrow[0] * stride, y: arrow[1] * stride }), "nudge");
}

export function watchKeys(app: App, signal: AbortSignal): void {
  addEventListener(
    "keydown",
    (event) => {
      const action = event.defaultPrevented ? undefined : actionFor(app, event);
      if (!action) return;
      event.preventDefault();
      action(app);
    },
    { signal },
  );
  addEventListener(
    "paste",
    (event) => {
      if (isForNet(document.activeElement ?? document.body))
        pasteText(app, event.clipboardData?.getData("text/plain") ?? "");
    },
    { signal },
  );
}
