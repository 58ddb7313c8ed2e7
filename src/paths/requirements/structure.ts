import { componentsOf, incomingOf } from "../graph/reach";
import type { Route } from "../graph/route";
import { at, edgesIn, type Graph, nodesIn } from "../graph/types";
import type { WorkBudget } from "./budget";

export function* nodeRoutes(graph: Graph): Generator<Route> {
  for (const { id, unreachable } of nodesIn(graph)) if (!unreachable) yield { start: id, edges: [] };
}

export function* edgeRoutes(graph: Graph): Generator<Route> {
  for (const { id, from } of edgesIn(graph)) yield { start: from, edges: [id] };
}

/** An edge that is in no pair is required alone, so that edge pairs subsume edges. */
export function* edgePairs(graph: Graph): Generator<Route> {
  for (const { id, from, to } of edgesIn(graph)) {
    const onward = at(graph.outgoing, to);
    for (const next of onward) yield { start: from, edges: [id, next.id] };
    if (onward.length === 0 && at(incomingOf(graph), from).length === 0) yield { start: from, edges: [id] };
  }
}

/** The simple paths that can be made no longer at either end. */
export function* primePaths(graph: Graph, budget: WorkBudget): Generator<Route> {
  const components = componentsOf(graph);
  for (const { id: start, unreachable } of nodesIn(graph)) {
    if (unreachable) continue;
    const before = at(incomingOf(graph), start).map(({ from }) => from);
    const edges: number[] = [];
    const visited = new Set([start]);
    // A path that ends at a node before its start could be closed into a cycle.
    const isWholeAt = (last: number): boolean => before.every((node) => node !== last && visited.has(node));
    const stack = [{ node: start, tried: 0 }];
    for (let top = stack.at(-1); top && budget.step(); top = stack.at(-1)) {
      const onward = at(graph.outgoing, top.node);
      const edge = onward[top.tried++];
      if (!edge) {
        const isStuck = onward.every(({ to }) => to !== start && visited.has(to));
        if (isStuck && isWholeAt(top.node)) yield { start, edges: [...edges] };
        visited.delete(top.node);
        edges.pop();
        stack.pop();
      } else if (edge.to === start) {
        yield { start, edges: [...edges, edge.id] };
      } else if (!visited.has(edge.to) && (components[edge.to] === components[start] || isWholeAt(edge.to))) {
        visited.add(edge.to);
        edges.push(edge.id);
        stack.push({ node: edge.to, tried: 0 });
      }
    }
  }
}
