import { at } from "../../../paths/graph/types";
import type { Point } from "../../kit/canvas/bends";
import type { Arrow } from "./drawing";
import { type Placed, ROW_GAP, type Row } from "./placement";

/** How far inside a box's corner an arrow may meet it. */
const INSET = 20;
const LANE_GAP = 16;
const CLEARANCE = 8;

/** A vertical line to the right of some rows, shared by the arrows that go the same way to one node. */
interface Lane {
  first: number;
  last: number;
  arrows: Arrow[];
  x: number;
}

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
  return [
    { x, y: from.bottom },
    ...(endX === x
      ? []
      : [
          { x, y },
          { x: endX, y },
        ]),
    { x: endX, y: to.top },
  ];
}

/** Out to a lane and back: from a box's side if that is free, else by the gap below or above its row. */
function detour(rows: Row[], from: Placed, to: Placed, x: number, isBack: boolean): Point[] {
  const isOutermost = (box: Placed): boolean => at(rows, box.row).boxes.at(-1) === box;
  const [below, above] = [
    at(rows, from.row).bottom + ROW_GAP / 2 - 1,
    at(rows, to.row).top - ROW_GAP / 2 + 3,
  ];
  const leavesBySide = isOutermost(from) && from.row !== to.row && !(from.isLoop && isBack);
  const out = leavesBySide
    ? [
        { x: from.right, y: middleOf(from) },
        { x, y: middleOf(from) },
      ]
    : [
        { x: from.right - INSET, y: from.bottom },
        { x: from.right - INSET, y: below },
        { x, y: below },
      ];
  const entersBySide = isOutermost(to) && (isBack || !to.isFork);
  const back = entersBySide
    ? [
        { x, y: middleOf(to) },
        { x: to.right, y: middleOf(to) },
      ]
    : [
        { x, y: above },
        { x: to.right - INSET, y: above },
        { x: to.right - INSET, y: to.top },
      ];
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
export function route(rows: Row[], arrows: Arrow[]): Map<number, Point[]> {
  const boxes = new Map(rows.flatMap((row) => row.boxes.map((box) => [box.id, box] as const)));
  const endsOf = ({ from, to }: Arrow): [Placed, Placed] =>
    [boxes.get(from), boxes.get(to)] as [Placed, Placed];
  const routes = new Map<number, Point[]>();
  const lanes = new Map<string, Lane>();

  for (const arrow of arrows) {
    const [from, to] = endsOf(arrow);
    const isBeside = from.row === to.row && from.left < to.left;
    const direct = isBeside
      ? [
          { x: from.right, y: middleOf(from) },
          { x: to.left, y: middleOf(to) },
        ]
      : descend(rows, from, to);
    if (direct) {
      routes.set(arrow.id, direct);
      continue;
    }
    const key = `${to.id} ${from.row < to.row}`;
    const lane = lanes.get(key) ?? { first: to.row, last: to.row, arrows: [], x: 0 };
    lanes.set(key, {
      first: Math.min(lane.first, from.row),
      last: Math.max(lane.last, from.row),
      arrows: [...lane.arrows, arrow],
      x: 0,
    });
  }

  assignLanes(rows, [...lanes.values()]);
  for (const { arrows: sharing, x } of lanes.values()) {
    for (const arrow of sharing) routes.set(arrow.id, detour(rows, ...endsOf(arrow), x, arrow.back));
  }
  return routes;
}
