import { fresh, need, type Script } from "./script";
import { apply, integer, ite, not, numeralOf, type Term } from "./terms";
import { arbitrary, choose, mapPairs, mapVariants, unknownEffect } from "./values";
import {
  asInt,
  asReal,
  BUILT_IN,
  isInteger,
  isNumber,
  isObject,
  isOpaque,
  of,
  RAISES,
  type Value,
  type Variant,
} from "./variants";

const MAX_EXPONENT = 6n;
const MAX_SHIFT = 256n;
const LARGEST_EXACT_FLOAT = 2n ** 53n;

const negative = (term: Term): Term => apply("-", term);

/** Python rounds towards minus infinity. SMT-LIB does so only for a positive divisor. */
function divide(operator: string, left: Term, right: Term): Term {
  const operation = operator === "//" ? "div" : "mod";
  const plain = apply(operation, left, right);
  if (numeralOf(right)) return plain;
  const mirrored = apply(operation, negative(left), negative(right));
  return ite(apply(">", right, "0"), plain, operator === "//" ? mirrored : negative(mirrored));
}

function power(base: Term, exponent: Term): Term | undefined {
  const times = numeralOf(exponent);
  if (!times || times > MAX_EXPONENT) return undefined;
  return times === 1n ? base : apply("*", ...Array<Term>(Number(times)).fill(base));
}

/** Shifts and masks by a constant are arithmetic. */
function bitwise(operator: string, left: Term, right: Term): Term | undefined {
  const constant = numeralOf(right);
  if (constant === undefined) return undefined;
  if (operator === "&" && (constant & (constant + 1n)) === 0n)
    return apply("mod", left, integer(constant + 1n));
  if ((operator !== "<<" && operator !== ">>") || constant > MAX_SHIFT) return undefined;
  return apply(operator === "<<" ? "*" : "div", left, integer(2n ** constant));
}

function onIntegers(script: Script, operator: string, left: Term, right: Term): Value {
  if (["+", "-", "*"].includes(operator)) return of("int", apply(operator, left, right));
  if (operator === "//" || operator === "%") return of("int", divide(operator, left, right));
  if (operator !== "**") return of("int", bitwise(operator, left, right) ?? fresh(script, "Int"));
  const [base, exponent] = [numeralOf(left), numeralOf(right)];
  if (base !== undefined && exponent !== undefined && exponent <= MAX_SHIFT && left.length < 20)
    return of("int", integer(base ** exponent));
  const exact = power(left, right);
  return exact ? of("int", exact) : arbitrary(script, ["int", "real"]);
}

function asIfReal(operator: string, left: Variant, right: Variant): Term | undefined {
  const [first, second] = [asReal(left), asReal(right)];
  if (["+", "-", "*", "/"].includes(operator)) return apply(operator, first, second);
  if (operator === "**") return power(first, right.term);
  const floor = apply("to_real", apply("to_int", apply("/", first, second)));
  if (operator === "//") return floor;
  return operator === "%" ? apply("-", first, apply("*", second, floor)) : undefined;
}

/** Rounding is not modelled, so a result may be any float. Only whether a remainder is zero is exact. */
function onFloats(script: Script, operator: string, left: Variant, right: Variant): Value {
  const hasNan = left.kind === "nan" || right.kind === "nan";
  const estimate = script.unsound && !hasNan ? asIfReal(operator, left, right) : undefined;
  if (estimate) return of("real", estimate);
  if (operator === "**") return arbitrary(script, BUILT_IN);
  const modulus = operator === "%" ? numeralOf(right.term) : undefined;
  if (!modulus || modulus > LARGEST_EXACT_FLOAT) return arbitrary(script, ["real", "nan"]);
  if (hasNan) return of("nan");
  const whole = apply("to_int", left.term);
  const isMultiple = apply(
    "and",
    apply("is_int", left.term),
    apply("=", apply("mod", whole, right.term), "0"),
  );
  const rest = fresh(script, "Real");
  const nonZero = choose(script, apply("=", rest, "0.0"), of("nan"), of("real", rest));
  return choose(script, isMultiple, of("real", "0.0"), nonZero);
}

function onNumbers(script: Script, operator: string, left: Variant, right: Variant): Value {
  if (["/", "//", "%"].includes(operator) && right.kind !== "nan" && !numeralOf(right.term))
    need(script, not(isInteger(right) ? apply("=", asInt(right), "0") : apply("=", right.term, "0.0")));
  return isInteger(left) && isInteger(right) && operator !== "/"
    ? onIntegers(script, operator, asInt(left), asInt(right))
    : onFloats(script, operator, left, right);
}

function onVariants(script: Script, operator: string, left: Variant, right: Variant): Value {
  if (isOpaque(left) || isOpaque(right)) return unknownEffect(script);
  if (isNumber(left) && isNumber(right)) return onNumbers(script, operator, left, right);
  if (operator === "+" && left.kind === "str" && right.kind === "str")
    return of("str", apply("str.++", left.term, right.term));
  if (script.unsound && left.when !== "true") return RAISES;
  if (operator === "%" && left.kind === "str") return arbitrary(script, ["str"]);
  if (operator === "%" && isObject(left) && isNumber(right)) return arbitrary(script, ["object"]);
  if (isObject(left) || isObject(right)) return arbitrary(script, BUILT_IN);
  const repeats =
    operator === "*" && [left, right].some(isInteger) && [left.kind, right.kind].includes("str");
  return repeats ? arbitrary(script, ["str"]) : RAISES;
}

export function calculate(script: Script, operator: string, left: Value, right: Value): Value {
  return mapPairs(script, left, right, (first, second) => onVariants(script, operator, first, second));
}

/** `+`, `-`, `~`, or `abs`. */
export function calculateUnary(script: Script, operator: string, operand: Value): Value {
  return mapVariants(script, operand, (variant) => {
    if (isOpaque(variant) || isObject(variant)) return unknownEffect(script);
    if (!isNumber(variant) || (operator === "~" && !isInteger(variant))) return RAISES;
    if (variant.kind === "nan") return of("nan");
    const kind = isInteger(variant) ? "int" : "real";
    const term = asInt(variant);
    // An IntFlag inverts only its own bits.
    if (operator === "~" && !script.unsound && variant.kind === "int" && numeralOf(term) === undefined)
      return arbitrary(script, ["int"]);
    if (operator === "~") return of(kind, apply("-", negative(term), "1"));
    if (operator === "abs") return of(kind, apply("abs", term));
    return of(kind, operator === "-" ? negative(term) : term);
  });
}
