import { seededRandom } from "../../../base/random";
import type { Point } from "../../../nets/net";
import { type Size, snap } from "../drawing/geometry";
import type { Arrangement, LayoutGraph } from "./graph";

// In a net whose few places are shared by many transitions, layers leave most of the screen empty.
// This fills rows instead, and swaps nodes about until those that are linked lie close.

const GAP = { x: 17, y: 12 };
/** What a sparse net's gaps may grow to. */
const WIDEST_GAP = { x: 70, y: 50 };
const SWAPS_PER_NODE = 900;

type Rows = number[][];

function widthOf({ nodes }: LayoutGraph, row: number[]): number {
  return row.reduce((sum, node) => sum + (nodes[node]?.width ?? 0) + GAP.x, -GAP.x);
}

/** As many rows as give the whole that shape. */
function inRows(input: LayoutGraph, shape: number): Rows {
  const all = [...input.nodes.keys()];
  const pitch = Math.max(...input.nodes.map(({ height }) => height)) + GAP.y;
  const extent = (count: number): number => Math.max(widthOf(input, all) / count / shape, count * pitch);
  const count = all.reduce((best, index) => (extent(index + 1) < extent(best) ? index + 1 : best), 1);
  return Array.from({ length: count }, (_, row) => all.filter((node) => node % count === row));
}

/** Simulated annealing, with a fixed seed. A row that is wider than the others costs too. */
function untangle(input: LayoutGraph, rows: Rows, shape: number): void {
  const random = seededRandom(1);
  const slots = rows.flatMap((row, down) =>
    row.map((_, across) => ({
      row,
      across,
      x: (shape * (across + 0.5)) / row.length,
      y: (down + 0.5) / rows.length,
    })),
  );
  type Slot = (typeof slots)[number];
  const nodeIn = ({ row, across }: Slot): number => row[across] as number;
  const slotOf = slots.toSorted((one, other) => nodeIn(one) - nodeIn(other));
  const neighbours = input.nodes.map(() => new Set<number>());
  for (const { from, to } of input.links) {
    neighbours[from]?.add(to);
    neighbours[to]?.add(from);
  }
  const meanWidth = widthOf(input, rows.flat()) / rows.length;
  const costOf = (slot: Slot): number => {
    let cost = 200 * (widthOf(input, slot.row) / meanWidth - 1) ** 2;
    for (const node of neighbours[nodeIn(slot)] ?? []) {
      const { x, y } = slotOf[node] as Slot;
      cost += (x - slot.x) ** 2 + (y - slot.y) ** 2;
    }
    return cost;
  };
  const swap = (one: Slot, other: Slot): void => {
    const [first, second] = [nodeIn(one), nodeIn(other)];
    [one.row[one.across], other.row[other.across]] = [second, first];
    [slotOf[first], slotOf[second]] = [other, one];
  };
  const anySlot = (): Slot => slots[Math.floor(random() * slots.length)] as Slot;
  const swaps = SWAPS_PER_NODE * slots.length;
  for (let left = swaps; left > 0; left--) {
    const [one, other] = [anySlot(), anySlot()];
    const before = costOf(one) + costOf(other);
    swap(one, other);
    const tolerance = -Math.log(random()) * (left / swaps) ** 3;
    if (costOf(one) + costOf(other) - before > tolerance) swap(one, other);
  }
}

export function pack(input: LayoutGraph, { width: roomAcross, height: roomDown }: Size): Arrangement {
  const { nodes } = input;
  const shape = roomAcross / roomDown;
  const rows = inRows(input, shape);
  untangle(input, rows, shape);

  const heights = rows.map((row) => Math.max(...row.map((node) => nodes[node]?.height ?? 0)));
  const tight = {
    width: Math.max(...rows.map((row) => widthOf(input, row))),
    height: heights.reduce((sum, height) => sum + height + GAP.y, -GAP.y),
  };
  // Whichever way there is room to spare, the gaps take it.
  const scale = Math.max(1, tight.width / roomAcross, tight.height / roomDown);
  const spareDown = (scale * roomDown - tight.height) / Math.max(1, rows.length - 1);
  const gapDown = Math.min(WIDEST_GAP.y, GAP.y + spareDown);
  const positions: Point[] = [];
  let top = 0;
  for (const [index, row] of rows.entries()) {
    const spare = scale * roomAcross - widthOf(input, row);
    const gap = Math.min(WIDEST_GAP.x, GAP.x + spare / Math.max(1, row.length - 1));
    let left = (spare - (gap - GAP.x) * (row.length - 1)) / 2;
    for (const node of row) {
      const width = nodes[node]?.width ?? 0;
      positions[node] = snap({ x: left + width / 2, y: top });
      left += width + gap;
    }
    top += (heights[index] ?? 0) + gapDown;
  }
  return { positions, bends: [] };
}
