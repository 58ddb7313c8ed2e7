import { getOrInsert } from "../../base/collections";
import {
  CRITERION_WORDS,
  type Criterion,
  isLogic,
  type LogicCriterion,
  type PathCriterion,
} from "../criteria/names";
import { keyOfRoute, type Route } from "../graph/route";
import { at, type Graph, GraphTooLarge, nodeName } from "../graph/types";
import { lexicographic } from "../path";
import { WorkBudget } from "./budget";
import { allDefs, allDuPaths, allUses } from "./data-flow";
import {
  evaluationsOf,
  logicRequirements,
  MAX_EVALUATIONS,
  routesOfEvaluation,
  signalsOfDecision,
} from "./mcdc";
import { MAX_SYMBOLS } from "./patterns";
import { edgePairs, edgeRoutes, nodeRoutes, primePaths } from "./structure";
import { testPaths } from "./test-paths";
import {
  type Decision,
  type Requirement,
  type RequirementTarget,
  requirementFor,
  type Unnumbered,
  type Variable,
} from "./types";

/** Reads what some criteria need besides the graph. Where that cannot be had, a reader gives the reason. */
export interface Readers {
  variables(): Variable[] | string;
  decisions(): Decision[] | string;
}

export interface Listing {
  requirements: Requirement[];
  /** Why the list is not whole, if it is not. */
  caveat?: string;
}

type PartCriterion = Exclude<Criterion, PathCriterion>;

const ROUTES = { node: nodeRoutes, edge: edgeRoutes, "edge-pair": edgePairs, prime: primePaths };
const FLOWS = { "all-defs": allDefs, "all-uses": allUses, "all-du-paths": allDuPaths };
const WEAKER: Partial<Record<Criterion, Criterion>> = {
  prime: "edge-pair",
  "all-du-paths": "all-uses",
  "all-uses": "all-defs",
};

function toTours(graph: Graph, routes: Route[]): Unnumbered[] {
  const sideTrips = { banned: new Set<number>() };
  return routes.map((route) => {
    const key = `route ${keyOfRoute(graph, route)}`;
    return requirementFor(graph, { kind: "route" }, { kind: "tour", key, route, sideTrips });
  });
}

/** As one would list them by hand: by their nodes' names. */
function inOrderOfNames(graph: Graph): (a: Unnumbered, b: Unnumbered) => number {
  const { compare } = new Intl.Collator("en", { numeric: true });
  const named = graph.nodes
    .map(({ id }) => id)
    .sort((a, b) => compare(nodeName(graph, a), nodeName(graph, b)));
  const ranks = new Map(named.map((id, rank) => [id, rank]));
  const order = lexicographic((id) => ranks.get(id) ?? 0);
  return (a, b) => order(a.nodes, b.nodes);
}

function numbered(found: Unnumbered[], caveat?: string): Listing {
  return { requirements: found.map((each, index) => ({ ...each, id: index + 1 })), caveat };
}

function listClauses(graph: Graph, criterion: LogicCriterion, decisions: Decision[]): Listing {
  const tooLarge: number[] = [];
  const found = decisions.flatMap((decision) => {
    const evaluations = evaluationsOf(decision);
    if (!evaluations) tooLarge.push(decision.line);
    return evaluations ? logicRequirements(graph, criterion, decision, evaluations) : [];
  });
  const caveat = `The decision at line ${tooLarge.join(" and at line ")} is left out: it can be evaluated in more than ${MAX_EVALUATIONS} ways. Give a part of it a name of its own.`;
  return numbered(found, tooLarge.length > 0 ? caveat : undefined);
}

function tooMany(criterion: Criterion, listed: number): string {
  const weaker = WEAKER[criterion];
  const advice = weaker ? ` The criterion “${CRITERION_WORDS[weaker].name}” asks for far fewer.` : "";
  return `There are too many requirements to list, so these are only ${listed} of them.${advice}`;
}

export function listRequirements(graph: Graph, criterion: PartCriterion, readers: Readers): Listing {
  if (graph.edges.length > MAX_SYMBOLS)
    throw new GraphTooLarge(`its graph has more than ${MAX_SYMBOLS} edges`);
  if (isLogic(criterion)) {
    const decisions = readers.decisions();
    return typeof decisions === "string" ? numbered([], decisions) : listClauses(graph, criterion, decisions);
  }
  const budget = new WorkBudget();
  if (criterion === "all-defs" || criterion === "all-uses" || criterion === "all-du-paths") {
    const variables = readers.variables();
    if (typeof variables === "string") return numbered([], variables);
    const flows = budget.take(FLOWS[criterion](graph, variables, budget));
    return numbered(flows, budget.isSpent ? tooMany(criterion, flows.length) : undefined);
  }
  const tours = toTours(graph, budget.take(ROUTES[criterion](graph, budget))).sort(inOrderOfNames(graph));
  return numbered(tours, budget.isSpent ? tooMany(criterion, tours.length) : undefined);
}

/** Where the target lies, or one place where it does. */
export function exampleOf(graph: Graph, target: RequirementTarget): Route | undefined {
  return target.kind === "evaluation" ? routesOfEvaluation(graph, target).routes[0] : target.route;
}

/** A small set of paths that meets the requirements, each with the ids of those that it serves. */
export function coveringPaths(
  graph: Graph,
  requirements: Requirement[],
): { edges: number[]; tours: number[] }[] {
  const served = new Map<RequirementTarget, number[]>();
  const cost = (way: RequirementTarget[]): number => way.filter((target) => !served.has(target)).length;
  // Those with the least choice choose first, so that the others can share their targets.
  for (const { id, ways } of requirements.toSorted((a, b) => a.ways.length - b.ways.length)) {
    const cheapest = ways.reduce((a, b) => (cost(b) < cost(a) ? b : a), ways[0] ?? []);
    for (const target of cheapest) getOrInsert(served, target, () => []).push(id);
  }
  const aims = [...served].flatMap(([target, ids]) => {
    const route = exampleOf(graph, target);
    return route ? [{ route, ids }] : [];
  });
  const routes = aims.map(({ route }) => route);
  return testPaths(graph, routes).map(({ edges, tours }) => {
    const ids = new Set<number>();
    for (const index of tours) for (const id of at(aims, index).ids) ids.add(id);
    return { edges, tours: [...ids].sort((a, b) => a - b) };
  });
}

/** Every target of the requirements, once. */
export function targetsOf(requirements: Requirement[]): RequirementTarget[] {
  return [...new Set(requirements.flatMap(({ ways }) => ways.flat()))];
}

export function decisionsOf(requirements: Requirement[]): Decision[] {
  return [...new Set(requirements.flatMap(({ detail }) => (detail.kind === "logic" ? detail.decision : [])))];
}

/** A number for each signal that the requirements' clauses send. It is empty unless they are of a logic criterion. */
export function alphabetOf(requirements: Requirement[]): Map<string, number> {
  const signals = decisionsOf(requirements).flatMap(signalsOfDecision);
  return new Map(signals.map((signal, index) => [signal, index]));
}
