import { groupBy } from "../../../base/collections";
import type { Point } from "../../../nets/net";
import type { ArrowPlan, Figure } from "./figures";
import { type Box, between, distance, exitPoint, grown, isInside, normal, shifted } from "./geometry";
import { Obstacles } from "./obstacles";

const LANE_WIDTH = 12;
const DETOURS = [45, -45, 75, -75, 110, -110];
const CORNER = 45;
const SHORTEST_END = 6;
const CORNER_STEPS = Array.from({ length: 11 }, (_, step) => step / 10);
/** In a denser net a detour only crosses something else. */
export const MAX_CAREFUL_ARCS = 300;

function rounded(points: Point[], reach: number): Point[] {
  return points.flatMap((corner, index) => {
    const [before, after] = [points[index - 1], points[index + 1]];
    if (!before || !after) return [corner];
    const towards = (other: Point): Point =>
      between(corner, other, Math.min(0.48, reach / (distance(corner, other) || 1)));
    const [start, end] = [towards(before), towards(after)];
    return CORNER_STEPS.map((share) =>
      between(between(start, corner, share), between(corner, end, share), share),
    );
  });
}

function leaving(outline: Figure, points: Point[]): Point[] {
  const first = points.findIndex((point) => !isInside(outline, point));
  const [within, beyond] = [points[first - 1], points[first]];
  if (!within || !beyond) return points;
  // A first stretch too short to have a direction would keep Cytoscape from drawing the arc at all.
  const [exit, rest] = [exitPoint(outline, within, beyond), points.slice(first)];
  return [exit, ...rest.slice(rest.findIndex((point) => distance(exit, point) >= SHORTEST_END))];
}

function trimmed({ from, to }: ArrowPlan, points: Point[]): Point[] {
  return leaving(to, leaving(from, points).toReversed()).toReversed();
}

/** Unbent arcs between the same two nodes run side by side. Each gets its distance from the middle. */
function lanesOf(links: ArrowPlan[]): Map<ArrowPlan, number> {
  const straight = links.filter(({ bends }) => bends.length === 0);
  const bundles = groupBy(straight, ({ from, to }) => [from.id, to.id].sort().join());
  const lanes = new Map<ArrowPlan, number>();
  for (const bundle of bundles.values()) {
    const width = Math.min(LANE_WIDTH, 24 / (bundle.length - 1));
    const sign = ({ from }: ArrowPlan): number => (from === bundle[0]?.from ? 1 : -1);
    for (const [index, link] of bundle.toSorted((a, b) => sign(b) - sign(a)).entries())
      lanes.set(link, sign(link) * ((bundle.length - 1) / 2 - index) * width);
  }
  return lanes;
}

/** Each arc's line from border to border: through its bends, or else straight, or around what is in the way. No detour leaves the `frame`. */
export function routesOf(nodes: Figure[], links: ArrowPlan[], frame?: Box): Point[][] {
  const lanes = lanesOf(links);
  const margins = new Map(nodes.map((node) => [node, grown(node, 3)]));
  const obstacles = new Obstacles([...margins.values()]);
  return links.map((link) => {
    const { from, to, bends } = link;
    if (bends.length > 0) return trimmed(link, rounded([from, ...bends, to], CORNER));
    const side = normal(from, to);
    const inLane = (point: Point): Point => shifted(point, side, lanes.get(link));
    const straight = trimmed(link, [inLane(from), inLane(to)]);
    const isClear = (line: Point[]): boolean =>
      obstacles.boxesOn(line).every((box) => box === margins.get(from) || box === margins.get(to));
    if (links.length > MAX_CAREFUL_ARCS || isClear(straight)) return straight;
    // Both directions must try the same side first, or a pair of arcs would part.
    const sign = Math.sign(to.x - from.x || to.y - from.y);
    for (const detour of DETOURS) {
      const corner = shifted(between(from, to), side, detour * sign);
      const line = trimmed(link, rounded([from, corner, to].map(inLane), Infinity));
      if (isClear(line) && (!frame || line.every((point) => isInside({ ...frame, radius: 0 }, point))))
        return line;
    }
    return straight;
  });
}
