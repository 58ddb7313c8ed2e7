import { SourceError, type Span } from "./syntax";
import type { Value } from "./values";

export type Type =
  | { kind: "int"; range?: { start: number; stop: number } }
  | { kind: "bool" | "str" }
  | { kind: "enum"; name: string; members: string[] }
  | { kind: "identity"; name: string }
  | { kind: "tuple"; items: Type[] }
  | { kind: "list"; item: Type }
  /** That of the items of `[]`. */
  | { kind: "unknown" };

export const INT: Type = { kind: "int" };
export const BOOL: Type = { kind: "bool" };
export const STR: Type = { kind: "str" };
export const UNKNOWN: Type = { kind: "unknown" };

/** Declarations that each double the last would otherwise make a type too large to walk. */
const MAX_PARTS = 200;

function partsOf(type: Type): number {
  if (type.kind === "list") return 1 + partsOf(type.item);
  return type.kind === "tuple" ? type.items.reduce((sum, item) => sum + partsOf(item), 1) : 1;
}

export function requireSmallType(type: Type, span: Span): Type {
  if (partsOf(type) > MAX_PARTS) throw new SourceError(`This type has more than ${MAX_PARTS} parts.`, span);
  return type;
}

export function listOf(item: Type): Type {
  return { kind: "list", item };
}

export function isNumeric({ kind }: Type): boolean {
  return kind === "int" || kind === "bool";
}

export function describeType(type: Type): string {
  switch (type.kind) {
    case "int":
      return type.range
        ? `range(${type.range.start ? `${type.range.start}, ` : ""}${type.range.stop})`
        : "int";
    case "enum":
    case "identity":
      return type.name;
    case "tuple":
      return `tuple[${type.items.map(describeType).join(", ")}]`;
    case "list":
      return type.item.kind === "unknown" ? "list" : `list[${describeType(type.item)}]`;
    default:
      return type.kind;
  }
}

/** The type that holds the values of both, if there is one. */
export function commonType(a: Type, b: Type): Type | undefined {
  if (a === b || b.kind === "unknown") return a;
  if (a.kind === "unknown") return b;
  if (isNumeric(a) && isNumeric(b)) return INT;
  if (a.kind === "list" && b.kind === "list") {
    const item = commonType(a.item, b.item);
    return item && listOf(item);
  }
  if (a.kind !== "tuple" || b.kind !== "tuple" || a.items.length !== b.items.length) return undefined;
  const items = a.items.map((item, at) => commonType(item, b.items[at] as Type));
  return items.every((item) => item !== undefined) ? { kind: "tuple", items } : undefined;
}

/** Whether a value of type `given` may stand for a `wanted`. Ranges are checked later, by `isWithin`. */
export function isAssignable(given: Type, wanted: Type): boolean {
  if (given.kind === "list" && wanted.kind === "list") return isAssignable(given.item, wanted.item);
  if (given.kind === "tuple" && wanted.kind === "tuple")
    return (
      given.items.length === wanted.items.length &&
      given.items.every((item, at) => isAssignable(item, wanted.items[at] as Type))
    );
  return given === wanted || given.kind === "unknown" || (wanted.kind === "int" && isNumeric(given));
}

export function isWithin(value: Value, type: Type): boolean {
  if (type.kind === "int")
    return !type.range || ((value as number) >= type.range.start && (value as number) < type.range.stop);
  if (type.kind === "list") return (value as Value[]).every((item) => isWithin(item, type.item));
  return (
    type.kind !== "tuple" || type.items.every((item, at) => isWithin((value as Value[])[at] as Value, item))
  );
}

/** Of any kind, unless one is `wanted`. */
export function hasIdentity(type: Type, wanted?: Type): boolean {
  if (type.kind === "list") return hasIdentity(type.item, wanted);
  if (type.kind === "tuple") return type.items.some((item) => hasIdentity(item, wanted));
  return type.kind === "identity" && type === (wanted ?? type);
}

/** What a loop over it yields. */
export function itemTypeOf(type: Type): Type | undefined {
  if (type.kind === "list") return type.item;
  if (type.kind !== "tuple") return type.kind === "str" ? STR : undefined;
  return type.items.reduce<Type | undefined>((all, item) => all && commonType(all, item), UNKNOWN);
}

/** Infinity if there is no end to them. */
export function countValues(type: Type): number {
  if (type.kind === "int" && type.range) return type.range.stop - type.range.start;
  if (type.kind === "enum") return type.members.length;
  if (type.kind === "tuple") return type.items.reduce((product, item) => product * countValues(item), 1);
  return type.kind === "bool" ? 2 : Infinity;
}

/** All the values of a finite type, in order. */
export function valuesOf(type: Type): Value[] {
  if (type.kind === "tuple")
    return type.items
      .map(valuesOf)
      .reduce<Value[][]>((rows, column) => rows.flatMap((row) => column.map((last) => [...row, last])), [[]]);
  const start = type.kind === "int" ? (type.range?.start ?? 0) : 0;
  return Array.from({ length: countValues(type) }, (_, at) => start + at);
}

/** As a literal that reads back as the same value. */
export function formatValue(value: Value, type: Type): string {
  const parts = value as readonly Value[];
  switch (type.kind) {
    case "bool":
      return value ? "True" : "False";
    case "enum":
      return type.members[value as number] ?? "";
    case "identity":
      return `${type.name}(${value})`;
    case "list":
      return `[${parts.map((part) => formatValue(part, type.item)).join(", ")}]`;
    case "tuple": {
      const texts = type.items.map((item, at) => formatValue(parts[at] as Value, item));
      return `(${texts.join(", ")}${texts.length === 1 ? "," : ""})`;
    }
    default:
      return JSON.stringify(value);
  }
}
