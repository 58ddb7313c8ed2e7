import { charged, exact, type Frame, itemsOf, Raised, spend } from "./frame";
import type { Typed } from "./scope";
import { type Arithmetic, type Comparison, SourceError, type Span } from "./syntax";
import { commonType, describeType, hasIdentity, INT, isNumeric, itemTypeOf, type Type } from "./types";
import { compareValues, type Value } from "./values";

function modulo(a: number, b: number): number {
  if (b === 0) throw new Raised("division by zero");
  const rest = a % b;
  return rest !== 0 && rest < 0 !== b < 0 ? rest + b : rest;
}

function power(base: number, exponent: number): number {
  if (exponent < 0) throw new Raised("a negative power is not a whole number");
  if (Math.abs(base) <= 1) return base ** exponent;
  // JavaScript's own ** may round.
  let result = 1;
  for (let left = exponent; left > 0; left--) result = exact(result * base);
  return result;
}

const ARITHMETIC: Record<Arithmetic, (a: number, b: number) => number> = {
  "+": (a, b) => a + b,
  "-": (a, b) => a - b,
  "*": (a, b) => a * b,
  "//": (a, b) => (modulo(a, b) === a % b ? 0 : -1) + (a - (a % b)) / b,
  "%": modulo,
  "**": power,
};

function isSequence({ kind }: Type): boolean {
  return kind === "list" || kind === "str";
}

function join(frame: Frame, a: Value, b: Value): Value {
  spend(frame, (a as Value[]).length + (b as Value[]).length);
  return typeof a === "string" ? a + b : (a as Value[]).concat(b);
}

function repeat(frame: Frame, sequence: Value, times: number): Value {
  const items = sequence as Value[];
  if (times <= 0 || items.length === 0) return items.slice(0, 0);
  spend(frame, items.length * times);
  if (typeof sequence === "string") return sequence.repeat(times);
  return Array.from({ length: items.length * times }, (_, at) => items[at % items.length] as Value);
}

export function arithmetic(operator: Arithmetic, left: Typed, right: Typed, span: Span): Typed {
  const [a, b] = [left.run, right.run];
  if (isNumeric(left.type) && isNumeric(right.type)) {
    const apply = ARITHMETIC[operator];
    return { type: INT, run: (frame) => exact(apply(a(frame) as number, b(frame) as number)) };
  }
  const type = commonType(left.type, right.type);
  if (operator === "+" && type && isSequence(type))
    return { type, run: (frame) => join(frame, a(frame), b(frame)) };
  if (operator === "*" && isSequence(left.type) && isNumeric(right.type))
    return { type: left.type, run: (frame) => repeat(frame, a(frame), b(frame) as number) };
  if (operator === "*" && isNumeric(left.type) && isSequence(right.type))
    return arithmetic(operator, right, left, span);
  const advice =
    operator === "*"
      ? " For several equal tokens, write 2 of x."
      : left.type.kind === "enum"
        ? " For its neighbours, use succ and pred."
        : "";
  throw new SourceError(
    `${operator} does not work on ${describeType(left.type)} and ${describeType(right.type)}.${advice}`,
    span,
  );
}

export function requireOrdered(type: Type, span: Span): void {
  if (hasIdentity(type)) throw new SourceError("Identities have no order: they are only equal or not.", span);
}

export function requireComparable(a: Type, b: Type, span: Span): Type {
  const type = commonType(a, b);
  if (!type) throw new SourceError(`This compares ${describeType(a)} with ${describeType(b)}.`, span);
  return type;
}

const ORDERS: Record<Exclude<Comparison, "in" | "not in">, (order: number) => boolean> = {
  "==": (order) => order === 0,
  "!=": (order) => order !== 0,
  "<": (order) => order < 0,
  "<=": (order) => order <= 0,
  ">": (order) => order > 0,
  ">=": (order) => order >= 0,
};

export function contains(frame: Frame, whole: Value, part: Value): boolean {
  charged(frame, whole);
  if (typeof whole === "string") return whole.includes(part as string);
  return (whole as Value[]).some((item) => compareValues(item, part) === 0);
}

export function comparison(
  operator: Comparison,
  left: Type,
  right: Type,
  span: Span,
): (frame: Frame, a: Value, b: Value) => boolean {
  if (operator === "in" || operator === "not in") {
    const item = itemTypeOf(right);
    if (!item) throw new SourceError(`${operator} needs a list, not ${describeType(right)}.`, span);
    requireComparable(left, item, span);
    const wanted = operator === "in";
    return (frame, a, b) => contains(frame, b, a) === wanted;
  }
  const type = requireComparable(left, right, span);
  if (operator !== "==" && operator !== "!=") requireOrdered(type, span);
  const holds = ORDERS[operator];
  return (frame, a, b) => holds(compareValues(charged(frame, a), b));
}

export function itemAt(frame: Frame, sequence: Value, index: number): Value {
  const item = itemsOf(frame, sequence).at(index);
  if (item === undefined) throw new Raised(`there is no item at index ${index}`);
  return item;
}

export function sliceOf(frame: Frame, sequence: Value, from?: number, to?: number, step = 1): Value {
  if (step === 0) throw new Raised("a slice's step is zero");
  const items = itemsOf(frame, sequence);
  const [first, last] = step > 0 ? [0, items.length] : [-1, items.length - 1];
  const clamp = (index: number): number =>
    Math.max(first, Math.min(last, index < 0 ? index + items.length : index));
  const start = from === undefined ? (step > 0 ? first : last) : clamp(from);
  const stop = to === undefined ? (step > 0 ? last : first) : clamp(to);
  const slice: Value[] = [];
  for (let at = start; step > 0 ? at < stop : at > stop; at += step) slice.push(items[at] as Value);
  spend(frame, slice.length);
  return typeof sequence === "string" ? slice.join("") : slice;
}
