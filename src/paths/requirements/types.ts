import type { Node } from "web-tree-sitter";
import { nodesOf, type Route } from "../graph/route";
import type { Graph, Signal } from "../graph/types";
import type { LogicAim } from "./logic";

export interface Definition {
  node: number;
  /** The ways out of the node on which the variable holds this value. */
  edges: number[];
  /** None in a bare graph. */
  line?: number;
}

export interface Use {
  node: number;
  /** A decision uses a variable on each of its edges. */
  edge?: number;
  /** A `for` reads its iterable when it begins, and not again after a turn. */
  once?: boolean;
  line?: number;
}

export interface Variable {
  name: string;
  definitions: Definition[];
  uses: Use[];
  /** The edges on which it gets a new value, or is deleted. */
  kills: Set<number>;
}

/** An operand of `and` or `or` that holds neither, or the whole of a simple test. */
export interface Clause {
  text: string;
  whenTrue: Signal;
  whenFalse: Signal;
  /** For the last operand of a value, as in `return a and b`: no edge depends on its truth. */
  untested?: Node;
}

export type Formula =
  | { kind: "clause"; index: number }
  | { kind: "constant"; value: boolean }
  | { kind: "not"; operand: Formula }
  | { kind: "and" | "or"; left: Formula; right: Formula };

export interface Decision {
  /** The signal of its first clause, which no other decision has. */
  key: string;
  line: number;
  text: string;
  clauses: Clause[];
  formula: Formula;
}

/** One way in which Python can evaluate a decision. A clause that it skips has no value. */
export interface Evaluation {
  kind: "evaluation";
  key: string;
  decision: Decision;
  values: (boolean | undefined)[];
  outcome: boolean;
}

/** Something that one call can do. Tests, the solver and the prover all aim at these. */
export type RequirementTarget =
  /** With `sideTrips`, it may also be toured by leaving it and coming back, on edges that are not `banned`. */
  | { kind: "tour"; key: string; route: Route; sideTrips?: { banned: Set<number> } }
  | { kind: "flow"; key: string; route: Route; variable: Variable; definition: Definition; uses: Use[] }
  | Evaluation;

export type RequirementDetail =
  | { kind: "path" | "route" }
  /** Without a use, any will do. */
  | { kind: "flow"; variable: string; definition: Definition; use?: Use }
  | { kind: "logic"; decision: Decision; aim: LogicAim<Evaluation> };

export interface Requirement {
  /** Its number in the list, from 1. */
  id: number;
  /** The same for the same source. Exercises store it, so its form must not change. */
  key: string;
  detail: RequirementDetail;
  /** Where it lies in the graph. If several routes meet it, this is a shortest. */
  nodes: number[];
  edges: number[];
  /** It is met when all the targets of any one way are. A whole path has none: it is followed. */
  ways: RequirementTarget[][];
}

export type Unnumbered = Omit<Requirement, "id">;

export type RouteTarget = Exclude<RequirementTarget, Evaluation>;

/** A requirement that one target meets, and that lies where the target does. */
export function requirementFor(graph: Graph, detail: RequirementDetail, target: RouteTarget): Unnumbered {
  const { key, route } = target;
  return { key, detail, nodes: nodesOf(graph, route), edges: route.edges, ways: [[target]] };
}
