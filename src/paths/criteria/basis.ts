import { at, type Edge, edgesIn, type Graph } from "../graph/types";
import { lengthGuard } from "../path";

const EXCEPTION_COST = 1e4;
const ENDLESS_COST = 1e9;

/**
 * Each node's usual edge: the start of its shortest ordinary way out. A loop with a test is left
 * by that test. A loop that nothing leaves ends at its back edge, which `stops` then holds.
 */
function usualEdges(graph: Graph): { usual: (Edge | undefined)[]; stops: Set<Edge> } {
  // In a bare graph, the edge that leaves a loop at its header may lead only back to it.
  const tested = new Set(
    graph.names ? [] : graph.loops.filter((loop) => loop.endsAtHeader).map(({ header }) => header),
  );
  const endless = graph.loops.filter(({ nodes }) => {
    const inside = new Set(nodes);
    return nodes.every((node) => at(graph.outgoing, node).every(({ to }) => inside.has(to)));
  });
  const stops = new Set(
    graph.edges.filter(({ back, to }) => back && endless.some(({ header }) => header === to)),
  );
  const costs = graph.nodes.map(({ exit }) => (exit ? (exit === "raise" ? EXCEPTION_COST : 0) : Infinity));
  const usual = graph.nodes.map((): Edge | undefined => undefined);
  const backwards = edgesIn(graph).reverse();
  for (let improved = true; improved; ) {
    improved = false;
    for (const edge of backwards) {
      if (edge.enters !== undefined && tested.has(edge.enters)) continue;
      if (edge.kind === "exception" && at(graph.outgoing, edge.from).some(({ kind }) => kind === "false"))
        continue;
      const cost = stops.has(edge)
        ? ENDLESS_COST
        : at(costs, edge.to) + (edge.kind === "exception" ? EXCEPTION_COST : 1);
      if (cost < at(costs, edge.from)) {
        costs[edge.from] = cost;
        usual[edge.from] = edge;
        improved = true;
      }
    }
  }
  return { usual, stops };
}

/**
 * McCabe's basis: the usual path, and one more for each edge that is not a usual one. That path
 * goes straight to the edge and then the usual way, so it has an edge that no nearer one has.
 */
export function basisPaths(graph: Graph): number[][] {
  const { usual, stops } = usualEdges(graph);
  const counted = lengthGuard();
  const finish = (prefix: number[], first: Edge | undefined): number[] => {
    const edges = [...prefix];
    for (let edge = first; edge; edge = stops.has(edge) ? undefined : usual[edge.to]) edges.push(edge.id);
    return counted(edges);
  };
  const paths = [finish([], usual[0])];
  const prefixes = new Map<number, number[]>([[0, []]]);
  for (const [node, prefix] of prefixes) {
    for (const edge of at(graph.outgoing, node)) {
      if (!prefixes.has(edge.to)) prefixes.set(edge.to, [...prefix, edge.id]);
      if (edge !== usual[node]) paths.push(finish(prefix, edge));
    }
    // Only its key is needed from here on, and a long graph's prefixes would fill the memory.
    prefixes.set(node, []);
  }
  return paths;
}
