import { getOrInsert } from "../../../base/collections";
import { at, type Edge } from "../../../paths/graph/types";
import type { Point } from "../../kit/canvas/bends";
import { type Placed, ROW_GAP, type Row } from "./placement";

/** How far inside a box's corner an arrow may meet it. */
const INSET = 20;
const LANE_GAP = 16;
const CLEARANCE = 8;

/** A vertical line to the right of some rows, shared by the arrows that go the same way to one node. */
interface Lane {
  first: number;
  last: number;
  arrows: Edge[];
  x: number;
}

const point = (x: number, y: number): Point => ({ x, y });
const middleOf = ({ top, bottom }: Placed): number => (top + bottom) / 2;
const clampInto = (box: Placed, x: number): number =>
  Math.max(box.left + INSET, Math.min(x, box.right - INSET));

/** Straight down, with one step sideways at the end if need be. Nothing if a box is in the way. */
function descend(rows: Row[], from: Placed, to: Placed): Point[] | undefined {
  const between = rows.slice(from.row + 1, to.row).flatMap(({ boxes }) => boxes);
  const isFree = (x: number): boolean =>
    between.every(({ left, right }) => x < left - CLEARANCE || x > right + CLEARANCE);
  const x = [clampInto(from, to.left + INSET), from.left + INSET].find(isFree);
  if (x === undefined || to.row <= from.row) return undefined;
  const [endX, y] = [clampInto(to, x), at(rows, to.row).top - ROW_GAP / 2];
  const sidestep = endX === x ? [] : [point(x, y), point(endX, y)];
  return [point(x, from.bottom), ...sidestep, point(endX, to.top)];
}

/** Out to a lane and back: from a box's side if that is free, else by the gap below or above its row. */
function detour(rows: Row[], from: Placed, to: Placed, x: number, isBack: boolean): Point[] {
  const isOutermost = (box: Placed): boolean => at(rows, box.row).boxes.at(-1) === box;
  const below = at(rows, from.row).bottom + ROW_GAP / 2 - 1;
  const above = at(rows, to.row).top - ROW_GAP / 2 + 3;
  const leavesBySide = isOutermost(from) && from.row !== to.row && !(from.isLoop && isBack);
  const out = leavesBySide
    ? [point(from.right, middleOf(from)), point(x, middleOf(from))]
    : [point(from.right - INSET, from.bottom), point(from.right - INSET, below), point(x, below)];
  const entersBySide = isOutermost(to) && (isBack || !to.isFork);
  const back = entersBySide
    ? [point(x, middleOf(to)), point(to.right, middleOf(to))]
    : [point(x, above), point(to.right - INSET, above), point(to.right - INSET, to.top)];
  return [...out, ...back];
}

/** Short lanes go innermost, so that nested loops do not cross. */
function assignLanes(rows: Row[], lanes: Lane[]): void {
  const rightEdges = rows.map(({ boxes }) => boxes.at(-1)?.right ?? 0);
  for (const lane of lanes.toSorted((a, b) => a.last - a.first - (b.last - b.first))) {
    const isLabelled = lane.arrows.some(({ label }) => label);
    lane.x = Math.max(...rightEdges.slice(lane.first, lane.last + 1)) + LANE_GAP + (isLabelled ? 28 : 4);
    rightEdges.fill(lane.x - 4, lane.first, lane.last + 1);
  }
}

/** Each arrow's points, from its source's outline to its target's. Every stretch is level or upright. */
export function route(rows: Row[], arrows: Edge[]): Map<number, Point[]> {
  const boxes = new Map(rows.flatMap((row) => row.boxes.map((box) => [box.id, box] as const)));
  const endsOf = ({ from, to }: Edge): [Placed, Placed] =>
    [boxes.get(from), boxes.get(to)] as [Placed, Placed];
  const routes = new Map<number, Point[]>();
  const lanes = new Map<string, Lane>();

  for (const arrow of arrows) {
    const [from, to] = endsOf(arrow);
    const isBeside = from.row === to.row && from.left < to.left;
    const direct = isBeside
      ? [point(from.right, middleOf(from)), point(to.left, middleOf(to))]
      : descend(rows, from, to);
    if (direct) {
      routes.set(arrow.id, direct);
      continue;
    }
    const key = `${to.id} ${from.row < to.row}`;
    const lane = getOrInsert(lanes, key, () => ({ first: to.row, last: to.row, arrows: [], x: 0 }));
    lane.first = Math.min(lane.first, from.row);
    lane.last = Math.max(lane.last, from.row);
    lane.arrows.push(arrow);
  }

  assignLanes(rows, [...lanes.values()]);
  for (const { arrows: sharing, x } of lanes.values()) {
    for (const arrow of sharing) routes.set(arrow.id, detour(rows, ...endsOf(arrow), x, arrow.back ?? false));
  }
  return routes;
}
