import { compareValues, type Value } from "./values";

/** A multiset. Its values are distinct and in order and its counts positive, so equal bags look the same. */
export interface Bag {
  readonly values: readonly Value[];
  readonly counts: readonly number[];
  readonly size: number;
}

/** The tokens of each place, in the net's order. */
export type Marking = readonly Bag[];

export const EMPTY_BAG: Bag = { values: [], counts: [], size: 0 };

/** The value of every plain token. */
const PLAIN = 0;

export function plainBag(size: number): Bag {
  return size === 0 ? EMPTY_BAG : { values: [PLAIN], counts: [size], size };
}

export function bagOf(entries: [value: Value, count: number][]): Bag {
  const values: Value[] = [];
  const counts: number[] = [];
  let size = 0;
  for (const [value, count] of entries.length > 1
    ? entries.toSorted(([a], [b]) => compareValues(a, b))
    : entries) {
    if (count === 0) continue;
    size += count;
    if (values.length > 0 && compareValues(values.at(-1) as Value, value) === 0)
      counts.push((counts.pop() as number) + count);
    else {
      values.push(value);
      counts.push(count);
    }
  }
  return { values, counts, size };
}

export function entriesOf({ values, counts }: Bag): [value: Value, count: number][] {
  return values.map((value, at) => [value, counts[at] as number]);
}

/** Its index in the bag's values, or -1. */
export function indexIn({ values }: Bag, value: Value): number {
  for (let low = 0, high = values.length - 1; low <= high; ) {
    const middle = (low + high) >> 1;
    const order = compareValues(values[middle] as Value, value);
    if (order === 0) return middle;
    if (order < 0) low = middle + 1;
    else high = middle - 1;
  }
  return -1;
}

export function countOf(bag: Bag, value: Value): number {
  const at = indexIn(bag, value);
  return at < 0 ? 0 : (bag.counts[at] as number);
}

export function isSameBag(a: Bag, b: Bag): boolean {
  return a === b || (compareValues(a.counts, b.counts) === 0 && compareValues(a.values, b.values) === 0);
}

export function includes(whole: Bag, part: Bag): boolean {
  return (
    whole.size >= part.size &&
    part.values.every((value, at) => countOf(whole, value) >= (part.counts[at] as number))
  );
}

/** `a` plus `b`, or with a `sign` of -1 what is left of `a` without `b`. */
export function combine(a: Bag, b: Bag, sign: 1 | -1): Bag {
  if (b.size === 0) return a;
  const values: Value[] = [];
  const counts: number[] = [];
  let size = 0;
  for (let i = 0, j = 0; i < a.values.length || j < b.values.length; ) {
    const left = a.values[i];
    const right = b.values[j];
    const order = left === undefined ? 1 : right === undefined ? -1 : compareValues(left, right);
    const count =
      (order <= 0 ? (a.counts[i++] as number) : 0) + (order >= 0 ? sign * (b.counts[j++] as number) : 0);
    if (count <= 0) continue;
    values.push((order <= 0 ? left : right) as Value);
    counts.push(count);
    size += count;
  }
  return { values, counts, size };
}
