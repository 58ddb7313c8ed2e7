import type { Bag, Marking } from "./language/bag";
import { type Evaluator, type Frame, LimitExceeded } from "./language/frame";
import type { Match } from "./language/patterns";
import type { Type } from "./language/types";
import type { Value } from "./language/values";
import { type ArcKind, describeProblem, type Net, NetError, type Problem } from "./net";

/** Part of one field of one element. */
export type FieldSpan = Omit<Problem, "message">;

export interface CheckedPlace {
  name: string;
  index: number;
  /** None if its tokens are plain. */
  type?: Type;
  /** Infinity if it has none. */
  capacity: number;
}

export interface Variable {
  name: string;
  slot: number;
  type: Type;
}

/** A frame in which bindings are sought. */
export interface BindingFrame extends Frame {
  /** For each arc but inhibitors: what it takes, reads, clears or adds under the binding so far. */
  moved: Bag[];
  /** The literals that variables must have, if any are given. */
  wanted?: Map<string, string>;
}

/** One condition on a binding. A transition is enabled when all of its constraints accept, in order. */
export interface Constraint {
  kind: "tokens" | "variable" | "guard" | "inhibitor" | "effect" | "capacity";
  site: FieldSpan;
  /** The values to try in turn, if it chooses a token or a value. */
  candidates?: (frame: BindingFrame) => readonly Value[];
  accepts: (frame: BindingFrame, candidate: Value) => boolean;
  /** The variables that it gives a value. */
  binds: Variable[];
  /** The variables that it reads. */
  uses: Variable[];
  /** Says why it has just refused, as a sentence with no full stop. */
  lack: (frame: BindingFrame) => string;
}

/** The tokens that a term of an inhibitor or a reset arc is about. Without `matches`, all of them. */
export type Filter = { count: Evaluator<number>; matches?: Match };

export interface CheckedArc {
  kind: ArcKind;
  place: CheckedPlace;
  filters: Filter[];
}

export interface CheckedTransition {
  name: string;
  arcs: CheckedArc[];
  /** All that its bindings and their effects depend on: its arcs' places, and those that `fresh` looks through. */
  places: CheckedPlace[];
  variables: Variable[];
  constraints: Constraint[];
}

/** A net that can be run. It holds closures: send a worker its `source` instead. */
export interface CheckedNet {
  source: Net;
  places: CheckedPlace[];
  transitions: CheckedTransition[];
  placeNamed: Map<string, CheckedPlace>;
  transitionNamed: Map<string, CheckedTransition>;
  /** One with a problem is left undefined. */
  invariants: ({ site: FieldSpan; holds: Evaluator<boolean> } | undefined)[];
  initial: Marking;
}

/** Turns an exceeded limit into a `NetError` that says where. Any other error is given back as it is. */
export function located(error: unknown, site: FieldSpan): unknown {
  if (!(error instanceof LimitExceeded)) return error;
  const problem = { ...site, message: error.message };
  return new NetError(describeProblem(problem), problem);
}
