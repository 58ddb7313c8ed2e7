import type { Point } from "../../../nets/net";
import { type Box, between, boundsOf, crosses, distance, overlap, segmentsOf } from "./geometry";

const CELL = 100;
/** A file can put a node anywhere, and so make a line of any length. */
const MAX_PIECES = 60;

function cellsUnder({ x, y, width, height }: Box): string[] {
  const span = (centre: number, size: number): number[] => {
    const first = Math.floor((centre - size / 2) / CELL);
    const count = Math.floor((centre + size / 2) / CELL) - first + 1;
    return Array.from({ length: Math.min(count, MAX_PIECES) }, (_, index) => first + index);
  };
  return span(x, width).flatMap((column) => span(y, height).map((row) => `${column} ${row}`));
}

function cellsAlong(a: Point, b: Point): string[] {
  const pieces = Math.ceil(distance(a, b) / CELL) || 1;
  const at = (index: number): Point => between(a, b, index / pieces);
  return Array.from({ length: Math.min(pieces, MAX_PIECES) }, (_, index) =>
    cellsUnder(boundsOf([at(index), at(index + 1)])),
  ).flat();
}

function insert<T>(index: Map<string, T[]>, cells: string[], item: T): void {
  for (const cell of new Set(cells)) index.get(cell)?.push(item) ?? index.set(cell, [item]);
}

function lookUp<T>(index: Map<string, T[]>, cells: string[]): T[] {
  return [...new Set(cells.flatMap((cell) => index.get(cell) ?? []))];
}

/** What is on the page already, indexed by grid cell, so that a large net is drawn in linear time. */
export class Obstacles {
  private readonly boxes = new Map<string, Box[]>();
  private readonly segments = new Map<string, { a: Point; b: Point; line: Point[] }[]>();

  constructor(boxes: Box[] = []) {
    for (const box of boxes) this.addBox(box);
  }

  addBox(box: Box): void {
    insert(this.boxes, cellsUnder(box), box);
  }

  addLine(line: Point[]): void {
    for (const [a, b] of segmentsOf(line)) insert(this.segments, cellsAlong(a, b), { a, b, line });
  }

  areaUnder(box: Box): number {
    return lookUp(this.boxes, cellsUnder(box)).reduce((sum, other) => sum + overlap(box, other), 0);
  }

  linesThrough(box: Box): number {
    const hits = lookUp(this.segments, cellsUnder(box)).filter(({ a, b }) => crosses(box, a, b));
    return new Set(hits.map(({ line }) => line)).size;
  }

  boxesOn(line: Point[]): Box[] {
    return segmentsOf(line).flatMap(([a, b]) =>
      lookUp(this.boxes, cellsAlong(a, b)).filter((box) => crosses(box, a, b)),
    );
  }
}
