import { elementKey, type Net, type NetElement, type Point } from "../../../nets/net";
import type { App } from "../../kit/app";
import { atomPerApp } from "../../kit/atoms";
import type { ArcStyle } from "../editing/arcs";
import { elementsOf, type NodeElement, sameElement } from "../editing/elements";
import { nodesOf } from "../layout/positions";
import { netAtom } from "./open-net";

export type Tool = "fire" | "select" | "place" | "transition" | "arc" | "token";

/** What the user is in the middle of. None of it is saved. */
interface Editor {
  tool: Tool;
  arcStyle: ArcStyle;
  selection: NetElement[];
  /** The net as a drag would leave it. */
  preview: Net | undefined;
  /** An arc that has one end so far. */
  loose: { from: NodeElement; to: Point } | undefined;
  /** What has opened at a node: its name to edit, its bindings, or why it cannot fire. */
  prompt: { kind: "rename" | "bindings" | "reasons"; node: NodeElement } | undefined;
  /** Why the last edit was not made. */
  refusal: string | undefined;
  /** Counts the requests to show the whole net. */
  fits: number;
}

export const AT_REST = { preview: undefined, loose: undefined, prompt: undefined, refusal: undefined };

function firstTool(net: Net): Tool {
  return nodesOf(net).length === 0 ? "place" : "fire";
}

export const editorAtom = atomPerApp<Editor>((app) => ({
  ...AT_REST,
  tool: firstTool(app.get(netAtom).net),
  arcStyle: "flow",
  selection: [],
  fits: 0,
}));

export function chooseTool(app: App, tool: Tool): void {
  app.update(editorAtom, { ...AT_REST, tool });
}

export function selectElements(app: App, selection: NetElement[]): void {
  app.update(editorAtom, { selection, prompt: undefined, refusal: undefined });
}

export function isSelected(app: App, element: NetElement): boolean {
  return app.get(editorAtom).selection.some((each) => sameElement(each, element));
}

export function toggleElement(app: App, element: NetElement): void {
  const { selection } = app.get(editorAtom);
  selectElements(
    app,
    isSelected(app, element)
      ? selection.filter((each) => !sameElement(each, element))
      : [...selection, element],
  );
}

export function startEditor(app: App): void {
  app.watch(netAtom, ({ id, net }, before) => {
    if (id !== before.id) return app.update(editorAtom, { ...AT_REST, tool: firstTool(net), selection: [] });
    if (net === before.net) return;
    // A whole net was pasted into the blank one, and the next click must not add a place to it.
    if (nodesOf(before.net).length === 0 && nodesOf(net).length > 1) chooseTool(app, "fire");
    const present = elementsOf(net);
    const { selection } = app.get(editorAtom);
    const staying = selection.filter((element) => present.has(elementKey(element)));
    app.update(editorAtom, {
      ...AT_REST,
      selection: staying.length === selection.length ? selection : staying,
    });
  });
}
