import { getOrInsert } from "../base/collections";
import { newBindingFrame, solve, stepOf } from "./binding/solve";
import type { BindingFrame, CheckedArc, CheckedNet, CheckedPlace, CheckedTransition } from "./checked";
import { type Bag, countOf, entriesOf, plainBag } from "./language/bag";
import { LimitExceeded, Raised } from "./language/frame";
import { countValues, describeType, valuesOf } from "./language/types";
import type { Value } from "./language/values";
import { type ArcKind, NetError, type Step } from "./net";

const MAX_VALUES = 20_000;
const MAX_BINDINGS = 50_000;

export interface PlainPlace {
  origin: CheckedPlace;
  /** The tokens that it counts. Without one, it counts all those of its origin, and has its capacity. */
  value?: Value;
  tokens: number;
}

export interface PlainArc {
  kind: ArcKind;
  place: number;
  weight: number;
}

export interface PlainTransition {
  /** Its index in the coloured net. */
  origin: number;
  step: Step;
  arcs: PlainArc[];
}

/** A place/transition net with the same behaviour. The origins' totals come first, at their own indexes. */
export interface PlainNet {
  places: PlainPlace[];
  transitions: PlainTransition[];
}

export class CannotUnfold extends Error {}

class Unfolding {
  readonly places: PlainPlace[];
  readonly transitions: PlainTransition[] = [];
  /** More than enough of every token, so that every binding that could ever be enabled is. */
  private readonly saturated: Bag[];
  private readonly indexes = new Map<string, number>();

  constructor(private readonly net: CheckedNet) {
    let count = 0;
    this.saturated = net.places.map(({ name, type }) => {
      if (!type) return plainBag(Infinity);
      if (countValues(type) === Infinity)
        throw new CannotUnfold(`${name} holds ${describeType(type)}, which has no end of values`);
      count += countValues(type);
      if (count > MAX_VALUES)
        throw new CannotUnfold(`its places have more than ${MAX_VALUES.toLocaleString("en")} values`);
      const values = valuesOf(type);
      return { values, counts: values.map(() => Infinity), size: Infinity };
    });
    this.places = net.places.map((origin) => ({ origin, tokens: this.initial(origin).size }));
    for (const place of net.places)
      if (place.type) for (const value of this.initial(place).values) this.indexOf(place, value);
  }

  private initial({ index }: CheckedPlace): Bag {
    return this.net.initial[index] as Bag;
  }

  private indexOf(origin: CheckedPlace, value: Value): number {
    const add = (): number =>
      this.places.push({ origin, value, tokens: countOf(this.initial(origin), value) }) - 1;
    return getOrInsert(this.indexes, `${origin.index} ${JSON.stringify(value)}`, add);
  }

  private moving({ kind, place }: CheckedArc, bag: Bag): PlainArc[] {
    if (bag.size === 0) return [];
    const parts = place.type ? entriesOf(bag) : [];
    return [
      ...parts.map(([value, weight]) => ({ kind, place: this.indexOf(place, value), weight })),
      { kind, place: place.index, weight: bag.size },
    ];
  }

  private filtering({ kind, place, filters }: CheckedArc, frame: BindingFrame): PlainArc[] {
    const all = place.type ? (this.saturated[place.index] as Bag).values : [];
    return filters.flatMap(({ count, matches }) => {
      const weight = count(frame);
      const values = matches ? all.filter((value) => matches(frame, value)) : all;
      const each = (): PlainArc[] =>
        values.map((value) => ({ kind, place: this.indexOf(place, value), weight }));
      if (values.length === all.length || weight === 0)
        return [...(kind === "reset" ? each() : []), { kind, place: place.index, weight }];
      if (values.length === 0 || (kind === "inhibitor" && (weight === 1 || values.length === 1)))
        return each();
      throw new CannotUnfold(`a ${kind} arc of ${place.name} is about only some of its tokens`);
    });
  }

  add(transition: CheckedTransition, origin: number): void {
    const constraints = transition.constraints.filter(
      ({ kind, site: { element } }) =>
        kind !== "inhibitor" && kind !== "capacity" && !(element.kind === "arc" && element.arc === "reset"),
    );
    solve(constraints, newBindingFrame(this.saturated), {
      found: (frame) => {
        const arcs = transition.arcs.flatMap((arc, at) =>
          arc.kind === "inhibitor" || arc.kind === "reset"
            ? this.filtering(arc, frame)
            : this.moving(arc, frame.moved[at] as Bag),
        );
        this.transitions.push({ origin, step: stepOf(transition, frame), arcs });
        if (this.transitions.length - origin > MAX_BINDINGS)
          throw new CannotUnfold(
            `its transitions have more than ${MAX_BINDINGS.toLocaleString("en")} bindings`,
          );
        return false;
      },
    });
  }
}

/** A place for each value of each place, and a transition for each binding. */
export function unfold(net: CheckedNet): PlainNet {
  const unfolding = new Unfolding(net);
  for (const [index, transition] of net.transitions.entries())
    try {
      unfolding.add(transition, index);
    } catch (error) {
      if (!(error instanceof NetError || error instanceof LimitExceeded || error instanceof Raised))
        throw error;
      throw new CannotUnfold(`the bindings of ${transition.name} cannot all be listed`);
    }
  return { places: unfolding.places, transitions: unfolding.transitions };
}

/** All that a transition asks of one place, and does to it. */
export interface Use {
  place: number;
  /** It is enabled when the count lies between them. */
  least: number;
  most: number;
  /** The count afterwards is `change` if it resets, and otherwise the count before plus `change`. */
  resets: boolean;
  change: number;
}

/** With `capacities`, `most` also keeps the place within its capacity. */
export function usesOf({ arcs }: PlainTransition, capacities?: PlainPlace[]): Use[] {
  const weights = new Map<number, Partial<Record<ArcKind, number>>>();
  for (const { kind, place, weight } of arcs) {
    const known = weights.get(place);
    // Only inhibitors come twice, and the lowest decides.
    weights.set(place, { ...known, [kind]: Math.min(weight, known?.[kind] ?? Infinity) });
  }
  return [...weights].map(([place, { input = 0, output = 0, read = 0, inhibitor = Infinity, reset }]) => {
    const resets = reset !== undefined;
    const change = resets ? output : output - input;
    const { origin, value } = capacities?.[place] ?? {};
    const capacity = origin && value === undefined ? origin.capacity : Infinity;
    const room = change <= 0 ? Infinity : !resets ? capacity - change : change > capacity ? -1 : Infinity;
    return { place, least: Math.max(input, read), most: Math.min(inhibitor - 1, room), resets, change };
  });
}
