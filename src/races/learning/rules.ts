import type { Arc, Declaration, Place } from "../../nets/net";
import type { LearnedEdge, LearnedOperation } from "../../runtime/learn-protocol";
import { BLOCKED } from "../oracle/trace";

export type Plain = number | boolean | string | number[];

/** Some edges of one operation, as the parts of a transition that concern the object's state. */
export interface Rule {
  /** One of the edges. They all block, or raise the same, or return, and all or none take a resource. */
  example: LearnedEdge;
  /** What a call returns, as a word or a variable of the net. */
  result?: string;
  /** They bind the arguments too. */
  clauses: string[];
  guards: string[];
  arcs: Arc[];
}

/** One way to write a state machine as places and rules. */
export interface StateWriter {
  places: Place[];
  /** Those that the rules have needed so far. */
  declarations: Declaration[];
  start: Pick<Rule, "clauses" | "guards" | "arcs">;
  rulesOf(operation: LearnedOperation): Rule[];
  /** Lines that say what each state is, where the places do not. */
  legend: string[];
}

export function literalOf(value: Plain): string {
  if (typeof value === "boolean") return value ? "True" : "False";
  return Array.isArray(value) ? `[${value.join(", ")}]` : JSON.stringify(value);
}

export function tupleOf(parts: string[]): string {
  return parts.length === 1 ? `${parts[0]}` : `(${parts.join(", ")})`;
}

/** The value of the net that a trace would print so. */
export function plainOf(outcome: string): Plain {
  if (outcome === "True" || outcome === "False") return outcome === "True";
  if (/^(0|-?[1-9]\d{0,14})$/.test(outcome)) return Number(outcome);
  return /^\[(-?\d{1,9}(, -?\d{1,9})*)?\]$/.test(outcome) ? JSON.parse(outcome) : outcome;
}

/** Edges with the same key can share a transition. */
export function kindOfEdge({ outcome, isRaised, tag }: LearnedEdge): string {
  return outcome === BLOCKED ? BLOCKED : `${isRaised ? outcome : ""} ${tag === null}`;
}

/** A `with` clause for each parameter, over the values that it was given. */
export function domainsOf(parameters: string[], edges: Pick<LearnedEdge, "args">[]): string[] {
  return parameters.map(
    (name, at) =>
      `${name} in [${[...new Set(edges.map(({ args }) => literalOf(args[at] as Plain)))].join(", ")}]`,
  );
}

/** A result that is one word can stand in the `api` line itself. */
export function constantResult(outcome: string): Pick<Rule, "result" | "clauses"> {
  return /^(-?\d+|True|False|None|ok)$/.test(outcome)
    ? { result: outcome, clauses: [] }
    : { result: "result", clauses: [`result = ${literalOf(outcome)}`] };
}
