import { counted } from "../base/text/plurals";
import type { Criterion } from "../paths/analysis";

/** Each ends the sentence "Write tests that". */
export const COVERING: Record<Criterion, string> = {
  minimal: "follow every path of the minimal set",
  basis: "follow a basis set of paths",
  all: "follow every path",
  node: "reach every node",
  edge: "take every edge",
  "edge-pair": "take every pair of edges",
  prime: "tour every prime path",
  "all-defs": "take every definition to a use",
  "all-uses": "take every definition to each of its uses",
  "all-du-paths": "tour every du-path",
  mcdc: "achieve MC/DC",
};

/** The first few names, and how many more there are. */
export function listed(names: string[], most = 4): string {
  const shown =
    names.length > most ? [...names.slice(0, most - 1), `${names.length - most + 1} more`] : names;
  return new Intl.ListFormat("en-GB").format(shown);
}

export function atMost(count: number | undefined, noun: string): string {
  return count === undefined ? "" : ` in at most ${counted(count, noun)}`;
}
