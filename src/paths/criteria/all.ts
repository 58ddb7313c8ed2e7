import { at } from "../graph/types";
import type { UnrolledState } from "../graph/unroll";

/** The first `limit` paths, depth first. */
export function allPaths(unrolled: UnrolledState[], limit: number): number[][] {
  const start = at(unrolled, 0);
  const count = start.pathCount < limit ? Number(start.pathCount) : limit;
  return Array.from({ length: count }, (_, index) => pathNumbered(start, BigInt(index)));
}

function pathNumbered(start: UnrolledState, index: bigint): number[] {
  const edges: number[] = [];
  let remaining = index;
  for (let state = start; state.steps.length > 0; ) {
    for (const { edge, to } of state.steps) {
      if (remaining < to.pathCount) {
        edges.push(edge.id);
        state = to;
        break;
      }
      remaining -= to.pathCount;
    }
  }
  return edges;
}
