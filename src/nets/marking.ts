import type { CheckedNet, CheckedPlace } from "./checked";
import { type Bag, EMPTY_BAG, entriesOf, type Marking, plainBag } from "./language/bag";
import { formatValue } from "./language/types";
import type { Net, Place } from "./net";

export type { Marking };

/** Equal tokens. The text of a plain one is empty. */
export interface TokenText {
  text: string;
  count: number;
}

export function textsOf(bag: Bag, { type }: CheckedPlace): TokenText[] {
  return entriesOf(bag).map(([value, count]) => ({ text: type ? formatValue(value, type) : "", count }));
}

export function tokensIn(net: CheckedNet, marking: Marking, name: string): TokenText[] {
  const place = net.placeNamed.get(name);
  return place ? textsOf(marking[place.index] ?? EMPTY_BAG, place) : [];
}

/** As a place's initial tokens are written. */
export function describeTokens(tokens: TokenText[]): string {
  return tokens
    .map(({ text, count }) => (text === "" ? count : count === 1 ? text : `${count} of ${text}`))
    .join(", ");
}

/** Such as `idle, free: 2, queue: {[1, 2]}`. Empty places are left out. */
export function describeMarking({ places }: CheckedNet, marking: Marking): string {
  const parts = places.flatMap((place) => {
    const bag = marking[place.index] as Bag;
    if (bag.size === 0) return [];
    if (place.type) return [`${place.name}: {${describeTokens(textsOf(bag, place))}}`];
    return [bag.size === 1 ? place.name : `${place.name}: ${bag.size}`];
  });
  return parts.join(", ") || "no tokens";
}

/** A place whose tokens are the initial ones already keeps the way that they were written. */
export function withInitialMarking({ source, places, initial }: CheckedNet, marking: Marking): Net {
  return {
    ...source,
    places: source.places.map((written, at) => {
      const [before, tokens] = [initial, marking].map((each) =>
        describeTokens(textsOf(each[at] as Bag, places[at] as CheckedPlace)),
      );
      const { tokens: _, ...empty } = written;
      return tokens === before ? written : tokens ? { ...written, tokens } : empty;
    }),
  };
}

/** A place's tokens in each final marking. Nothing if its `final` line cannot be read. */
export function finalTokens({ final }: Place): number[] | undefined {
  const counts = final?.trim() ? final.split(",").map((count) => count.trim()) : [];
  return counts.every((count) => /^\d{1,15}$/.test(count)) ? counts.map(Number) : undefined;
}

/** The markings in which a run is meant to end, each as the count of every place. */
export function finalMarkings({ places }: Net): number[][] {
  const tokens = places.map((place) => finalTokens(place) ?? []);
  const length = tokens.reduce((most, counts) => Math.max(most, counts.length), 0);
  return Array.from({ length }, (_, at) => tokens.map((counts) => counts[at] ?? 0));
}

/** Whether that marking, as `describeMarking` gives it, is a final one. */
export function isFinal(net: CheckedNet, described: string): boolean {
  return finalMarkings(net.source).some((counts) => describeMarking(net, counts.map(plainBag)) === described);
}
