import type { Problem, Step } from "../net";

export interface Progress {
  states: number;
  /** Pairs of a marking and an enabled binding. */
  edges: number;
  /** Markings in which nothing is enabled. */
  dead: number;
}

/** After `prefix`, `loop` can be repeated for ever, and each turn leaves more tokens in `places`. */
export interface UnboundedWitness {
  prefix: Step[];
  loop: Step[];
  places: string[];
}

/** In breadth-first order from the initial state, so the first edge into a state ends a shortest run to it. */
export interface ReachabilityGraph {
  states: { marking: string; dead: boolean }[];
  edges: { from: number; to: number; step: Step }[];
}

/** What a search has found. Unless it is `complete`, it speaks only of the states that were seen. */
export interface StateSpace extends Progress {
  complete: boolean;
  /** Why it ended early. */
  stopped?: "states" | "memory" | "unbounded" | "error";
  /** A limit of the language was passed, in the marking that `run` leads to. */
  error?: { message: string; problem?: Problem; run: Step[] };
  /** The nearest, each with a shortest run. */
  deadlocks: { run: Step[]; marking: string }[];
  deadTransitions: string[];
  bounds: { place: string; max: number }[];
  unbounded?: UnboundedWitness;
  /** A broken one has a shortest run to a marking that breaks it. */
  invariants: { index: number; status: "holds" | "broken" | "unknown"; run?: Step[] }[];
  /** If it is complete and small. */
  graph?: ReachabilityGraph;
}

export function runTo(graph: ReachabilityGraph, state: number): Step[] {
  const edge = state > 0 && graph.edges.find(({ to }) => to === state);
  return edge ? [...runTo(graph, edge.from), edge.step] : [];
}
