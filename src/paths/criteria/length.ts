import { GraphTooLarge } from "../graph/types";
const MAX_EDGES_IN_ALL = 3_000_000;

/** Gives a function that passes paths through, until they are too long together to hold or to print. */
export function lengthGuard(): (edges: number[]) => number[] {
  let total = 0;
  return (edges) => {
    total += edges.length;
    if (total > MAX_EDGES_IN_ALL) throw new GraphTooLarge("its paths have over 3 million edges in all");
    return edges;
  };
}
