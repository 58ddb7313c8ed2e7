import { getOrInsert } from "../../base/collections";
import type { CheckedNet } from "../checked";
import { type Bag, includes, type Marking } from "../language/bag";
import { pathTo, type Space, shortestRun } from "./space";
import type { UnboundedWitness } from "./state-space";

/** About the most bags that one check may decode, and the most pairs of markings that it may compare. */
const EFFORT = 1_000_000;

/**
 * Looks along the shortest run to a state for a marking that covers an earlier one (Karp and Miller). What
 * lies between can then be repeated, unless the extra tokens meet a capacity, an inhibitor or a reset.
 */
export function seekWitness(
  net: CheckedNet,
  space: Space,
  state: number,
): { witness?: UnboundedWitness; cost: number } {
  const path = pathTo(space, state, Math.max(100, EFFORT / (10 + net.places.length)));
  const markings = path.map((each) => space.markingOf(each));
  const totals = markings.map((marking) => marking.reduce((sum, { size }) => sum + size, 0));
  let cost = path.length * (10 + net.places.length);
  const names = new Map<number, string>();
  const transitionAt = (at: number): string => {
    cost += 10;
    return getOrInsert(names, at, () => space.stepTo(path[at] as number).transition);
  };

  for (let end = Math.max(1, path.length - Math.ceil(EFFORT / path.length)); end < path.length; end++) {
    const later = markings[end] as Marking;
    const hindered = new Set<number>();
    let known = end;
    for (let start = end - 1; start >= 0; start--, cost++) {
      const earlier = markings[start] as Marking;
      if ((totals[start] as number) >= (totals[end] as number)) continue;
      const covers = ({ index, capacity }: CheckedNet["places"][number]): boolean => {
        const [more, fewer] = [later[index] as Bag, earlier[index] as Bag];
        cost++;
        return (
          (more.size === fewer.size || (capacity === Infinity && !hindered.has(index))) &&
          includes(more, fewer)
        );
      };
      if (!net.places.every(covers)) continue;
      for (; known > start; known--)
        for (const { kind, place } of net.transitionNamed.get(transitionAt(known))?.arcs ?? [])
          if (kind === "inhibitor" || kind === "reset") hindered.add(place.index);
      if (!net.places.every(covers)) continue;
      const prefix = shortestRun(space, path[start] as number);
      const loop = path.slice(start + 1, end + 1).map((each) => space.stepTo(each));
      const grown = net.places.filter(({ index }) => later[index]?.size !== earlier[index]?.size);
      return { witness: { prefix, loop, places: grown.map(({ name }) => name) }, cost };
    }
  }
  return { cost };
}
