import type { Point } from "../../../nets/net";

export interface Size {
  width: number;
  height: number;
}

/** A rectangle about its centre. */
export interface Box extends Point, Size {}

/** A box with round corners: a circle, a pill or a card. */
export interface Outline extends Box {
  radius: number;
}

export const ORIGIN: Point = { x: 0, y: 0 };
export const GRID = 10;

export function snap({ x, y }: Point): Point {
  // Adding zero turns -0 into 0.
  return { x: Math.round(x / GRID) * GRID + 0, y: Math.round(y / GRID) * GRID + 0 };
}

export function shifted({ x, y }: Point, by: Point, times = 1): Point {
  return { x: x + by.x * times, y: y + by.y * times };
}

export function distance(a: Point, b: Point): number {
  return Math.hypot(b.x - a.x, b.y - a.y);
}

export function between(a: Point, b: Point, share = 0.5): Point {
  return { x: a.x + (b.x - a.x) * share, y: a.y + (b.y - a.y) * share };
}

/** The unit vector at a right angle to the line from `a` to `b`. */
export function normal(a: Point, b: Point): Point {
  const length = distance(a, b);
  return length === 0 ? { x: 0, y: -1 } : { x: (b.y - a.y) / length, y: (a.x - b.x) / length };
}

export function segmentsOf(points: Point[]): [Point, Point][] {
  return points.slice(1).map((point, index) => [points[index] as Point, point]);
}

export function lengthOf(points: Point[]): number {
  return segmentsOf(points).reduce((sum, [a, b]) => sum + distance(a, b), 0);
}

/** The point that lies this share of the way along a line, and the line's normal there. */
export function along(points: Point[], share: number): { point: Point; side: Point } {
  let left = lengthOf(points) * share;
  for (const [a, b] of segmentsOf(points)) {
    const length = distance(a, b);
    if (length > 0 && left <= length) return { point: between(a, b, left / length), side: normal(a, b) };
    left -= length;
  }
  return { point: points.at(-1) ?? ORIGIN, side: { x: 0, y: -1 } };
}

/** The same box as SVG gives it, by its top left corner. */
export function fromCorner({ x, y, width, height }: Box): Point & Size {
  return { x: x - width / 2, y: y - height / 2, width, height };
}

export function grown<T extends Box>(box: T, margin: number): T {
  return { ...box, width: box.width + 2 * margin, height: box.height + 2 * margin };
}

export function overlap(a: Box, b: Box): number {
  const shared = (centres: number, one: number, other: number): number =>
    Math.max(0, Math.min(one, other, (one + other) / 2 - Math.abs(centres)));
  return shared(a.x - b.x, a.width, b.width) * shared(a.y - b.y, a.height, b.height);
}

export function crosses(box: Box, a: Point, b: Point): boolean {
  const [halfWidth, halfHeight] = [box.width / 2, box.height / 2];
  if (Math.abs((a.x + b.x) / 2 - box.x) > halfWidth + Math.abs(b.x - a.x) / 2) return false;
  if (Math.abs((a.y + b.y) / 2 - box.y) > halfHeight + Math.abs(b.y - a.y) / 2) return false;
  const { x, y } = normal(a, b);
  return (
    Math.abs((box.x - a.x) * x + (box.y - a.y) * y) <= halfWidth * Math.abs(x) + halfHeight * Math.abs(y)
  );
}

export function isInside({ x, y, width, height, radius }: Outline, point: Point): boolean {
  const dx = Math.max(0, Math.abs(point.x - x) - width / 2 + radius);
  const dy = Math.max(0, Math.abs(point.y - y) - height / 2 + radius);
  return Math.hypot(dx, dy) <= radius;
}

/** Where the line from a point within the outline to one beyond it leaves it. */
export function exitPoint(outline: Outline, within: Point, beyond: Point): Point {
  let [inner, outer] = [within, beyond];
  while (distance(inner, outer) > 0.25) {
    const middle = between(inner, outer);
    if (isInside(outline, middle)) inner = middle;
    else outer = middle;
  }
  return outer;
}

export function boundsOf(things: (Point & Partial<Box>)[]): Box {
  if (things.length === 0) return { x: 0, y: 0, width: 0, height: 0 };
  let [left, right, top, bottom] = [Infinity, -Infinity, Infinity, -Infinity];
  for (const { x, y, width = 0, height = 0 } of things) {
    [left, right] = [Math.min(left, x - width / 2), Math.max(right, x + width / 2)];
    [top, bottom] = [Math.min(top, y - height / 2), Math.max(bottom, y + height / 2)];
  }
  return { x: (left + right) / 2, y: (top + bottom) / 2, width: right - left, height: bottom - top };
}
