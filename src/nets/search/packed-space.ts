import type { CheckedNet } from "../checked";
import { bagOf, EMPTY_BAG, type Marking, plainBag } from "../language/bag";
import type { Value } from "../language/values";
import type { Step } from "../net";
import { scramble } from "../random";
import type { PlainNet, PlainPlace, PlainTransition } from "../unfold";
import { bitsFor, MAX_BITS, MAX_COUNT, type Packing, roomyPacking } from "./packing";
import type { Rules } from "./rules";
import type { Space } from "./space";
import { type Limits, Store } from "./store";

/** A count has outgrown the widest field. */
export class TooManyTokens extends Error {}

/** Repacking this many states in all is too quick to be worth avoiding. */
const FREE_REPACKS = 100_000;

/**
 * The states of a plain net, with each count in as few bits as it has needed so far. A state's hash is a
 * weighted sum of its counts, so a firing updates it and repacking leaves it alone.
 */
export class PackedSpace implements Space {
  readonly store: Store;
  readonly pace: number;
  edges = 0;
  record = 0;
  private packing: Packing;
  private repacked = 0;
  private readonly weights: Int32Array;
  private readonly bounds: Int32Array;
  private readonly hasFired: Uint8Array;
  /** Of the state that is being expanded, and zero between expansions. */
  private readonly counts: Int32Array;
  private readonly marked: Int32Array;
  /** For unpacking any other state. */
  private readonly spare: { counts: Int32Array; marked: Int32Array };

  constructor(
    private readonly net: CheckedNet,
    private readonly plain: PlainNet,
    private readonly rules: Rules,
    limits: Limits,
  ) {
    const { places, transitions } = plain;
    const perPlace = (): Int32Array => new Int32Array(places.length + 1);
    this.pace = Math.ceil(20_000 / (1 + transitions.length));
    this.weights = Int32Array.from(places, (_, place) => scramble(place + 1) | 1);
    this.bounds = Int32Array.from(places, ({ tokens }) => tokens);
    this.hasFired = new Uint8Array(transitions.length);
    this.counts = perPlace();
    this.marked = perPlace();
    this.spare = { counts: perPlace(), marked: perPlace() };
    this.packing = roomyPacking(places.map(({ tokens }) => bitsFor(tokens)));
    this.store = new Store(this.packing.width, limits);
    let hash = 0;
    for (const [place, { tokens }] of places.entries()) {
      this.packing.add(this.store.drafts, 0, place, tokens);
      hash = (hash + Math.imul(tokens, this.weights[place] as number)) | 0;
    }
    this.store.offer(hash, -1, -1);
    this.store.flush();
  }

  expand(state: number): void {
    const { counts, marked, weights } = this;
    const { starts: watcherStarts, items: watchers } = this.rules.watchers;
    const { starts: testStarts, items: tests } = this.rules.tests;
    const found = this.packing.unpack(this.store.words, state, marked, counts);
    let hash = 0;
    for (let at = 0; at < found; at++) {
      const place = marked[at] as number;
      hash = (hash + Math.imul(counts[place] as number, weights[place] as number)) | 0;
    }
    marked[found] = weights.length;
    for (let at = 0; at <= found; at++) {
      const place = marked[at] as number;
      const last = watcherStarts[place + 1] as number;
      for (let watcher = watcherStarts[place] as number; watcher < last; watcher++) {
        const transition = watchers[watcher] as number;
        const end = testStarts[transition + 1] as number;
        let test = testStarts[transition] as number;
        for (; test < end; test += 3) {
          const count = counts[tests[test] as number] as number;
          if (count < (tests[test + 1] as number) || count > (tests[test + 2] as number)) break;
        }
        if (test === end) this.fire(state, hash, transition);
      }
    }
    for (let at = 0; at < found; at++) counts[marked[at] as number] = 0;
    if (state === this.store.count - 1) this.store.flush();
  }

  private fire(state: number, hashBefore: number, transition: number): void {
    const { store, counts, bounds, weights, packing } = this;
    const { starts, items: effects } = this.rules.effects;
    const { words, drafts, width, drafted } = store;
    this.hasFired[transition] = 1;
    for (let at = 0; at < width; at++) drafts[drafted * width + at] = words[state * width + at] as number;
    let hash = hashBefore;
    const end = starts[transition + 1] as number;
    for (let effect = starts[transition] as number; effect < end; effect += 3) {
      const place = effects[effect] as number;
      const before = counts[place] as number;
      const change = (effects[effect + 2] as number) - (before & (effects[effect + 1] as number));
      if (before + change > (bounds[place] as number)) {
        this.breakRecords(state, hashBefore, transition);
        return;
      }
      packing.add(drafts, drafted, place, change);
      hash = (hash + Math.imul(change, weights[place] as number)) | 0;
    }
    this.edges++;
    store.offer(hash, state, transition);
  }

  /** Fires a transition that fills some place further than ever before, and so leads to a new state. */
  private breakRecords(state: number, hashBefore: number, transition: number): void {
    const { starts, items: effects } = this.rules.effects;
    this.store.flush();
    for (
      let effect = starts[transition] as number;
      effect < (starts[transition + 1] as number);
      effect += 3
    ) {
      const place = effects[effect] as number;
      const kept = effects[effect + 1] === 0 ? (this.counts[place] as number) : 0;
      const count = kept + (effects[effect + 2] as number);
      if (count > MAX_COUNT) throw new TooManyTokens();
      if (count > (this.packing.maskOf[place] as number)) this.widen(place, bitsFor(count));
      this.bounds[place] = Math.max(count, this.bounds[place] as number);
    }
    this.fire(state, hashBefore, transition);
    this.store.flush();
    this.record = this.store.count - 1;
  }

  private widen(place: number, needed: number): void {
    const { store, packing: old } = this;
    const { marked, counts } = this.spare;
    this.repacked += store.count;
    // Once repacking has cost about as much as searching, all the fields are widened in one go.
    const isCostly = this.repacked > FREE_REPACKS + 4 * store.count;
    if (isCostly) this.repacked = 0;
    const wanted = needed > 2 ? Math.min(MAX_BITS, needed + 1) : needed;
    const packing = roomyPacking(
      old.bits.map((bits, each) =>
        each === place ? wanted : isCostly ? Math.min(MAX_BITS, bits + 1) : bits,
      ),
    );
    const from = store.reshape(packing.width);
    for (let state = 0; state < store.count; state++)
      for (let at = old.unpack(from, state, marked, counts) - 1; at >= 0; at--)
        packing.add(store.words, state, marked[at] as number, counts[marked[at] as number] as number);
    this.packing = packing;
  }

  markingOf(state: number): Marking {
    const { marked, counts } = this.spare;
    const marking = this.net.places.map(() => EMPTY_BAG);
    const typed = new Map<number, [Value, number][]>();
    for (let at = this.packing.unpack(this.store.words, state, marked, counts) - 1; at >= 0; at--) {
      const place = marked[at] as number;
      const { origin, value } = this.plain.places[place] as PlainPlace;
      if (!origin.type) marking[place] = plainBag(counts[place] as number);
      else if (value !== undefined) {
        const entries = typed.get(origin.index) ?? [];
        typed.set(origin.index, entries);
        entries.push([value, counts[place] as number]);
      }
    }
    for (const [place, entries] of typed) marking[place] = bagOf(entries);
    return marking;
  }

  stepTo(state: number): Step {
    return (this.plain.transitions[this.store.transitionTo(state)] as PlainTransition).step;
  }

  boundOf(place: number): number {
    return this.bounds[place] as number;
  }

  fired(): Set<number> {
    return new Set(this.plain.transitions.filter((_, at) => this.hasFired[at]).map(({ origin }) => origin));
  }
}
