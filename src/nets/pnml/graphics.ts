import { groupBy } from "../../base/collections";
import type { Point } from "../net";
import type { PnmlArc, PnmlNode } from "./structure";
import { child, childrenOf, type Xml } from "./xml";

const PAGE_GAP = 160;
/** WoPeD saves an XOR as several transitions in one spot. */
const STACKING_STEP = 70;

function pointOf(xml: Xml | undefined, prefix = ""): Point | undefined {
  const coordinate = (axis: string): number => Number.parseFloat(xml?.attributes.get(prefix + axis) ?? "");
  const [x, y] = [coordinate("x"), coordinate("y")];
  return Math.abs(x) + Math.abs(y) < 1e9 ? { x, y } : undefined;
}

function bendsOf({ xml }: PnmlArc): Point[] {
  const positions = childrenOf(child(xml, "graphics"), "position");
  // PIPE's path includes both ends.
  const path = childrenOf(xml, "arcpath").slice(1, -1);
  return [...positions, ...path].flatMap((each) => pointOf(each) ?? []);
}

function extentOf(points: Point[]): { left: number; top: number; width: number; height: number } {
  const lowest = (of: (point: Point) => number): number =>
    points.reduce((min, point) => Math.min(min, of(point)), Infinity);
  const [left, top] = [lowest(({ x }) => x), lowest(({ y }) => y)];
  return { left, top, width: -lowest(({ x }) => -x) - left, height: -lowest(({ y }) => -y) - top };
}

/** Each page has its own coordinates, so several are set out in rows. */
function pageOffsets(drawn: Map<PnmlNode, Point>): Map<Xml, Point> {
  const pages = groupBy(drawn, ([{ page }]) => page);
  const columns = Math.ceil(Math.sqrt(pages.size));
  const offsets = new Map<Xml, Point>();
  let [x, y, bottom] = [0, 0, 0];
  for (const [page, nodes] of pages) {
    const { left, top, width, height } = extentOf(nodes.map(([, point]) => point));
    if (offsets.size % columns === 0) [x, y] = [0, bottom];
    offsets.set(page, pages.size === 1 ? { x: 0, y: 0 } : { x: x - left, y: y - top });
    x += width + PAGE_GAP;
    bottom = Math.max(bottom, y + height + PAGE_GAP);
  }
  return offsets;
}

export interface Drawing {
  positions: Map<PnmlNode, Point>;
  bendsOf: (arc: PnmlArc) => Point[];
}

export function drawingOf(nodes: PnmlNode[]): Drawing {
  const drawn = new Map<PnmlNode, Point>();
  for (const node of nodes) {
    const point = pointOf(child(child(node.xml, "graphics"), "position")) ?? pointOf(node.xml, "position");
    if (point) drawn.set(node, point);
  }
  const offsets = pageOffsets(drawn);
  const placed = ({ x, y }: Point, page: Xml): Point => {
    const offset = offsets.get(page) ?? { x: 0, y: 0 };
    return { x: Math.round(x + offset.x) + 0, y: Math.round(y + offset.y) + 0 };
  };
  const positions = new Map<PnmlNode, Point>();
  const stacks = new Map<string, number>();
  for (const [node, point] of drawn) {
    const { x, y } = placed(point, node.page);
    const below = stacks.get(`${x} ${y}`) ?? 0;
    stacks.set(`${x} ${y}`, below + 1);
    positions.set(node, { x, y: y + below * STACKING_STEP });
  }
  // Some tools give every node the same position rather than none.
  if (2 * stacks.size <= drawn.size && stacks.size <= offsets.size) positions.clear();
  return {
    positions,
    bendsOf(arc) {
      const isDrawnWhole = [arc.place, arc.transition].every(
        (node) => node.page === arc.page && positions.has(node),
      );
      const bends = isDrawnWhole ? bendsOf(arc).map((point) => placed(point, arc.page)) : [];
      return arc.isReversed ? bends.reverse() : bends;
    },
  };
}
