import type { CheckedNet } from "./checked";
import { EMPTY_BAG, plainBag } from "./language/bag";
import { describeMarking } from "./marking";
import type { Net, Place } from "./net";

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
  return finalMarkings(net.source).some(
    (counts) =>
      describeMarking(
        net,
        counts.map((count) => (count > 0 ? plainBag(count) : EMPTY_BAG)),
      ) === described,
  );
}
