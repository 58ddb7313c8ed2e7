import { apply, ite, type Term } from "./terms";

/**
 * - `int` may be a bool too, while `bool` is known to be one.
 * - `real` is a float other than NaN. An infinity passes for a huge fraction.
 * - `sequence` is a list or a tuple, and `object` any other built-in. Their terms are identities.
 * - `opaque` is anything at all: whatever is done with it may run any code and give any answer.
 */
export type Kind = "none" | "bool" | "int" | "real" | "nan" | "str" | "sequence" | "object" | "opaque";

export interface Variant {
  kind: Kind;
  when: Term;
  term: Term;
}

/** A Python value, as variants that exclude each other. None holds if computing it raised. */
export type Value = Variant[];

export const RAISES: Value = [];

/** What an unannotated parameter is taken to be. */
export const BUILT_IN: Kind[] = ["int", "real", "nan", "str", "none", "object"];

export function of(kind: Kind, term: Term = ""): Value {
  return [{ kind, when: "true", term }];
}

export function isInteger({ kind }: Variant): boolean {
  return kind === "int" || kind === "bool";
}

export function isNumber(variant: Variant): boolean {
  return isInteger(variant) || variant.kind === "real" || variant.kind === "nan";
}

export function isObject({ kind }: Variant): boolean {
  return kind === "sequence" || kind === "object";
}

export function isOpaque({ kind }: Variant): boolean {
  return kind === "opaque";
}

export function asInt({ kind, term }: Variant): Term {
  return kind === "bool" ? ite(term, "1", "0") : term;
}

export function asReal(variant: Variant): Term {
  return variant.kind === "real" ? variant.term : apply("to_real", asInt(variant));
}
