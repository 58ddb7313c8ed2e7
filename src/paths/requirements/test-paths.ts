import { getOrInsert } from "../../base/collections";
import { componentsOf, shortestRoute } from "../graph/reach";
import type { Route } from "../graph/route";
import { at, type Graph } from "../graph/types";

/** A path that has grown this many times the number of nodes takes on no further route. */
const MAX_LENGTH_PER_NODE = 2;
const SHORT_ENOUGH = 16;

/** A node of a trie of routes: it stands for all the routes that begin with the edges that lead to it. */
interface TrieNode {
  parent: TrieNode | undefined;
  onward: Map<number, TrieNode>;
  /** The routes that end here, by index. */
  ending: number[];
  isToured: boolean;
  /** How many routes from here on no path tours yet. */
  open: number;
}

export interface TestPath {
  edges: number[];
  /** The indices of the routes that it tours directly. */
  tours: Set<number>;
}

const newTrieNode = (parent?: TrieNode): TrieNode => ({
  parent,
  onward: new Map(),
  ending: [],
  isToured: false,
  open: 0,
});

function count(prefix: TrieNode, change: number): void {
  for (let part: TrieNode | undefined = prefix; part; part = part.parent) part.open += change;
}

/** A trie of the routes for each node that they start at. */
function buildTries(graph: Graph, routes: Route[]): TrieNode[] {
  const roots = graph.nodes.map(() => newTrieNode());
  for (const [index, { start, edges }] of routes.entries()) {
    let prefix = at(roots, start);
    for (const edge of edges) prefix = getOrInsert(prefix.onward, edge, () => newTrieNode(prefix));
    prefix.ending.push(index);
    count(prefix, 1);
  }
  return roots;
}

/** The way to an exit or, from inside a loop that has none, to the end of its turn. */
function wayOut(graph: Graph, node: number, last: number | undefined): number[] {
  const toExit = shortestRoute(graph, node, (each) => at(graph.nodes, each).exit !== undefined);
  if (toExit || graph.edges[last ?? -1]?.back) return toExit ?? [];
  const turns = (each: number): number | undefined => at(graph.outgoing, each).find(({ back }) => back)?.id;
  const toLatch = shortestRoute(graph, node, (each) => turns(each) !== undefined) ?? [];
  const turn = turns(graph.edges[toLatch.at(-1) ?? -1]?.to ?? node);
  return turn === undefined ? toLatch : [...toLatch, turn];
}

/** One path from the entry, which finishes each route that it is on and then makes for the nearest other. */
function growPath(graph: Graph, roots: TrieNode[], components: number[]): TestPath {
  const path: TestPath = { edges: [], tours: new Set() };
  let node = 0;
  /** The routes that the path is part of the way along, the furthest first. */
  let begun: TrieNode[] = [];
  let hasToured = false;
  const arrive = (): void => {
    begun.push(at(roots, node));
    for (const prefix of begun) {
      for (const index of prefix.ending) path.tours.add(index);
      if (prefix.isToured || prefix.ending.length === 0) continue;
      count(prefix, -prefix.ending.length);
      prefix.isToured = hasToured = true;
    }
  };
  const take = (edge: number): void => {
    path.edges.push(edge);
    node = at(graph.edges, edge).to;
    begun = begun.map(({ onward }) => onward.get(edge)).filter((prefix) => prefix !== undefined);
    arrive();
  };
  const nextEdges = (): number[] | undefined => {
    const leading = begun.find(({ open }) => open > 0);
    if (!leading) {
      const isOpen = (each: number): boolean => at(roots, each).open > 0;
      const nearby = shortestRoute(graph, node, isOpen, ({ to }) => components[to] === components[node]);
      return nearby ?? shortestRoute(graph, node, isOpen);
    }
    // A loop cannot be come back to, so what is left in it goes first.
    const placeOf = (edge: number): number => at(components, at(graph.edges, edge).to);
    const choices = [...leading.onward].filter(([, { open }]) => open > 0).map(([edge]) => edge);
    return [choices.reduce((a, b) => (placeOf(b) < placeOf(a) ? b : a))];
  };

  arrive();
  const longest = Math.max(SHORT_ENOUGH, MAX_LENGTH_PER_NODE * graph.nodes.length);
  for (let edges = nextEdges(); edges && !(hasToured && path.edges.length >= longest); edges = nextEdges())
    edges.forEach(take);
  wayOut(graph, node, path.edges.at(-1)).forEach(take);
  return path;
}

/** A small set of paths from the entry that together tour every route directly. None can be left out. */
export function testPaths(graph: Graph, routes: Route[]): TestPath[] {
  const roots = buildTries(graph, routes);
  const components = componentsOf(graph);
  const paths: TestPath[] = [];
  while (roots.some(({ open }) => open > 0)) paths.push(growPath(graph, roots, components));

  const tourers = routes.map(() => 0);
  for (const { tours } of paths) for (const index of tours) tourers[index] = at(tourers, index) + 1;
  return paths.filter(({ tours }) => {
    if ([...tours].some((index) => tourers[index] === 1)) return true;
    for (const index of tours) tourers[index] = at(tourers, index) - 1;
    return false;
  });
}
