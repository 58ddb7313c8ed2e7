import { create } from "zustand";
import { elementKey, type Net, type NetElement, type Point } from "../../../nets/net";
import type { ArcStyle } from "../editing/arcs";
import { elementsOf, type NodeElement, sameElement } from "../editing/elements";
import { nodesOf } from "../layout/positions";
import { useNet } from "./open-net";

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

export const useEditor = create<Editor>(() => ({
  ...AT_REST,
  tool: firstTool(useNet.getState().net),
  arcStyle: "flow",
  selection: [],
  fits: 0,
}));

export function chooseTool(tool: Tool): void {
  useEditor.setState({ ...AT_REST, tool });
}

export function selectElements(selection: NetElement[]): void {
  useEditor.setState({ selection, prompt: undefined, refusal: undefined });
}

export function isSelected(element: NetElement): boolean {
  return useEditor.getState().selection.some((each) => sameElement(each, element));
}

export function toggleElement(element: NetElement): void {
  const { selection } = useEditor.getState();
  selectElements(
    isSelected(element) ? selection.filter((each) => !sameElement(each, element)) : [...selection, element],
  );
}

useNet.subscribe(({ id, net }, before) => {
  if (id !== before.id) return useEditor.setState({ ...AT_REST, tool: firstTool(net), selection: [] });
  if (net === before.net) return;
  // A whole net was pasted into the blank one, and the next click must not add a place to it.
  if (nodesOf(before.net).length === 0 && nodesOf(net).length > 1) chooseTool("fire");
  const present = elementsOf(net);
  const { selection } = useEditor.getState();
  const staying = selection.filter((element) => present.has(elementKey(element)));
  useEditor.setState({ ...AT_REST, selection: staying.length === selection.length ? selection : staying });
});
