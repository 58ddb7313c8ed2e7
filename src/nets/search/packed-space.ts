import { getOrInsert } from "../../base/collections";
import { scramble } from "../../base/random";
import type { CheckedNet } from "../checked";
import { bagOf, EMPTY_BAG, type Marking, plainBag } from "../language/bag";
import type { Value } from "../language/values";
import type { Step } from "../net";
import type { PlainNet, PlainPlace, PlainTransition } from "../unfold";
import { bitsFor, MAX_BITS, MAX_COUNT, type Packing, roomyPacking } from "./packing";
import type { Rules } from "./rules";
import type { Space } from "./space";
import { allocate, BATCH, type Limits, Store } from "./store";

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
  lastNewMaximum = 0;
  private packing: Packing;
  private repacked = 0;
  private edgesOfState = 0;
  private readonly weights: Int32Array;
  private readonly bounds: Int32Array;
  private readonly hasFired: Uint8Array;
  /** Of the state that is being expanded, and zero between expansions. */
  private readonly counts: Int32Array;
  private readonly marked: Int32Array;
  private readonly enabled: Int32Array;
  /** In an array, since a field would box it. */
  private readonly hash = new Int32Array(1);
  /** A transition's row is what it adds to each word and then to the hash. It is made when it first fires. */
  private rows = allocate(0);
  private rowsUsed = 0;
  private readonly rowOf: Int32Array;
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
    this.weights = perPlace().map((_, place) => scramble(place + 1) | 1);
    this.bounds = Int32Array.from(places, ({ tokens }) => tokens);
    this.hasFired = new Uint8Array(transitions.length);
    this.enabled = new Int32Array(transitions.length);
    this.rowOf = new Int32Array(transitions.length).fill(-1);
    this.counts = perPlace();
    this.marked = perPlace();
    this.spare = { counts: perPlace(), marked: perPlace() };
    this.packing = roomyPacking(places.map(({ tokens }) => bitsFor(tokens)));
    this.store = new Store(this.packing.width, limits);
    let hash = 0;
    for (const [place, { tokens }] of places.entries()) {
      this.packing.add(this.store.candidates, 0, place, tokens);
      hash = (hash + Math.imul(tokens, this.weights[place] as number)) | 0;
    }
    this.store.add(hash, -1, -1);
  }

  // The inner loops are a few large methods that do not call each other. Small ones would each be compiled
  // again inside every caller, and that takes as long as searching 50,000 states.
  expand(state: number): void {
    const { store, counts, marked } = this;
    const found = this.packing.unpack(store.words, state, marked, counts);
    const enabled = this.listEnabled(found, store.transitionTo(state));
    for (let at = this.propose(state, 0, enabled); at < enabled; at = this.propose(state, at + 1, enabled))
      this.proposeCarefully(state, at);
    for (let at = 0; at < found; at++) counts[marked[at] as number] = 0;
    this.edges += this.edgesOfState;
    if (state === store.count - 1) store.flush();
  }

  /** Fills `hash` for the unpacked state, and `enabled` with what may lead to a new one. Tells how many those are. */
  private listEnabled(found: number, cameBy: number): number {
    const { counts, marked, weights, enabled } = this;
    const { starts: watcherStarts, items: watchers } = this.rules.watchers;
    const { starts: testStarts, items: tests } = this.rules.tests;
    const { stride, flags: redundant } = this.rules.redundant;
    const row = (cameBy + 1) * stride;
    let hash = 0;
    let listed = 0;
    let edges = 0;
    marked[found] = counts.length - 1;
    for (let at = 0; at <= found; at++) {
      const place = marked[at] as number;
      hash = (hash + Math.imul(counts[place] as number, weights[place] as number)) | 0;
      const last = watcherStarts[place + 1] as number;
      for (let watcher = watcherStarts[place] as number; watcher < last; watcher++) {
        const transition = watchers[watcher] as number;
        const end = testStarts[transition + 1] as number;
        let test = testStarts[transition] as number;
        for (; test < end; test += 3) {
          const count = counts[tests[test] as number] as number;
          if (count < (tests[test + 1] as number) || count > (tests[test + 2] as number)) break;
        }
        if (test < end) continue;
        edges++;
        if (redundant[row + transition] === 0) enabled[listed++] = transition;
      }
    }
    this.hash[0] = hash;
    this.edgesOfState = edges;
    return listed;
  }

  /** Makes candidates of the successors by `enabled[from]` and on. It stops at `to`, or at one that needs `proposeCarefully`. */
  private propose(state: number, from: number, to: number): number {
    const { store, counts, bounds, weights, enabled, rowOf, rows } = this;
    const { starts, items: gains } = this.rules.gains;
    const { words, candidates, candidateInfo, width } = store;
    let { candidateCount } = store;
    let at = from;
    proposing: for (; at < to && candidateCount < BATCH; at++, candidateCount++) {
      const transition = enabled[at] as number;
      const row = rowOf[transition] as number;
      if (row < 0) break;
      let hash = ((this.hash[0] as number) + (rows[row + width] as number)) | 0;
      for (let word = 0; word < width; word++)
        candidates[candidateCount * width + word] =
          (words[state * width + word] as number) + (rows[row + word] as number);
      const end = starts[transition + 1] as number;
      for (let gain = starts[transition] as number; gain < end; gain += 3) {
        const place = gains[gain] as number;
        const before = counts[place] as number;
        const cleared = before & (gains[gain + 1] as number);
        if (before - cleared + (gains[gain + 2] as number) > (bounds[place] as number)) break proposing;
        if (cleared === 0) continue;
        this.packing.add(candidates, candidateCount, place, -cleared);
        hash = (hash - Math.imul(cleared, weights[place] as number)) | 0;
      }
      candidateInfo[3 * candidateCount] = hash;
      candidateInfo[3 * candidateCount + 1] = state;
      candidateInfo[3 * candidateCount + 2] = transition;
    }
    store.candidateCount = candidateCount;
    return at;
  }

  /** For when the batch is full, the transition has no row, or it fills a place further than ever before. */
  private proposeCarefully(state: number, at: number): void {
    const { starts, items: gains } = this.rules.gains;
    const transition = this.enabled[at] as number;
    let isNewMaximum = false;
    this.store.flush();
    for (let gain = starts[transition] as number; gain < (starts[transition + 1] as number); gain += 3) {
      const place = gains[gain] as number;
      const count =
        (gains[gain + 1] === 0 ? (this.counts[place] as number) : 0) + (gains[gain + 2] as number);
      if (count <= (this.bounds[place] as number)) continue;
      if (count > MAX_COUNT) throw new TooManyTokens();
      if (count > (this.packing.maskOf[place] as number)) this.widen(place, bitsFor(count));
      this.bounds[place] = count;
      isNewMaximum = true;
    }
    if (this.rowOf[transition] === -1) this.addRow(transition);
    this.propose(state, at, at + 1);
    if (!isNewMaximum) return;
    this.store.flush();
    this.lastNewMaximum = this.store.count - 1;
  }

  private addRow(transition: number): void {
    const { starts, items: changes } = this.rules.changes;
    const { width } = this.packing;
    const row = new Int32Array(width + 1);
    for (let at = starts[transition] as number; at < (starts[transition + 1] as number); at += 2) {
      const [place, change] = [changes[at] as number, changes[at + 1] as number];
      this.packing.add(row, 0, place, change);
      row[width] = (row[width] as number) + Math.imul(change, this.weights[place] as number);
    }
    const end = this.rowsUsed + row.length;
    if (end > this.rows.length) this.rows = allocate(2 * end, this.rows);
    this.rows.set(row, this.rowsUsed);
    this.rowOf[transition] = this.rowsUsed;
    this.rowsUsed = end;
    this.hasFired[transition] = 1;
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
    this.rowOf.fill(-1);
    this.rowsUsed = 0;
  }

  markingOf(state: number): Marking {
    const { marked, counts } = this.spare;
    const marking = this.net.places.map(() => EMPTY_BAG);
    const typed = new Map<number, [Value, number][]>();
    for (let at = this.packing.unpack(this.store.words, state, marked, counts) - 1; at >= 0; at--) {
      const place = marked[at] as number;
      const { origin, value } = this.plain.places[place] as PlainPlace;
      if (!origin.type) marking[place] = plainBag(counts[place] as number);
      else if (value !== undefined)
        getOrInsert(typed, origin.index, () => []).push([value, counts[place] as number]);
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
