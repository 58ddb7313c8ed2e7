import type { Node } from "web-tree-sitter";
import { componentsOf, nodesBefore } from "../../graph/reach";
import { nodesOf, type Route } from "../../graph/route";
import { at, type Edge, edgesWithin, type Graph } from "../../graph/types";
import { WorkBudget } from "../../requirements/budget";
import { duPaths } from "../../requirements/data-flow";
import { routesOfEvaluation } from "../../requirements/mcdc";
import type { RequirementTarget } from "../../requirements/types";

const MAX_FAMILIES = 16;
const MAX_APPROACHES = 12;

/** A family of walks that the prover can run on symbols. */
export interface WalkFamily extends Route {
  /** For a position on the route, the other edges that a walk may take there, as often as it likes. */
  freeEdges: Map<number, Edge[]>;
  /** An operand that is evaluated after the last edge, and its truth. */
  ending?: { operand: Node; value: boolean };
}

export interface WalkFamilies {
  families: WalkFamily[];
  /** Whether every walk in question is on one of them. If not, they prove nothing. */
  isAll: boolean;
}

/** Any def-clear walk is a du-path with def-clear cycles at its nodes. */
function familiesOfFlow(
  graph: Graph,
  { variable, definition, uses }: RequirementTarget & { kind: "flow" },
): WalkFamilies {
  const isClear = ({ id }: Edge): boolean => !variable.kills.has(id);
  const components = componentsOf(graph, isClear);
  const cycling = graph.edges.filter(
    (edge) => isClear(edge) && components[edge.from] === components[edge.to],
  );
  const budget = new WorkBudget(MAX_FAMILIES);
  const families: WalkFamily[] = [];
  for (const { use, route } of duPaths(graph, { ...variable, uses }, definition, budget)) {
    if (!budget.item(0)) break;
    const arrival = route.edges.length - Number(use.edge !== undefined);
    const freeEdges = nodesOf(graph, route).flatMap((node, position): [number, Edge[]][] => {
      const within = cycling.filter(({ from }) => components[from] === components[node]);
      const isFree = position > 0 && position <= arrival - Number(use.once ?? false);
      return isFree && within.length > 0 ? [[position, within]] : [];
    });
    families.push({ ...route, freeEdges: new Map(freeEdges) });
  }
  return { families, isAll: !budget.isSpent };
}

/** The ways in which a call can meet the target. Each starts where the target does, and not at the entry. */
export function familiesOf(graph: Graph, target: RequirementTarget): WalkFamilies {
  if (target.kind === "tour") return { families: [{ ...target.route, freeEdges: new Map() }], isAll: true };
  if (target.kind === "flow") return familiesOfFlow(graph, target);
  const { routes, isAll } = routesOfEvaluation(graph, target);
  const [operand, value] = [target.decision.clauses.at(-1)?.untested, target.values.at(-1)];
  const ending = operand && value !== undefined ? { operand, value } : undefined;
  return { families: routes.map((route) => ({ ...route, freeEdges: new Map(), ending })), isAll };
}

/** Extends the family backwards to any walk at all that leads to its start. */
export function fromAnywhere(graph: Graph, family: WalkFamily): WalkFamily {
  const before = nodesBefore(graph, [family.start]);
  const within = graph.edges.filter(({ to }) => before.has(to));
  return { ...family, freeEdges: new Map([...family.freeEdges, [0, within]]) };
}

/** Extends the family backwards along each route from the entry, with any number of turns at each loop's header. */
export function fromEntry(graph: Graph, family: WalkFamily): WalkFamilies {
  const leading = nodesBefore(graph, [family.start], ({ back }) => !back);
  const turnsAt = (node: number): Edge[] | undefined => {
    const loop = graph.loops.find(({ header }) => header === node);
    return loop && edgesWithin(graph, loop);
  };
  const families: WalkFamily[] = [];
  const pending = [{ node: 0, edges: [] as number[] }];
  for (let top = pending.pop(); top; top = pending.pop()) {
    if (families.length === MAX_APPROACHES) return { families, isAll: false };
    const { node, edges } = top;
    if (node !== family.start) {
      const onward = at(graph.outgoing, node).filter(({ back, to }) => !back && leading.has(to));
      pending.push(...onward.map(({ id, to }) => ({ node: to, edges: [...edges, id] })).reverse());
      continue;
    }
    const freeEdges = new Map(
      [...family.freeEdges].map(([position, within]) => [edges.length + position, within]),
    );
    for (const [position, each] of nodesOf(graph, { start: 0, edges }).entries()) {
      const turns = turnsAt(each);
      if (turns) freeEdges.set(position, turns);
    }
    families.push({ ...family, start: 0, edges: [...edges, ...family.edges], freeEdges });
  }
  return { families, isAll: true };
}
