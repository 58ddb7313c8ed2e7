import { at } from "../graph/types";
import type { Stage } from "./unroll";

/** The first `limit` paths, depth first. */
export function allPaths(stages: Stage[], limit: number): number[][] {
  const start = at(stages, 0);
  const count = start.pathCount < limit ? Number(start.pathCount) : limit;
  return Array.from({ length: count }, (_, index) => pathNumbered(start, BigInt(index)));
}

function pathNumbered(start: Stage, index: bigint): number[] {
  const edges: number[] = [];
  let remaining = index;
  for (let stage = start; stage.steps.length > 0; ) {
    for (const { edge, to } of stage.steps) {
      if (remaining < to.pathCount) {
        edges.push(edge.id);
        stage = to;
        break;
      }
      remaining -= to.pathCount;
    }
  }
  return edges;
}
