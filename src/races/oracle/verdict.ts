import type { Step } from "../../nets/net";

/** `crashed` is a test or an adapter that raised, or that stopped before its end. */
export type StructuralFault = "missing" | "doubled" | "invented" | "relaxed" | "weakened" | "crashed";

export type Layer = "outcome" | "invariant" | "liveness";

/** One firing of the order that explains a trace. It falls just before the entry at that index. */
export interface Fired {
  step: Step;
  before: number;
  /** The call that it belongs to. */
  call?: number;
}

export interface Pass {
  kind: "pass";
  firings: Fired[];
  /** From this entry on the run was not judged, since the net does not say what a call does there. */
  unspecified?: number;
  /** What it came to there, such as "a call of put for which no transition is enabled". */
  obstacle?: string;
}

/** The test's fault, and never the API's. */
export interface ConcretizationError {
  kind: "concretizationError";
  fault: StructuralFault;
  /** A sentence for the user, or for an LLM that is to mend the test. */
  message: string;
}

/** What a check of a test's structure has found, if anything. */
export type Finding = [StructuralFault, string] | undefined;

export function refusal(fault: StructuralFault, message: string): ConcretizationError {
  return { kind: "concretizationError", fault, message };
}

/** The API's fault, or the net's. */
export interface SemanticFailure {
  kind: "semanticFailure";
  layer: Layer;
  message: string;
  /** The index of the first entry that no firing order explains. */
  entryIndex: number;
  /** The call at fault, if one is. */
  call?: number;
  /** The call's operation, or the observer's. */
  operation?: string;
  seen?: string;
  /** The call did end as the net allows, but only when its timeout expired. */
  isWokenByTimeout?: true;
  allowed: string[];
  /** An order that explains all before that entry. */
  firings: Fired[];
}

export type Verdict = Pass | ConcretizationError | SemanticFailure;
