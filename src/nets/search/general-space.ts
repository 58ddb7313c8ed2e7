import { newAttempt, solve, stepOf, successorOf } from "../binding/solve";
import type { CheckedNet, CheckedTransition } from "../checked";
import { type Bag, includes, type Marking } from "../language/bag";
import type { Step } from "../net";
import { scramble } from "../random";
import type { Space } from "./space";
import { Full, type Limits, Store } from "./store";

/** Bags lie on the JavaScript heap, whose own limit ends the program and cannot be caught. */
const MAX_HEAP_BYTES = 2 ** 30;
const BYTES_PER_BAG = 500;
const BYTES_PER_CHARACTER = 8;

/** The states of any net, by plain firing. Each distinct bag is kept once, and a state is a bag's number for each place. */
export class GeneralSpace implements Space {
  readonly store: Store;
  readonly pace = 1;
  edges = 0;
  record = 0;
  private readonly bags: Bag[] = [];
  private readonly numbers: Map<string | number, number>[];
  private readonly bounds: number[];
  private readonly hasFired = new Set<number>();
  private heapBytes = 0;

  constructor(
    private readonly net: CheckedNet,
    limits: Limits,
  ) {
    this.numbers = net.places.map(() => new Map());
    this.bounds = net.initial.map(({ size }) => size);
    this.store = new Store(net.places.length, limits);
    this.add(net.initial, [], -1, -1);
  }

  expand(state: number): void {
    if (this.heapBytes > Math.min(MAX_HEAP_BYTES, this.store.limits.maxBytes)) throw new Full("memory");
    const marking = this.markingOf(state);
    for (const [index, transition] of this.net.transitions.entries())
      solve(transition.stages, newAttempt(marking), {
        found: (attempt) => {
          this.hasFired.add(index);
          this.add(successorOf(transition, attempt), marking, state, index);
          this.edges++;
          return false;
        },
      });
  }

  private add(marking: Marking, before: Marking, parent: number, transition: number): void {
    const { words, width, count } = this.store;
    let hash = 0;
    for (let place = 0; place < width; place++) {
      const bag = marking[place] as Bag;
      const number =
        bag === before[place] ? (words[parent * width + place] as number) : this.numberOf(bag, place);
      words[count * width + place] = number;
      hash = (hash + scramble(number + 1)) | 0;
    }
    this.store.add(hash, parent, transition);
  }

  private numberOf(bag: Bag, place: number): number {
    const numbers = this.numbers[place] as Map<string | number, number>;
    const key = this.net.places[place]?.type ? JSON.stringify(bag.values) + bag.counts : bag.size;
    const known = numbers.get(key);
    if (known !== undefined) return known;
    if (bag.size > (this.bounds[place] as number)) {
      this.bounds[place] = bag.size;
      this.record = this.store.count;
    }
    this.heapBytes += BYTES_PER_BAG + BYTES_PER_CHARACTER * String(key).length;
    numbers.set(key, this.bags.length);
    return this.bags.push(bag) - 1;
  }

  markingOf(state: number): Marking {
    const { words, width } = this.store;
    return this.net.places.map(({ index }) => this.bags[words[state * width + index] as number] as Bag);
  }

  stepTo(state: number): Step {
    const transition = this.net.transitions[this.store.transitionTo(state)] as CheckedTransition;
    const wanted = this.markingOf(state);
    const isWanted = (bag: Bag, place: number): boolean =>
      bag.size === wanted[place]?.size && includes(bag, wanted[place]);
    const attempt = newAttempt(this.markingOf(this.store.parentOf(state)));
    solve(transition.stages, attempt, { found: () => successorOf(transition, attempt).every(isWanted) });
    return stepOf(transition, attempt);
  }

  boundOf(place: number): number {
    return this.bounds[place] as number;
  }

  fired(): Set<number> {
    return this.hasFired;
  }
}
