import type { Marking } from "../marking";
import type { Step } from "../net";
import type { Store } from "./store";

/** One way to hold a net's states and to find their successors. State 0 is the initial marking. */
export interface Space {
  readonly store: Store;
  /** How many states it expands in about a millisecond, at worst. */
  readonly pace: number;
  readonly edges: number;
  /** The latest state in which a place has more tokens than ever before. Only such states can show unboundedness. */
  readonly lastNewMaximum: number;
  /** Gives the store the successors as candidates. None is left waiting once the last stored state is expanded. */
  expand(state: number): void;
  markingOf(state: number): Marking;
  /** From its parent. */
  stepTo(state: number): Step;
  /** The most tokens seen in the net's place of that index. */
  boundOf(place: number): number;
  /** The indexes of the net's transitions that have been enabled. */
  fired(): Set<number>;
}

/** From the initial state, and including both. With `longest`, only its end. */
export function pathTo({ store }: Space, state: number, longest = Infinity): number[] {
  const path: number[] = [];
  for (let at = state; at >= 0 && path.length < longest; at = store.parentOf(at)) path.push(at);
  return path.reverse();
}

export function shortestRun(space: Space, state: number): Step[] {
  return pathTo(space, state)
    .slice(1)
    .map((each) => space.stepTo(each));
}
