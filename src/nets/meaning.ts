import type { Net } from "./net";

/** The fields that say how a net is drawn and explained, here and in other tools. */
export const LOOKS = new Set(["position", "bends", "comment", "closingComment", "id", "label", "silent"]);

/** Equal for nets that differ only in their looks and comments. */
export function meaningOf(net: Net): string {
  return JSON.stringify({ ...net, name: undefined }, (key, value) => (LOOKS.has(key) ? undefined : value));
}

/** Whether the two fire alike, whatever their invariants, final markings and `api` lines say. */
export function behaveAlike(one: Net, other: Net): boolean {
  const bare = (net: Net): string =>
    meaningOf({
      ...net,
      invariants: [],
      places: net.places.map(({ final, ...rest }) => rest),
      transitions: net.transitions.map(({ api, ...rest }) => rest),
    });
  return bare(one) === bare(other);
}
