import { cachedPerObject } from "../../base/collections";
import { at, type Edge, edgesByNode, edgesIn, type Graph } from "./types";

type Shape = Pick<Graph, "edges" | "outgoing">;
type Filter = (edge: Edge) => boolean;

const ANY: Filter = () => true;

export const incomingOf = cachedPerObject((graph: Shape) =>
  edgesByNode(graph.outgoing.length, edgesIn(graph), "to"),
);

/** The nodes from which one of `ends` can be reached, those among them. */
export function nodesBefore(graph: Shape, ends: number[], allows = ANY): Set<number> {
  const found = new Set(ends);
  for (const node of found) {
    for (const edge of at(incomingOf(graph), node)) if (allows(edge)) found.add(edge.from);
  }
  return found;
}

/** The fewest edges that lead from `start` to a node that `isEnd`, if any do. */
export function shortestRoute(
  graph: Shape,
  start: number,
  isEnd: (node: number) => boolean,
  allows = ANY,
): number[] | undefined {
  if (isEnd(start)) return [];
  // By node, the edge that first came to it, counted from 1.
  const arrivals = new Int32Array(graph.outgoing.length);
  const queue = [start];
  for (const node of queue) {
    if (isEnd(node)) {
      const edges: number[] = [];
      for (let here = node; here !== start; ) {
        const { id, from } = at(graph.edges, (arrivals[here] ?? 0) - 1);
        edges.push(id);
        here = from;
      }
      return edges.reverse();
    }
    for (const edge of at(graph.outgoing, node)) {
      if (edge.to === start || arrivals[edge.to] || !allows(edge)) continue;
      arrivals[edge.to] = edge.id + 1;
      queue.push(edge.to);
    }
  }
  return undefined;
}

/** The nodes that `starts` lead to, each before all that it leads to without closing a cycle. */
export function depthFirstOrder(graph: Shape, starts: number[], allows = ANY): number[] {
  const finished: number[] = [];
  const opened = new Set<number>();
  const pending = starts.map((node) => ({ node, isExplored: false })).reverse();
  for (let top = pending.pop(); top; top = pending.pop()) {
    const { node, isExplored } = top;
    if (isExplored) finished.push(node);
    else if (!opened.has(node)) {
      opened.add(node);
      const onward = at(graph.outgoing, node).filter(allows);
      pending.push({ node, isExplored: true }, ...onward.map(({ to }) => ({ node: to, isExplored: false })));
    }
  }
  return finished.reverse();
}

/** For each node, the number of its strongly connected component. No edge leads to a lower one. */
export function componentsOf(graph: Shape, allows = ANY): number[] {
  const components = graph.outgoing.map(() => -1);
  for (const [number, root] of depthFirstOrder(graph, [...components.keys()], allows).entries()) {
    if (components[root] !== -1) continue;
    const members = nodesBefore(graph, [root], (edge) => allows(edge) && components[edge.from] === -1);
    for (const node of members) components[node] = number;
  }
  return components;
}

/** The nodes from which a call can return or raise. */
export function nodesThatCanExit(graph: Graph, allows = ANY): Set<number> {
  const exits = graph.nodes.filter(({ exit }) => exit).map(({ id }) => id);
  return nodesBefore(graph, exits, allows);
}
