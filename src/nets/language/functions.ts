import { bagOf, indexIn } from "./bag";
import { charged, exact, type Frame, itemsOf, Raised, spend } from "./frame";
import { requireOrdered } from "./operators";
import type { Span } from "./syntax";
import { BOOL, commonType, INT, isNumeric, itemTypeOf, listOf, STR, type Type } from "./types";
import { compareValues, isTrue, type Value } from "./values";

/** How a function works on arguments of certain types. */
export interface Overload {
  type: Type;
  apply: (frame: Frame, ...args: never[]) => Value;
}

export interface Builtin {
  /** Ends the sentence "len takes ...". */
  takes: string;
  resolve: (types: Type[], span: Span) => Overload | false | undefined;
}

function ofOne(takes: string, resolve: (type: Type) => Overload | false): Builtin {
  return { takes, resolve: ([type, ...more]) => type && more.length === 0 && resolve(type) };
}

function ofItems(
  typeFor: (item: Type, span: Span) => Type | false,
  apply: (items: readonly Value[]) => Value,
  takes = "one list",
): Builtin {
  return {
    takes,
    resolve([list, ...more], span) {
      const item = list && more.length === 0 && itemTypeOf(list);
      const type = item && typeFor(item, span);
      return type && { type, apply: (frame, value: Value) => apply(itemsOf(frame, charged(frame, value))) };
    },
  };
}

function ordered(type: Type, span: Span): Type {
  requireOrdered(type, span);
  return type;
}

function extreme(name: string, sign: 1 | -1): Builtin {
  const ofList = ofItems(ordered, (items) => {
    if (items.length === 0) throw new Raised(`${name} of an empty list`);
    return items.reduce((best, item) => (sign * compareValues(item, best) > 0 ? item : best));
  });
  return {
    takes: "one list, or several values of one type",
    resolve(types, span) {
      if (types.length < 2) return ofList.resolve(types, span);
      const found = ofList.resolve([{ kind: "tuple", items: types }], span);
      return found && { type: found.type, apply: (frame, ...args) => found.apply(frame, args as never) };
    },
  };
}

function neighbour(step: 1 | -1): Builtin {
  return ofOne(
    "a member of an enumeration",
    (type) =>
      type.kind === "enum" && {
        type,
        apply: (_, at: number) => (at + step + type.members.length) % type.members.length,
      },
  );
}

function range(frame: Frame, first: number, second?: number, step = 1): Value {
  if (step === 0) throw new Raised("a range's step is zero");
  const [start, stop] = second === undefined ? [0, first] : [first, second];
  const length = Math.max(0, Math.ceil(exact(stop - start) / step));
  spend(frame, length);
  return Array.from({ length }, (_, at) => start + at * step);
}

function without(frame: Frame, list: Value[], removed: Value[]): Value {
  const bag = bagOf(charged(frame, removed).map((value) => [value, 1]));
  const left = [...bag.counts];
  return charged(frame, list).filter((value) => {
    const at = indexIn(bag, value);
    return at < 0 || (left[at] as number)-- <= 0;
  });
}

function distinct(items: readonly Value[]): Value {
  return [...new Map(items.map((item) => [JSON.stringify(item), item])).values()];
}

/** `any` and `all` stop early, so `compileQuantifier` has those. */
export const FUNCTIONS = new Map<string, Builtin>(
  Object.entries({
    abs: ofOne(
      "one number",
      (type) => isNumeric(type) && { type: INT, apply: (_, n: number) => Math.abs(n) },
    ),
    bool: ofOne(
      "one number, string or list",
      ({ kind }) =>
        kind !== "enum" &&
        kind !== "identity" && { type: BOOL, apply: (_, value: Value) => Number(isTrue(value)) },
    ),
    distinct: ofItems(listOf, distinct),
    enumerate: ofItems(
      (item) => listOf({ kind: "tuple", items: [INT, item] }),
      (items) => items.map((item, at) => [at, item]),
    ),
    int: ofOne(
      "one number, truth value or member of an enumeration",
      (type) => (isNumeric(type) || type.kind === "enum") && { type: INT, apply: (_, n: number) => n },
    ),
    len: ofOne(
      "one list, tuple or string (a plain place's name is its count already)",
      ({ kind }) =>
        ["list", "tuple", "str"].includes(kind) && {
          type: INT,
          apply: (frame, value: Value) => itemsOf(frame, value).length,
        },
    ),
    list: ofItems(listOf, (items) => items),
    max: extreme("max", 1),
    min: extreme("min", -1),
    pred: neighbour(-1),
    range: {
      takes: "one to three numbers",
      resolve: (types) =>
        types.length >= 1 &&
        types.length <= 3 &&
        types.every(isNumeric) && { type: listOf(INT), apply: range },
    },
    reversed: ofItems(listOf, (items) => items.toReversed()),
    sorted: ofItems(
      (item, span) => listOf(ordered(item, span)),
      (items) => items.toSorted(compareValues),
    ),
    str: ofOne(
      "one number or string",
      ({ kind }) =>
        (kind === "int" || kind === "str") && { type: STR, apply: (_, value: Value) => String(value) },
    ),
    succ: neighbour(1),
    sum: ofItems(
      (item) => (isNumeric(item) || item.kind === "unknown") && INT,
      (items) => (items as number[]).reduce((sum, item) => exact(sum + item), 0),
      "one list of numbers",
    ),
    without: {
      takes: "two lists of one type",
      resolve([a, b, ...more]) {
        const type = a && b && more.length === 0 && commonType(a, b);
        return type && type.kind === "list" && { type, apply: without };
      },
    },
  } satisfies Record<string, Builtin>),
);

function ofListAndItem(apply: (isEqual: boolean[]) => number): Builtin {
  return {
    takes: "a list before the dot, and one of its items",
    resolve: ([list, item, ...more]) =>
      list?.kind === "list" &&
      item &&
      more.length === 0 &&
      commonType(list.item, item) && {
        type: INT,
        apply: (frame, items: Value[], wanted: Value) =>
          apply(charged(frame, items).map((each) => compareValues(each, wanted) === 0)),
      },
  };
}

function ofTwoStrings(holds: (text: string, part: string) => boolean): Builtin {
  return {
    takes: "a string before the dot, and another",
    resolve: (types) =>
      types.length === 2 &&
      types.every((type) => type === STR) && {
        type: BOOL,
        apply: (frame, text: string, part: string) => Number(holds(text, charged(frame, part))),
      },
  };
}

/** The receiver is the first argument. */
export const METHODS = new Map<string, Builtin>(
  Object.entries({
    count: ofListAndItem((isEqual) => isEqual.filter(Boolean).length),
    index: ofListAndItem((isEqual) => {
      if (!isEqual.includes(true)) throw new Raised("the item is not in the list");
      return isEqual.indexOf(true);
    }),
    startswith: ofTwoStrings((text, part) => text.startsWith(part)),
    endswith: ofTwoStrings((text, part) => text.endsWith(part)),
  }),
);
