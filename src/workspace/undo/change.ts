import { z } from "zod/mini";

// What an action did to JSON data, in a form that can be stored, and reverted after other edits.

/** An item that was removed has only `before`, and one that was added only `after`. */
const itemChangeSchema = z.object({
  index: z.int(),
  before: z.optional(z.unknown()),
  after: z.optional(z.unknown()),
});
export type ItemChange = z.infer<typeof itemChangeSchema>;

export type Change =
  | { kind: "value"; before?: unknown; after?: unknown }
  | { kind: "object"; fields: Record<string, Change> }
  | { kind: "list"; items: ItemChange[]; byId: Record<string, Change> };

export const changeSchema: z.ZodMiniType<Change> = z.lazy(() =>
  z.discriminatedUnion("kind", [
    z.object({ kind: z.literal("value"), before: z.optional(z.unknown()), after: z.optional(z.unknown()) }),
    z.object({ kind: z.literal("object"), fields: z.record(z.string(), changeSchema) }),
    z.object({
      kind: z.literal("list"),
      items: z.array(itemChangeSchema),
      byId: z.record(z.string(), changeSchema),
    }),
  ]),
);

export function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** A field that is undefined counts as absent, as it does once stored. */
export function isEqual(one: unknown, other: unknown): boolean {
  if (one === other) return true;
  if (Array.isArray(one) && Array.isArray(other))
    return one.length === other.length && one.every((item, index) => isEqual(item, other[index]));
  if (!isObject(one) || !isObject(other)) return false;
  return Object.keys({ ...one, ...other }).every((key) => isEqual(one[key], other[key]));
}

/** Tasks and goals are known by their id, and files by their path. Other items have only their content. */
export function keyOf(item: unknown): string | undefined {
  const key = isObject(item) ? (item.id ?? item.path) : undefined;
  return typeof key === "string" ? key : undefined;
}

function diffByKey(before: unknown[], after: unknown[]): Change {
  const [old, now] = [new Set(before.map(keyOf)), new Map(after.map((item) => [keyOf(item), item]))];
  const items: ItemChange[] = [];
  const byId: Record<string, Change> = {};
  for (const [index, item] of before.entries()) {
    const later = now.get(keyOf(item));
    const change = diff(item, later);
    if (change && later && isObject(item) && typeof item.id === "string") byId[item.id] = change;
    else if (change) items.push({ index, before: item, after: later });
  }
  for (const [index, item] of after.entries()) if (!old.has(keyOf(item))) items.push({ index, after: item });
  return { kind: "list", items, byId };
}

function diffByPlace(before: unknown[], after: unknown[]): Change {
  const shorter = Math.min(before.length, after.length);
  let [head, tail] = [0, 0];
  while (head < shorter && isEqual(before[head], after[head])) head++;
  while (head + tail < shorter && isEqual(before.at(-1 - tail), after.at(-1 - tail))) tail++;
  const [old, now] = [before.slice(head, before.length - tail), after.slice(head, after.length - tail)];
  const items =
    old.length === now.length
      ? old.map((item, at) => ({ index: head + at, before: item, after: now[at] }))
      : [
          ...now.map((item, at) => ({ index: head + at, after: item })),
          ...old.map((item, at) => ({ index: head + at, before: item })),
        ];
  return { kind: "list", items, byId: {} };
}

/** Nothing if the two are equal. */
export function diff(before: unknown, after: unknown): Change | undefined {
  if (isEqual(before, after)) return undefined;
  if (Array.isArray(before) && Array.isArray(after))
    return [...before, ...after].every(keyOf) ? diffByKey(before, after) : diffByPlace(before, after);
  if (!isObject(before) || !isObject(after)) return { kind: "value", before, after };
  const fields = Object.keys({ ...before, ...after }).flatMap((key): [string, Change][] => {
    const change = diff(before[key], after[key]);
    return change ? [[key, change]] : [];
  });
  return { kind: "object", fields: Object.fromEntries(fields) };
}
