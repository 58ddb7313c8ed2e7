import { at, type Graph, type GraphNode } from "../../../paths/graph/types";
import type { Verdicts } from "../../../paths/run/verdicts";
import type { App } from "../../kit/app";
import { select } from "../../workspace/workspace";
import type { Highlight } from "../state/highlight";
import { revealInSource } from "../state/panes";

/** What both the canvas and the list of nodes show. */
export interface GraphView {
  graph: Graph;
  verdicts: Verdicts | undefined;
  highlight: Highlight;
  /** It may not be of the code on screen, so a press on it selects nothing. */
  isInert?: boolean;
}

/** A node is partly covered when tests reached it but left one of its ways out untaken. */
export function nodeStates(graph: Graph, { takenEdges }: Verdicts): ("covered" | "partial" | "missed")[] {
  const reached = new Set(
    [...takenEdges].flatMap((id) => [at(graph.edges, id).from, at(graph.edges, id).to]),
  );
  return graph.nodes.map(({ id }) => {
    if (!reached.has(id)) return "missed";
    return at(graph.outgoing, id).every((edge) => takenEdges.has(edge.id)) ? "covered" : "partial";
  });
}

/** A node is selected by way of its line, which outlasts an edit better than its number. */
export function pickNode(app: App, node: GraphNode | undefined): void {
  const line = node?.statements[0]?.line ?? node?.typedAt;
  select(app, line === undefined ? undefined : { kind: "line", line });
  if (line !== undefined) revealInSource(app, line);
}
