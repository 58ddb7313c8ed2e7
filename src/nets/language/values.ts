/** Types say how to read one: booleans, members of enumerations and identities are numbers, and tuples are arrays. */
export type Value = number | string | readonly Value[];

function compareStrings(a: string, b: string): number {
  let at = 0;
  while (at < a.length && a[at] === b[at]) at++;
  // Python orders by code point, and JavaScript by UTF-16 unit.
  return (a.codePointAt(at) ?? -1) - (b.codePointAt(at) ?? -1);
}

/** Python's order, on two values of one type. */
export function compareValues(a: Value, b: Value): number {
  if (a === b) return 0;
  if (typeof a === "number") return a - (b as number);
  if (typeof a === "string") return compareStrings(a, b as string);
  const other = b as readonly Value[];
  for (let at = 0; at < a.length && at < other.length; at++) {
    const order = compareValues(a[at] as Value, other[at] as Value);
    if (order !== 0) return order;
  }
  return a.length - other.length;
}

export function isTrue(value: Value): boolean {
  return typeof value === "number" ? value !== 0 : value.length > 0;
}

/** How many parts and characters it has. Counting stops once it is past `limit`. */
export function sizeOf(value: Value, limit: number): number {
  if (typeof value === "number") return 1;
  if (typeof value === "string") return 1 + value.length;
  let size = 1;
  for (let at = 0; at < value.length && size <= limit; at++) size += sizeOf(value[at] as Value, limit - size);
  return size;
}
