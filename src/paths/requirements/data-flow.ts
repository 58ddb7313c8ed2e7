import { getOrInsert } from "../../base/collections";
import { incomingOf, nodesBefore } from "../graph/reach";
import { keyOfRoute, type Route, routeAlong } from "../graph/route";
import { at, type Edge, type Graph, hasEdge } from "../graph/types";
import type { WorkBudget } from "./budget";
import {
  type Definition,
  type RouteTarget,
  requirementFor,
  type Unnumbered,
  type Use,
  type Variable,
} from "./types";

const NONE: number[] = [];

/** Gives a lookup from an edge to the indices in `uses` of the uses that it arrives at. */
function usesByEdge(graph: Graph, uses: Use[]): (edge: number) => number[] {
  const groups = new Map<number, number[]>();
  for (const [place, { node, once, edge }] of uses.entries()) {
    if (edge !== undefined && !hasEdge(graph, edge)) continue;
    for (const { id, back } of at(incomingOf(graph), node))
      if (!(once && back)) getOrInsert(groups, id, () => []).push(place);
  }
  return (edge) => groups.get(edge) ?? NONE;
}

/** The route along these edges to a use, and on along the use's own edge if it has one. */
function routeToUse(graph: Graph, use: Use, edges: number[]): Route {
  return routeAlong(graph, use.edge === undefined ? edges : [...edges, use.edge]);
}

interface Reach {
  definition: Definition;
  /** Those that the definition reaches, and the first of the nearest among them. */
  uses: Use[];
  nearest: Use;
  /** A shortest def-clear route. Routes are spelt out only on demand, since together they can be vast. */
  routeTo(use: Use): Route;
}

/** Searches breadth first from each of the variable's definitions, and yields those that reach a use. */
function* reachesOf(graph: Graph, { definitions, uses, kills }: Variable): Generator<Reach> {
  if (uses.length === 0) return;
  const usesAfter = usesByEdge(graph, uses);
  const places = new Map(uses.map((use, place) => [use, place]));
  for (const definition of definitions) {
    // For each edge, `lengths` has the length of the shortest route that ends with it, or 0, and `before` has that
    // route's previous edge. For each use, `arrivals` has the last edge of the shortest route to it.
    const [lengths, before] = [new Int32Array(graph.edges.length), new Int32Array(graph.edges.length)];
    const arrivals = new Int32Array(uses.length).fill(-1);
    const queue = definition.edges.filter((id) => hasEdge(graph, id));
    for (const id of queue) [lengths[id], before[id]] = [1, -1];
    for (const id of queue) {
      for (const place of usesAfter(id)) if (arrivals[place] === -1) arrivals[place] = id;
      for (const next of at(graph.outgoing, at(graph.edges, id).to)) {
        if (lengths[next.id] || kills.has(next.id)) continue;
        lengths[next.id] = (lengths[id] ?? 0) + 1;
        before[next.id] = id;
        queue.push(next.id);
      }
    }

    const reached: Use[] = [];
    let nearest: Use | undefined;
    let least = Infinity;
    uses.forEach((use, place) => {
      const arrival = arrivals[place] ?? -1;
      if (arrival < 0) return;
      reached.push(use);
      const length = (lengths[arrival] ?? 0) + Number(use.edge !== undefined);
      if (length < least) [nearest, least] = [use, length];
    });
    const routeTo = (use: Use): Route => {
      const edges: number[] = [];
      for (let id = arrivals[places.get(use) ?? -1] ?? -1; id >= 0; id = before[id] ?? -1) edges.push(id);
      return routeToUse(graph, use, edges.reverse());
    };
    if (nearest) yield { definition, uses: reached, nearest, routeTo };
  }
}

/** The def-clear routes to these uses that repeat no node between the definition and the use. */
export function* duPaths(
  graph: Graph,
  { uses, kills }: Pick<Variable, "uses" | "kills">,
  definition: Definition,
  budget: WorkBudget,
): Generator<{ use: Use; route: Route }> {
  const usesAfter = usesByEdge(graph, uses);
  const isClear = ({ id }: Edge): boolean => !kills.has(id);
  const live = nodesBefore(
    graph,
    uses.map(({ node }) => node),
    isClear,
  );
  const edges: number[] = [];
  const visited = new Set<number>();
  const stack = [definition.edges.filter((id) => hasEdge(graph, id)).map((id) => at(graph.edges, id))];
  for (let untried = stack.at(-1); untried && budget.step(); untried = stack.at(-1)) {
    const edge = untried.shift();
    if (!edge) {
      visited.delete(graph.edges[edges.pop() ?? -1]?.to ?? -1);
      stack.pop();
      continue;
    }
    // The start of a `for` is a step apart from its turns, though they share a node.
    const reached = usesAfter(edge.id)
      .map((place) => at(uses, place))
      .filter(({ once }) => once || !visited.has(edge.to));
    for (const use of reached) yield { use, route: routeToUse(graph, use, [...edges, edge.id]) };
    if (visited.has(edge.to) || !live.has(edge.to)) continue;
    visited.add(edge.to);
    edges.push(edge.id);
    stack.push(at(graph.outgoing, edge.to).filter(isClear));
  }
}

function keyOfDefinition({ name }: Variable, { node, line }: Definition): string {
  return `${name} ${node}${line === undefined ? "" : `:${line}`}`;
}

/** Without a use, any that the definition reaches will do. */
function flow(graph: Graph, variable: Variable, reach: Reach, use?: Use): Unnumbered {
  const { definition } = reach;
  const route = reach.routeTo(use ?? reach.nearest);
  const place =
    use && keyOfRoute(graph, { start: use.node, edges: use.edge === undefined ? [] : [use.edge] });
  const key = `flow ${keyOfDefinition(variable, definition)} to ${place ?? "any"}`;
  const target: RouteTarget = {
    kind: "flow",
    key,
    route,
    variable,
    definition,
    uses: use ? [use] : reach.uses,
  };
  return requirementFor(graph, { kind: "flow", variable: variable.name, definition, use }, target);
}

/** A definition that reaches no use is no requirement. */
export function* allDefs(graph: Graph, variables: Variable[]): Generator<Unnumbered> {
  for (const variable of variables)
    for (const reach of reachesOf(graph, variable)) yield flow(graph, variable, reach);
}

export function* allUses(graph: Graph, variables: Variable[]): Generator<Unnumbered> {
  for (const variable of variables) {
    for (const reach of reachesOf(graph, variable))
      for (const use of reach.uses) yield flow(graph, variable, reach, use);
  }
}

export function* allDuPaths(graph: Graph, variables: Variable[], budget: WorkBudget): Generator<Unnumbered> {
  const seen = new Set<string>();
  const pairs = variables.flatMap((variable) =>
    variable.definitions.map((definition) => ({ variable, definition })),
  );
  for (const { variable, definition } of pairs) {
    for (const { use, route } of duPaths(graph, variable, definition, budget)) {
      const along = keyOfRoute(graph, route);
      const key = `du-path ${variable.name} ${along}`;
      // A use on an edge and one in the node that it leads to share their paths.
      if (seen.size === seen.add(key).size) continue;
      const target: RouteTarget = { kind: "tour", key, route, sideTrips: { banned: variable.kills } };
      yield requirementFor(graph, { kind: "flow", variable: variable.name, definition, use }, target);
    }
  }
}
