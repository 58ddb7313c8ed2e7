import type { ElementDefinition } from "cytoscape";
import type { Graph } from "../../../paths/graph/types";
import type { Verdicts } from "../../../paths/run/verdicts";
import type { Highlight } from "../state/highlight";
import { nodeStates } from "./node-state";

/** The elements with the classes that show coverage and the selection. */
export function painted(
  elements: ElementDefinition[],
  graph: Graph,
  verdicts: Verdicts | undefined,
  { isRoute, nodes, edges, departure, current }: Highlight,
): ElementDefinition[] {
  const states = verdicts && nodeStates(graph, verdicts);
  const looksOf = ({ data: { index, source }, classes }: ElementDefinition): unknown[] => {
    const isLit = (source ? edges : nodes).has(index);
    if (classes === "name") return [isLit && "lit"];
    const light = isLit ? "lit" : isRoute && "faded";
    if (source) return [verdicts && (verdicts.takenEdges.has(index) ? "covered" : "missed"), light];
    return [
      index > 0 && states?.[index],
      light,
      departure?.node === index && "departure",
      current === index && "current",
    ];
  };
  return elements.map((element) => ({
    ...element,
    classes: [element.classes, ...looksOf(element)].filter(Boolean).join(" "),
  }));
}
