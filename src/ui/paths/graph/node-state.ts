import { at, type Graph } from "../../../paths/graph/types";
import type { Verdicts } from "../../../paths/run/verdicts";

export type NodeState = "covered" | "partial" | "missed";

/** A node is partly covered when tests reached it but left one of its ways out untaken. */
export function nodeStates(graph: Graph, { takenEdges }: Verdicts): NodeState[] {
  const reached = new Set(
    [...takenEdges].flatMap((id) => [at(graph.edges, id).from, at(graph.edges, id).to]),
  );
  return graph.nodes.map(({ id }) => {
    if (!reached.has(id)) return "missed";
    return at(graph.outgoing, id).every((edge) => takenEdges.has(edge.id)) ? "covered" : "partial";
  });
}
