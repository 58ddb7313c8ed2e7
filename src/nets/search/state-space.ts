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

export interface Graph {
  /** `reachedBy` is the last edge of a shortest run to it. The first state is the initial one. */
  states: { marking: string; dead: boolean; reachedBy?: number }[];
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
  graph?: Graph;
}

export function runTo({ states, edges }: Graph, state: number): Step[] {
  const run: Step[] = [];
  const into = (at: number) => edges[states[at]?.reachedBy ?? -1];
  for (let edge = into(state); edge; edge = into(edge.from)) run.push(edge.step);
  return run.reverse();
}
