import { diffArrays } from "diff";
import { groupBy } from "../../base/collections";
import { at } from "../../paths/graph/types";
import { type Token, tokensOf } from "../tokens";

/** The items of one list from `start` up to `end`, and those that another list has in their place. */
export interface TaskChange<Item = Token> {
  start: number;
  end: number;
  added: Item[];
}

/** Lists that differ by more edits than this are taken as one change, which bounds the time. */
const MOST_EDITS = 1000;

/** Items that replace as many others are one change each, so `> 10` for `>= 12` is two changes that merge separately. */
function changesIn<Item>(before: Item[], after: Item[], keyOf: (item: Item) => string): TaskChange<Item>[] {
  const parts = diffArrays(before.map(keyOf), after.map(keyOf), { maxEditLength: MOST_EDITS });
  if (!parts) return [{ start: 0, end: before.length, added: after }];
  const changes: TaskChange<Item>[] = [];
  let [old, now] = [0, 0];
  for (const { added, removed, count } of parts) {
    if (added || removed) {
      const last = changes.at(-1);
      const change = last?.end === old ? last : { start: old, end: old, added: [] };
      if (change !== last) changes.push(change);
      if (added) change.added.push(...after.slice(now, now + count));
      else change.end += count;
    }
    if (!added) old += count;
    if (!removed) now += count;
  }
  return changes.flatMap(({ start, end, added }) =>
    end - start === added.length
      ? added.map((item, index) => ({ start: start + index, end: start + index + 1, added: [item] }))
      : { start, end, added },
  );
}

/** Statements are matched first, since a removed block shares stray tokens with the one after it. */
export function changesBetween(before: Token[], after: Token[]): TaskChange[] {
  const statementsOf = (tokens: Token[]): Token[][] => [
    ...groupBy(tokens, (each) => each.statement).values(),
  ];
  const old = statementsOf(before);
  const starts = [0];
  for (const { length } of old) starts.push((starts.at(-1) ?? 0) + length);
  const keyOf = ({ key }: Token): string => key;
  return changesIn(old, statementsOf(after), (tokens) => tokens.map(keyOf).join(" ")).flatMap(
    ({ start, end, added }) => {
      const first = at(starts, start);
      if (end - start !== 1 || added.length !== 1)
        return { start: first, end: at(starts, end), added: added.flat() };
      return changesIn(at(old, start), added.flat(), keyOf).map((change) => ({
        ...change,
        start: first + change.start,
        end: first + change.end,
      }));
    },
  );
}

function overlap(one: TaskChange, other: TaskChange): boolean {
  const isInsertion = one.start === one.end || other.start === other.end;
  return isInsertion
    ? one.start <= other.end && other.start <= one.end
    : one.start < other.end && other.start < one.end;
}

/** Merges the changes of `edited` and of `faulty` to `base`. It gives nothing if both changed the same place. */
export function merge(base: string, edited: string, faulty: string): string | undefined {
  const [original, merged] = [tokensOf(base), tokensOf(edited)];
  const [edits, faults] = [changesBetween(original, merged), changesBetween(original, tokensOf(faulty))];
  for (const fault of faults.toReversed()) {
    if (edits.some((edit) => overlap(edit, fault))) return undefined;
    const shift = edits
      .filter(({ end }) => end <= fault.start)
      .reduce((sum, { start, end, added }) => sum + added.length - (end - start), 0);
    merged.splice(fault.start + shift, fault.end - fault.start, ...fault.added);
  }
  return merged.map(({ text }) => text).join("");
}
