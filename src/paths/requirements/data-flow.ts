import { nodesBefore } from "../graph/reach";
import { at, type Edge, type Graph } from "../graph/types";
import type { Allowance } from "./allowance";
import {
  type Definition,
  keyOfRoute,
  nodesOf,
  type Route,
  routeAlong,
  type Unnumbered,
  type Use,
  type Variable,
} from "./types";

interface Arrival {
  use: Use;
  route: Route;
}

function usesByNode(uses: Use[]): (arriving: Edge) => Use[] {
  const groups = new Map<number, Use[]>();
  for (const use of uses) groups.set(use.node, [...(groups.get(use.node) ?? []), use]);
  return ({ to, back }) => (groups.get(to) ?? []).filter(({ once }) => !(once && back));
}

function arrivalAt(graph: Graph, use: Use, edges: number[]): Arrival {
  return { use, route: routeAlong(graph, use.edge === undefined ? [...edges] : [...edges, use.edge]) };
}

/** Each use that the definition reaches, with a shortest def-clear route to it. */
function reachedUses(graph: Graph, { uses, kills }: Variable, definition: Definition): Arrival[] {
  const usesAfter = usesByNode(uses);
  const before = new Map<number, number | undefined>(definition.edges.map((edge) => [edge, undefined]));
  const routes = new Map<Use, number[]>();
  for (const id of before.keys()) {
    const edge = at(graph.edges, id);
    for (const use of usesAfter(edge).filter((each) => !routes.has(each))) {
      const edges: number[] = [];
      for (let step: number | undefined = id; step !== undefined; step = before.get(step)) edges.push(step);
      routes.set(use, edges.reverse());
    }
    for (const next of at(graph.outgoing, edge.to))
      if (!kills.has(next.id) && !before.has(next.id)) before.set(next.id, id);
  }
  return uses.flatMap((use) => {
    const edges = routes.get(use);
    return edges ? [arrivalAt(graph, use, edges)] : [];
  });
}

/** The def-clear routes to these uses that repeat no node between the definition and the use. */
export function* duPaths(
  graph: Graph,
  { uses, kills }: Pick<Variable, "uses" | "kills">,
  definition: Definition,
  allowance: Allowance,
): Generator<Arrival> {
  const usesAfter = usesByNode(uses);
  const isClear = ({ id }: Edge): boolean => !kills.has(id);
  const live = nodesBefore(
    graph,
    uses.map(({ node }) => node),
    isClear,
  );
  const edges: number[] = [];
  const visited = new Set<number>();
  const stack = [definition.edges.map((id) => at(graph.edges, id))];
  for (let untried = stack.at(-1); untried && allowance.step(); untried = stack.at(-1)) {
    const edge = untried.shift();
    if (!edge) {
      visited.delete(graph.edges[edges.pop() ?? -1]?.to ?? -1);
      stack.pop();
      continue;
    }
    // The start of a `for` is a step apart from its turns, though they share a node.
    const reached = usesAfter(edge).filter(({ once }) => once || !visited.has(edge.to));
    for (const use of reached) yield arrivalAt(graph, use, [...edges, edge.id]);
    if (visited.has(edge.to) || !live.has(edge.to)) continue;
    visited.add(edge.to);
    edges.push(edge.id);
    stack.push(at(graph.outgoing, edge.to).filter(isClear));
  }
}

function keyOfDefinition({ name }: Variable, { node, line }: Definition): string {
  return `${name} ${node}${line === undefined ? "" : `:${line}`}`;
}

function flow(
  graph: Graph,
  variable: Variable,
  definition: Definition,
  arrivals: Arrival[],
  use?: Use,
): Unnumbered {
  const { route } = arrivals.reduce((a, b) => (b.route.edges.length < a.route.edges.length ? b : a));
  const place =
    use && keyOfRoute(graph, { start: use.node, edges: use.edge === undefined ? [] : [use.edge] });
  const key = `flow ${keyOfDefinition(variable, definition)} to ${place ?? "any"}`;
  return {
    key,
    demand: { kind: "flow", variable: variable.name, definition, use },
    nodes: nodesOf(graph, route),
    edges: route.edges,
    ways: [[{ kind: "flow", key, route, variable, definition, uses: arrivals.map((each) => each.use) }]],
  };
}

function definitionsOf(variables: Variable[]): [Variable, Definition][] {
  return variables.flatMap((variable) =>
    variable.definitions.map((definition): [Variable, Definition] => [variable, definition]),
  );
}

/** A definition that reaches no use is no requirement. */
export function* allDefs(graph: Graph, variables: Variable[]): Generator<Unnumbered> {
  for (const [variable, definition] of definitionsOf(variables)) {
    const arrivals = reachedUses(graph, variable, definition);
    if (arrivals.length > 0) yield flow(graph, variable, definition, arrivals);
  }
}

export function* allUses(graph: Graph, variables: Variable[]): Generator<Unnumbered> {
  for (const [variable, definition] of definitionsOf(variables)) {
    for (const arrival of reachedUses(graph, variable, definition))
      yield flow(graph, variable, definition, [arrival], arrival.use);
  }
}

export function* allDuPaths(
  graph: Graph,
  variables: Variable[],
  allowance: Allowance,
): Generator<Unnumbered> {
  const seen = new Set<string>();
  for (const [variable, definition] of definitionsOf(variables)) {
    for (const { use, route } of duPaths(graph, variable, definition, allowance)) {
      const along = keyOfRoute(graph, route);
      const key = `du-path ${variable.name} ${along}`;
      // A use on an edge and one in the node that it leads to share their paths.
      if (seen.size === seen.add(key).size) continue;
      yield {
        key,
        demand: { kind: "flow", variable: variable.name, definition, use },
        nodes: nodesOf(graph, route),
        edges: route.edges,
        ways: [[{ kind: "tour", key, route, sideTrips: { banned: variable.kills } }]],
      };
    }
  }
}
