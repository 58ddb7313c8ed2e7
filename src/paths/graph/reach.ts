import { at, type Edge, type Graph } from "./types";

type Shape = Pick<Graph, "edges" | "outgoing">;
type Filter = (edge: Edge) => boolean;

const ANY: Filter = () => true;
const incomings = new WeakMap<Shape, Edge[][]>();

export function incomingOf(graph: Shape): Edge[][] {
  const known = incomings.get(graph);
  if (known) return known;
  const incoming = graph.outgoing.map((): Edge[] => []);
  for (const edge of graph.edges) at(incoming, edge.to).push(edge);
  incomings.set(graph, incoming);
  return incoming;
}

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
  const arrivals = new Map<number, Edge | undefined>([[start, undefined]]);
  for (const node of arrivals.keys()) {
    if (isEnd(node)) {
      const edges: number[] = [];
      for (let edge = arrivals.get(node); edge; edge = arrivals.get(edge.from)) edges.push(edge.id);
      return edges.reverse();
    }
    for (const edge of at(graph.outgoing, node))
      if (allows(edge) && !arrivals.has(edge.to)) arrivals.set(edge.to, edge);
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
