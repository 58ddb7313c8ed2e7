import { newAttempt, solve, stepOf, successorOf } from "../binding/solve";
import type { CheckedNet, CheckedTransition } from "../checked";
import { type Bag, isSameBag, type Marking } from "../language/bag";
import type { Step } from "../net";
import { scramble } from "../random";
import { Bags } from "./bags";
import type { Space } from "./space";
import { Full, type Limits, Store } from "./store";

/** Bags lie on the JavaScript heap, whose own limit ends the program and cannot be caught. */
const MAX_HEAP_BYTES = 2 ** 30;

/** The states of any net, by plain firing. Each distinct bag is kept once, and a state is a bag's number for each place. */
export class GeneralSpace implements Space {
  readonly store: Store;
  readonly pace = 1;
  edges = 0;
  record = 0;
  private readonly bags = new Bags();
  private readonly bounds: number[];
  private readonly hasFired = new Set<number>();

  constructor(
    private readonly net: CheckedNet,
    limits: Limits,
  ) {
    this.bounds = net.initial.map(({ size }) => size);
    this.store = new Store(net.places.length, limits);
    this.add(net.initial, [], -1, -1);
  }

  expand(state: number): void {
    if (this.bags.bytes > Math.min(MAX_HEAP_BYTES, this.store.limits.maxBytes)) throw new Full("memory");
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
    const { words, drafts, width } = this.store;
    let hash = 0;
    for (let place = 0; place < width; place++) {
      const bag = marking[place] as Bag;
      const number =
        bag === before[place] ? (words[parent * width + place] as number) : this.bags.numberOf(bag);
      drafts[place] = number;
      hash = scramble(hash + number + 1);
      if (bag.size <= (this.bounds[place] as number)) continue;
      this.bounds[place] = bag.size;
      this.record = this.store.count;
    }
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
