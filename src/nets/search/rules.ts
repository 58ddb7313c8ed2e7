import { type PlainNet, type Use, usesOf } from "../unfold";
import { MAX_COUNT } from "./packing";

/** Lists of numbers in one array: list `i` runs from `starts[i]` to `starts[i + 1]`. */
export interface Lists {
  starts: Int32Array;
  items: Int32Array;
}

/** A plain net, laid out for the search's inner loop. */
export interface Rules {
  /**
   * Each transition is listed under one place that it needs, and is tried only when that place is marked.
   * Those that need none are listed after the last place.
   */
  watchers: Lists;
  /** For each transition, triples: a place, and the least and the most tokens that it may hold. */
  tests: Lists;
  /** For each transition, pairs: a place, and what is added to its count after any reset. */
  changes: Lists;
  /** For each transition, triples: a place that it fills or resets, -1 if it resets it and else 0, and the change. */
  gains: Lists;
  /**
   * At `(t + 1) * stride + u`: 1 if `u` leads to nothing new from a state that `t` first reached. That is so
   * if the two commute and `u` is tried first, since the search has then already taken them the other way round.
   */
  redundant: { stride: number; flags: Uint8Array };
}

/** The table of redundant pairs grows with the square of this. */
const MOST_TRANSITIONS_PAIRED = 1024;

function redundantPairs(uses: Use[][], order: number[], placeCount: number): Rules["redundant"] {
  if (uses.length > MOST_TRANSITIONS_PAIRED) return { stride: 0, flags: new Uint8Array(uses.length) };
  const stride = uses.length;
  const flags = new Uint8Array((stride + 1) * stride);
  const earlier = new Uint8Array(stride);
  const users = Array.from({ length: placeCount }, () => ({ all: [] as number[], changing: [] as number[] }));
  for (const transition of order) {
    const row = (transition + 1) * stride;
    flags.set(earlier, row);
    for (const { place, change, resets } of uses[transition] as Use[]) {
      const { all, changing } = users[place] as (typeof users)[number];
      const changes = change !== 0 || resets;
      for (const other of changes ? all : changing) flags[row + other] = 0;
      all.push(transition);
      if (changes) changing.push(transition);
    }
    earlier[transition] = 1;
  }
  return { stride, flags };
}

function listsOf(lists: number[][]): Lists {
  const starts = new Int32Array(lists.length + 1);
  for (const [at, list] of lists.entries()) starts[at + 1] = (starts[at] as number) + list.length;
  return { starts, items: Int32Array.from(lists.flat()) };
}

/** Nothing if a number is too large for a packed state. */
export function rulesOf({ places, transitions }: PlainNet): Rules | undefined {
  const uses = transitions.map((transition) => usesOf(transition, places));
  const isPackable = ({ least, change }: Use): boolean => least <= MAX_COUNT && Math.abs(change) <= MAX_COUNT;
  if (places.some(({ tokens }) => tokens > MAX_COUNT) || !uses.every((each) => each.every(isPackable)))
    return undefined;

  const takers = places.map(() => 0);
  for (const { place, least } of uses.flat()) if (least > 0) takers[place] = (takers[place] as number) + 1;
  // A place that starts short of tokens, and that few transitions need, is the likeliest to be empty.
  const likelihood = ({ place, least }: Use): number =>
    least === 0 ? 2 ** 31 : ((places[place]?.tokens ?? 0) >= least ? 2 ** 30 : 0) + (takers[place] as number);

  const watchers: number[][] = [...places.map(() => []), []];
  const tests = uses.map((each, transition) => {
    const asked = each
      .filter(({ least, most }) => least > 0 || most < MAX_COUNT)
      .sort((a, b) => likelihood(a) - likelihood(b));
    const [watched] = asked;
    watchers[watched?.least ? watched.place : places.length]?.push(transition);
    const isImplied = watched?.least === 1 && watched.most >= MAX_COUNT;
    return asked
      .slice(isImplied ? 1 : 0)
      .flatMap(({ place, least, most }) => [place, least, Math.max(-1, Math.min(most, MAX_COUNT))]);
  });
  const changes = uses.map((each) =>
    each.flatMap(({ place, change }) => (change === 0 ? [] : [place, change])),
  );
  const gains = uses.map((each) =>
    each.flatMap(({ place, resets, change }) =>
      resets || change > 0 ? [place, resets ? -1 : 0, change] : [],
    ),
  );
  return {
    watchers: listsOf(watchers),
    tests: listsOf(tests),
    changes: listsOf(changes),
    gains: listsOf(gains),
    redundant: redundantPairs(uses, watchers.flat(), places.length),
  };
}
