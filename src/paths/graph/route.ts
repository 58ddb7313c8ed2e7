import { cachedPerObject } from "../../base/collections";
import { at, type Graph } from "./types";

/** A stretch of a walk. It may begin anywhere, and may be one node alone. */
export interface Route {
  start: number;
  edges: number[];
}

export function nodesOf(graph: Graph, { start, edges }: Route): number[] {
  return [start, ...edges.map((id) => at(graph.edges, id).to)];
}

export function routeAlong(graph: Graph, edges: number[]): Route {
  return { start: at(graph.edges, at(edges, 0)).from, edges };
}

const stepKeysOf = cachedPerObject((graph: Graph) =>
  graph.edges.map(({ id, from, to }) => {
    const earlier = at(graph.outgoing, from).filter((edge) => edge.to === to && edge.id < id);
    return `-${to}${"'".repeat(earlier.length)}`;
  }),
);

/** The route's nodes, as in `0-2-3`. Of two edges that join the same nodes, the second gets a prime: `0-2'`. */
export function keyOfRoute(graph: Graph, { start, edges }: Route): string {
  const steps = stepKeysOf(graph);
  return start + edges.map((id) => steps[id]).join("");
}
