import { scramble } from "../../base/random";

/** The store may not grow any further. */
export class StoreFull extends Error {
  constructor(readonly of: "states" | "memory") {
    super(`The search has reached its limit of ${of}.`);
  }
}

export interface Limits {
  maxStates: number;
  maxBytes: number;
}

const FIRST_CAPACITY = 512;
/** The most candidates that wait at once. */
export const BATCH = 128;
/** Offsets must stay 32-bit integers. */
const MAX_WORDS = 2 ** 31 - 1;
/** A state's parent, its transition and its share of the table. */
const OVERHEAD_WORDS = 6;

export function allocate(length: number, contents?: Int32Array): Int32Array {
  try {
    const array = new Int32Array(length);
    if (contents) array.set(contents);
    return array;
  } catch (error) {
    throw error instanceof RangeError ? new StoreFull("memory") : error;
  }
}

/**
 * A set of states of `width` words each, numbered as they are found, which makes it the queue of a
 * breadth-first search too. It lies in typed arrays, so the garbage collector never walks it.
 */
export class Store {
  count = 0;
  words: Int32Array;
  /** States that are not yet looked up. */
  candidates: Int32Array;
  candidateCount = 0;
  /** For each candidate: its hash, which equal states must share, its parent and its transition. The last word keeps `flush`'s reads from being optimised away. */
  readonly candidateInfo = allocate(3 * BATCH + 1);
  /** For each state, the state and the transition that first led to it. */
  private origins = allocate(2 * FIRST_CAPACITY);
  /** Open addressing, in pairs: a hash, and a state's number plus one. Most misses then never touch `words`. */
  private table = allocate(4 * FIRST_CAPACITY);
  private capacity = FIRST_CAPACITY;

  constructor(
    public width: number,
    readonly limits: Limits,
  ) {
    this.words = allocate(width * FIRST_CAPACITY);
    this.candidates = allocate(width * BATCH);
  }

  parentOf(state: number): number {
    return this.origins[2 * state] as number;
  }

  transitionTo(state: number): number {
    return this.origins[2 * state + 1] as number;
  }

  /** Looks up the one candidate that there is. */
  add(hash: number, parent: number, transition: number): void {
    this.candidateInfo[0] = hash;
    this.candidateInfo[1] = parent;
    this.candidateInfo[2] = transition;
    this.candidateCount = 1;
    this.flush();
  }

  /** Keeps those of the candidates that are new, in order. */
  flush(): void {
    if (this.count + this.candidateCount > this.capacity) this.grow();
    if (this.count * 3 > this.table.length) this.rehash();
    const { table, words, origins, candidates, candidateInfo, candidateCount, width } = this;
    const { maxStates } = this.limits;
    const mask = table.length - 2;
    this.candidateCount = 0;
    // Nearly every look at a large table misses the cache. These reads do not depend on each other, so the
    // processor waits for them all at once.
    let sum = 0;
    for (let candidate = 0; candidate < candidateCount; candidate++) {
      const hash = scramble(candidateInfo[3 * candidate] as number);
      candidateInfo[3 * candidate] = hash;
      sum ^= table[(hash << 1) & mask] as number;
    }
    candidateInfo[3 * BATCH] = sum;
    looking: for (let candidate = 0; candidate < candidateCount; candidate++) {
      const hash = candidateInfo[3 * candidate] as number;
      const start = candidate * width;
      let slot = (hash << 1) & mask;
      for (; table[slot + 1] !== 0; slot = (slot + 2) & mask) {
        if (table[slot] !== hash) continue;
        const known = ((table[slot + 1] as number) - 1) * width;
        let at = 0;
        while (at < width && words[known + at] === candidates[start + at]) at++;
        if (at === width) continue looking;
      }
      const { count } = this;
      if (count >= maxStates) throw new StoreFull("states");
      for (let at = 0; at < width; at++) words[count * width + at] = candidates[start + at] as number;
      table[slot] = hash;
      table[slot + 1] = count + 1;
      origins[2 * count] = candidateInfo[3 * candidate + 1] as number;
      origins[2 * count + 1] = candidateInfo[3 * candidate + 2] as number;
      this.count = count + 1;
    }
  }

  /** Gives every state a new width, and the old words for the caller to copy from. There must be no candidates. */
  reshape(width: number): Int32Array {
    const old = this.words;
    const capacity = this.affordable(this.capacity, width);
    this.words = allocate(width * capacity);
    this.candidates = allocate(width * BATCH);
    this.capacity = capacity;
    this.width = width;
    return old;
  }

  private affordable(wanted: number, width: number): number {
    const words = Math.min(this.limits.maxBytes / 4, MAX_WORDS);
    const capacity = Math.min(wanted, Math.floor(words / (width + OVERHEAD_WORDS)));
    if (capacity < this.count + this.candidateCount) throw new StoreFull("memory");
    return capacity;
  }

  private grow(): void {
    const capacity = this.affordable(Math.min(2 * this.capacity, this.limits.maxStates + BATCH), this.width);
    this.origins = allocate(2 * capacity, this.origins.subarray(0, 2 * this.count));
    this.words = allocate(this.width * capacity, this.words);
    this.capacity = capacity;
  }

  private rehash(): void {
    const old = this.table;
    const table = allocate(2 * old.length);
    const mask = table.length - 2;
    for (let from = 0; from < old.length; from += 2) {
      if (old[from + 1] === 0) continue;
      let slot = ((old[from] as number) << 1) & mask;
      while (table[slot + 1] !== 0) slot = (slot + 2) & mask;
      table[slot] = old[from] as number;
      table[slot + 1] = old[from + 1] as number;
    }
    this.table = table;
  }
}
