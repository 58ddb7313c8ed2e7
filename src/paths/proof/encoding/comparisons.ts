import { fresh, havoc, type Script } from "./script";
import { and, apply, not, or, type Term } from "./terms";
import { mapPairs, truthOf, unknownEffect } from "./values";
import {
  asInt,
  asReal,
  isInteger,
  isNumber,
  isObject,
  isOpaque,
  of,
  RAISES,
  type Value,
  type Variant,
} from "./variants";

function compareNumbers(operator: string, left: Variant, right: Variant): Term {
  if (left.kind === "nan" || right.kind === "nan") return "false";
  const convert = isInteger(left) && isInteger(right) ? asInt : asReal;
  return apply(operator, convert(left), convert(right));
}

function rankOf(script: Script, { term }: Variant): Term {
  return apply("rank", String(script.epoch), term);
}

/** Reflexive and symmetric, but not transitive. */
function equalObjects(script: Script, left: Variant, right: Variant): Term {
  const alike = (a: Variant, b: Variant): Term => apply("alike", String(script.epoch), a.term, b.term);
  return and(
    apply("=", rankOf(script, left), rankOf(script, right)),
    or(apply("=", left.term, right.term), and(alike(left, right), alike(right, left))),
  );
}

function equal(script: Script, left: Variant, right: Variant): Term {
  if (isNumber(left) && isNumber(right)) return compareNumbers("=", left, right);
  if (isObject(left) && isObject(right)) return equalObjects(script, left, right);
  if (left.kind !== right.kind) return "false";
  return left.kind === "none" ? "true" : apply("=", left.term, right.term);
}

function less(script: Script, left: Variant, right: Variant): Term | undefined {
  if (isNumber(left) && isNumber(right)) return compareNumbers("<", left, right);
  if (left.kind === "str" && right.kind === "str")
    return apply("<", apply("place", left.term), apply("place", right.term));
  if (!isObject(left) || !isObject(right)) return undefined;
  const ranks = [rankOf(script, left), rankOf(script, right)];
  return and(apply("comparable", ...ranks), apply("<", ...ranks));
}

/** Whether two equal numbers or strings are one object is up to the interpreter. */
function identical(script: Script, left: Variant, right: Variant): Term {
  if (left.kind === "none" || right.kind === "none") return String(left.kind === right.kind);
  if (left.kind === "bool" && right.kind === "bool") return apply("=", left.term, right.term);
  const isUnsettled = [left, right].some(({ kind }) => kind === "opaque" || kind === "nan");
  return and(fresh(script, "Bool"), isUnsettled ? "true" : equal(script, left, right));
}

function contains(script: Script, container: Variant, member: Variant): Value {
  if (container.kind === "str" && member.kind === "str")
    return of("bool", apply("str.contains", container.term, member.term));
  // Looking into an iterator spends it.
  if (container.kind === "object" || isOpaque(container) || isOpaque(member)) havoc(script);
  return of("bool", fresh(script, "Bool"));
}

function compareVariants(script: Script, operator: string, left: Variant, right: Variant): Value {
  if (operator === "is") return of("bool", identical(script, left, right));
  if (operator === "in") return contains(script, right, left);
  if (isOpaque(left) || isOpaque(right)) return unknownEffect(script);
  if (script.holdsAnything && isObject(left) && isObject(right)) return unknownEffect(script);
  if (operator === "==") return of("bool", equal(script, left, right));
  if (operator === "!=") return of("bool", not(equal(script, left, right)));
  const strictly = operator.startsWith("<") ? less(script, left, right) : less(script, right, left);
  if (strictly === undefined) return RAISES;
  return of("bool", operator.endsWith("=") ? or(strictly, equal(script, left, right)) : strictly);
}

export function compare(script: Script, operator: string, left: Value, right: Value): Value {
  if (operator === "is not" || operator === "not in") {
    const positive = compare(script, operator === "is not" ? "is" : "in", left, right);
    return of("bool", not(truthOf(script, positive)));
  }
  return mapPairs(script, left, right, (first, second) => compareVariants(script, operator, first, second));
}

/** `member in (a, b)`. Identity counts as well as equality, so a NaN can be found. */
export function isAmong(script: Script, member: Value, items: Value[]): Term {
  const matches = (left: Variant, right: Variant): Value =>
    left.kind === "nan" && right.kind === "nan"
      ? of("bool", fresh(script, "Bool"))
      : compareVariants(script, "==", left, right);
  return or(...items.map((item) => truthOf(script, mapPairs(script, member, item, matches))));
}
