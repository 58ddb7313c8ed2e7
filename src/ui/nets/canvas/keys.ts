import { copyText } from "../../kit/transfer";
import { currentWorkspace } from "../../workspace/workspace";
import { GRID } from "../drawing/geometry";
import { elementsOf, isNode } from "../editing/elements";
import { move } from "../editing/nodes";
import { useDrawn } from "../state/drawn";
import { AT_REST, chooseTool, selectElements, type Tool, useEditor } from "../state/editor";
import {
  duplicateSelection,
  edit,
  pasteText,
  removeSelection,
  selectionAsText,
  travel,
} from "../state/edits";
import { pause, play, stepBack, stepForward, usePlayer } from "../state/playing";
import { rulesOf } from "../state/rules";
import { TOOLS, toolsOnOffer } from "./tools";

const ARROWS: Record<string, [number, number]> = {
  arrowleft: [-1, 0],
  arrowright: [1, 0],
  arrowup: [0, -1],
  arrowdown: [0, 1],
};

function copy(): boolean {
  const text = selectionAsText();
  if (text) void copyText(text);
  return text !== undefined;
}

function cancel(): void {
  const { loose, refusal, selection, tool } = useEditor.getState();
  if (loose || refusal) useEditor.setState(AT_REST);
  else if (selection.length > 0) selectElements([]);
  else if (tool !== "fire") chooseTool("select");
}

function takeUp(tool: Tool): void {
  if (toolsOnOffer(rulesOf(currentWorkspace()).isLocked).some((each) => each.tool === tool)) chooseTool(tool);
}

function startRenaming(): void {
  const [node, other] = useEditor.getState().selection;
  if (isNode(node) && !other) useEditor.setState({ prompt: { kind: "rename", node } });
}

const WITH_CONTROL: Record<string, () => unknown> = {
  a: () => selectElements([...elementsOf(useDrawn.getState().net).values()].filter(isNode)),
  c: copy,
  x: () => copy() && removeSelection(),
  d: duplicateSelection,
};

const ALONE: Record<string, () => void> = {
  ...Object.fromEntries(TOOLS.map(({ key, tool }) => [key.toLowerCase(), () => takeUp(tool)])),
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

function actionFor(event: KeyboardEvent): (() => unknown) | undefined {
  const [key, target] = [event.key.toLowerCase(), event.target as Element];
  const hasControl = event.ctrlKey || event.metaKey;
  if (event.altKey || isTyping(target)) return undefined;
  if (hasControl && (key === "z" || key === "y"))
    return () => travel(key === "y" || event.shiftKey ? "redo" : "undo");
  if (!isForNet(target)) return undefined;
  if (hasControl) return event.shiftKey ? undefined : WITH_CONTROL[key];
  if (key === " " && !target.closest("button")) return usePlayer.getState().isPlaying ? pause : play;
  const [arrow, { selection }] = [ARROWS[key], useEditor.getState()];
  if (!arrow || selection.length === 0) return ALONE[key];
  const stride = event.shiftKey ? 5 * GRID : GRID;
  return () => edit((net) => move(net, selection, { x: arrow[0] * stride, y: arrow[1] * stride }), "nudge");
}

export function watchKeys(signal: AbortSignal): void {
  addEventListener(
    "keydown",
    (event) => {
      const action = event.defaultPrevented ? undefined : actionFor(event);
      if (!action) return;
      event.preventDefault();
      action();
    },
    { signal },
  );
  addEventListener(
    "paste",
    (event) => {
      if (isForNet(document.activeElement ?? document.body))
        pasteText(event.clipboardData?.getData("text/plain") ?? "");
    },
    { signal },
  );
}
