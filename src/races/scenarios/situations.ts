import { getOrInsert } from "../../base/collections";
import type { Value } from "../../nets/language/values";
import type { ApiRole } from "./api";
import { type ApiModel, SET_UP } from "./model";
import { outline } from "./seed-prefixes";
import { keyOf, type Move, type State } from "./space";

/** A way in which a transition can come to fire, and how much it counts. */
export type Situation = [name: string, weight: number];

/** None, one and more. */
const MOST_TOKENS = 2;

function namesOf(moves: Move[]): string {
  return [...new Set(moves.map(({ step }) => step.transition))].sort().join();
}

/** Counts the situations that tours have been in, so that the next can make for rare ones. */
export class Situations {
  private readonly counts = new Map<string, number>();
  private readonly touched = new Map<ApiRole, number[]>();

  constructor(private readonly model: ApiModel) {}

  /** The marking of the places that the transition touches, in outline. What else is marked cannot matter to it. */
  private viewOf(role: ApiRole, { marking }: State): string {
    const { places } = this.model.net;
    const touched = getOrInsert(this.touched, role, () =>
      places.flatMap(({ name }, at) =>
        role.transition.arcs.some(({ place }) => place.name === name) ? at : [],
      ),
    );
    const outlines = touched.map((at) => {
      const { size = 0, values = [] } = marking[at] ?? {};
      return size === 1
        ? `=${outline(values[0] as Value, places[at]?.type, MOST_TOKENS)}`
        : Math.min(size, MOST_TOKENS);
    });
    return outlines.join();
  }

  /** Those of the last of the moves, with what was due before it and after it. */
  of(moves: Move[], due: Move[], dueAfter: Move[]): Situation[] {
    const [{ role, step, literals }, last, before] = moves.slice(-3).reverse() as [Move, Move?, Move?];
    const name = step.transition + (role.operation === SET_UP ? keyOf(literals) : "");
    const view = this.viewOf(role, last?.to ?? this.model.space.initial);
    const racing = `${name} against ${namesOf(due)}`;
    const woken = dueAfter.filter(
      (each) => !due.some((old) => old.task === each.task && old.role === each.role),
    );
    const pair = `${name} after ${last?.step.transition}`;
    return [
      [`${name} in ${view}`, 1],
      [racing, 1],
      [`${racing} in ${view}`, 0.5],
      [`${racing} waking ${woken.map((each) => each.step.transition)}`, 1],
      [pair, 1],
      [`${pair} after ${before?.step.transition}`, 0.3],
    ];
  }

  worth(situations: Situation[]): number {
    let sum = 0;
    for (const [name, weight] of new Map(situations)) sum += weight / (1 + (this.counts.get(name) ?? 0)) ** 2;
    return sum;
  }

  cover(situations: Situation[]): void {
    for (const [name] of situations) this.counts.set(name, (this.counts.get(name) ?? 0) + 1);
  }
}
