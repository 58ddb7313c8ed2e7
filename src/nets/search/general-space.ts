import { scramble } from "../../base/random";
import { newBindingFrame, solve, stepOf, successorOf } from "../binding/solve";
import type { CheckedNet, CheckedTransition } from "../checked";
import { type Bag, isSameBag, type Marking } from "../language/bag";
import type { Step } from "../net";
import { Bags } from "./bags";
import type { Space } from "./space";
import { type Limits, Store, StoreFull } from "./store";

/** Bags lie on the JavaScript heap, whose own limit ends the program and cannot be caught. */
const MAX_HEAP_BYTES = 2 ** 30;
/** How many results of `firingsIn` are cached, and the most numbers that a cached one may hold. */
const MEMO = { slots: 2 ** 16, length: 128 };

/** A transition's firings in a state: for each, the numbers of the bags that it leaves in the transition's places. */
interface Firings {
  transition: number;
  state: number;
  count: number;
  numbers: number[];
}

/** The states of any net, by plain firing. Each distinct bag is kept once, and a state is a bag's number for each place. */
export class GeneralSpace implements Space {
  readonly store: Store;
  readonly pace = 1;
  edges = 0;
  lastNewMaximum = 0;
  private readonly bags = new Bags();
  private readonly bounds: number[];
  private readonly hasFired = new Set<number>();
  private readonly placesOf: number[][];
  private readonly memo = new Array<Firings | undefined>(MEMO.slots);

  constructor(
    private readonly net: CheckedNet,
    limits: Limits,
  ) {
    this.bounds = net.initial.map(({ size }) => size);
    this.placesOf = net.transitions.map(({ places }) => places.map(({ index }) => index));
    this.store = new Store(net.places.length, limits);
    this.store.candidates.set(net.initial.map((bag) => this.bags.numberOf(bag)));
    this.addCandidate(-1, -1);
  }

  expand(state: number): void {
    const { store, bags, bounds } = this;
    if (bags.bytes > Math.min(MAX_HEAP_BYTES, store.limits.maxBytes)) throw new StoreFull("memory");
    let marking: Marking | undefined;
    for (let transition = 0; transition < this.placesOf.length; transition++) {
      const places = this.placesOf[transition] as number[];
      const slot = this.slotOf(state, transition, places);
      let firings = this.memo[slot];
      if (firings?.transition !== transition || !this.agree(firings.state, state, places)) {
        marking ??= this.markingOf(state);
        firings = this.firingsIn(state, marking, transition);
        if (firings.numbers.length <= MEMO.length) this.memo[slot] = firings;
      }
      for (let firing = 0, next = 0; firing < firings.count; firing++) {
        const { words, candidates, width } = store;
        for (let place = 0; place < width; place++)
          candidates[place] = words[state * width + place] as number;
        for (const place of places) {
          const number = firings.numbers[next++] as number;
          const { size } = bags.at(number);
          candidates[place] = number;
          if (size <= (bounds[place] as number)) continue;
          bounds[place] = size;
          this.lastNewMaximum = store.count;
        }
        this.addCandidate(state, transition);
        this.edges++;
      }
    }
  }

  /** A transition fires alike in states that agree on its places, and most states agree with a recent one. */
  private slotOf(state: number, transition: number, places: number[]): number {
    const { words, width } = this.store;
    let hash = scramble(transition + 1);
    for (const place of places) hash = scramble(hash + (words[state * width + place] as number) + 1);
    return hash & (MEMO.slots - 1);
  }

  private agree(one: number, other: number, places: number[]): boolean {
    const { words, width } = this.store;
    for (const place of places) if (words[one * width + place] !== words[other * width + place]) return false;
    return true;
  }

  private firingsIn(state: number, marking: Marking, index: number): Firings {
    const { words, width } = this.store;
    const transition = this.net.transitions[index] as CheckedTransition;
    const firings: Firings = { transition: index, state, count: 0, numbers: [] };
    solve(transition.constraints, newBindingFrame(marking), {
      found: (frame) => {
        const next = successorOf(transition, frame);
        for (const { index: place } of transition.places) {
          const bag = next[place] as Bag;
          const isKept = bag === marking[place];
          firings.numbers.push(isKept ? (words[state * width + place] as number) : this.bags.numberOf(bag));
        }
        firings.count++;
        this.hasFired.add(index);
        return false;
      },
    });
    return firings;
  }

  private addCandidate(parent: number, transition: number): void {
    const { candidates, width } = this.store;
    let hash = 0;
    for (let place = 0; place < width; place++) hash = scramble(hash + (candidates[place] as number) + 1);
    this.store.add(hash, parent, transition);
  }

  markingOf(state: number): Marking {
    const { words, width } = this.store;
    return this.net.places.map(({ index }) => this.bags.at(words[state * width + index] as number));
  }

  stepTo(state: number): Step {
    const transition = this.net.transitions[this.store.transitionTo(state)] as CheckedTransition;
    const wanted = this.markingOf(state);
    const isWanted = (bag: Bag, place: number): boolean => isSameBag(bag, wanted[place] as Bag);
    const frame = newBindingFrame(this.markingOf(this.store.parentOf(state)));
    solve(transition.constraints, frame, { found: () => successorOf(transition, frame).every(isWanted) });
    return stepOf(transition, frame);
  }

  boundOf(place: number): number {
    return this.bounds[place] as number;
  }

  fired(): Set<number> {
    return this.hasFired;
  }
}
