import type { Point } from "../../../nets/net";
import { along, type Box, grown, type Outline, overlap, type Size, shifted } from "./geometry";
import type { Obstacles } from "./obstacles";

export type TextRole = "name" | "detail" | "inscription" | "transition" | "count" | "value";

/** One row of text about its centre. All text is monospaced, so its size is known without a browser. */
export interface Text extends Box {
  text: string;
  role: TextRole;
  /** The id of the figure or the arrow that it labels. */
  of?: string;
}

export type TextRow = Pick<Text, "text" | "role">;

export const FONT_SIZES: Record<TextRole, number> = {
  name: 13,
  transition: 13,
  detail: 12,
  inscription: 12,
  count: 14,
  value: 12,
};

const GAP = 4;
const ROOM = 8;
const DIRECTIONS = [
  [0, 1],
  [0, -1],
  [1, 0],
  [-1, 0],
  [1, 1],
  [-1, 1],
  [1, -1],
  [-1, -1],
] as const;
const SHARES = [0.5, 0.4, 0.6, 0.3, 0.7, 0.2, 0.8];
const WIDE_CHARACTERS = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{Emoji_Presentation}]/gu;

export function sizeOf({ text, role }: TextRow): Size {
  const cells = [...text].length + 0.7 * (text.match(WIDE_CHARACTERS)?.length ?? 0);
  return { width: cells * 0.6 * FONT_SIZES[role], height: FONT_SIZES[role] + 3 };
}

export function blockSize(rows: TextRow[]): Size {
  const sizes = rows.map(sizeOf);
  return {
    width: Math.max(0, ...sizes.map(({ width }) => width)),
    height: sizes.reduce((sum, { height }) => sum + height, 0),
  };
}

export function shortened(text: string, length: number): string {
  const characters = [...text];
  return characters.length > length ? `${characters.slice(0, length - 1).join("")}…` : text;
}

/** Breaks after spaces and underscores, into three rows at most. */
export function wrapped(text: string, role: TextRole, length: number): TextRow[] {
  const rows: string[] = [];
  for (const word of text.match(/[^\s_]+[\s_]*|[\s_]+/g) ?? []) {
    const last = rows.at(-1);
    const joins = last !== undefined && ((last + word).trimEnd().length <= length || rows.length === 3);
    rows.push(joins ? rows.pop() + word : word);
  }
  return rows.map((row) => ({ text: shortened(row.trim(), length + 8), role }));
}

/** `lean` is -1 to range the rows left, 0 to centre them and 1 to range them right. */
export function stacked(rows: TextRow[], centre: Point, lean = 0): Text[] {
  const block = blockSize(rows);
  let top = centre.y - block.height / 2;
  return rows.map((row) => {
    const size = sizeOf(row);
    top += size.height;
    const x = centre.x + (lean * (block.width - size.width)) / 2;
    return { ...row, ...size, x, y: top - size.height / 2 };
  });
}

/** Takes the first spot with room about it, or else the least crowded. Covering text is far worse than covering a line. */
function settle<T extends Box>(
  spots: T[],
  obstacles: Obstacles,
  crowding: (spot: Box) => number = () => 0,
): T {
  let best = { spot: spots[0] as T, cost: Infinity };
  for (const [rank, spot] of spots.entries()) {
    const area = obstacles.areaUnder(grown(spot, 1));
    const harm = (area > 0 ? 50 + area : 0) + obstacles.linesThrough(grown(spot, 1)) + crowding(spot);
    const cost = harm + rank / 100;
    if (cost < best.cost) best = { spot, cost };
    if (harm === 0) break;
  }
  obstacles.addBox(best.spot);
  return best.spot;
}

export function besideNode(rows: TextRow[], node: Outline, obstacles: Obstacles): Text[] {
  if (rows.length === 0) return [];
  const size = blockSize(rows);
  const [across, down] = [(node.width + size.width) / 2, (node.height + size.height) / 2];
  const spots = [GAP, 14].flatMap((gap) => [
    ...DIRECTIONS.map(([dx, dy]) => ({
      x: dx * (across + gap - (dy === 0 ? -2 : node.radius / 2 + GAP)),
      y: dy * (down + gap),
      lean: -dx,
    })),
    // Beside a line that leaves from the middle of a side.
    ...DIRECTIONS.slice(4).flatMap(([dx, dy]) => [
      { x: dx * (size.width / 2 + 11), y: dy * (down + gap), lean: -dx },
      { x: dx * (across + gap), y: dy * (size.height / 2 + 11), lean: -dx },
    ]),
  ]);
  // A name close to another node, or to another name, is easily taken for that one's.
  const crowding = (spot: Box): number => {
    const about = grown(spot, ROOM);
    const touchesOthers = obstacles.areaUnder(about) > overlap(about, grown(node, 1)) + 1;
    return obstacles.linesThrough(about) / 10 + (touchesOthers ? 0.3 : 0);
  };
  const boxes = spots.map((offset) => ({ ...offset, ...size, ...shifted(node, offset) }));
  const spot = settle(boxes, obstacles, crowding);
  return stacked(rows, spot, spot.lean);
}

/** A terse scene leaves this spot free for every name, and lets its faint arcs pass behind. */
export function belowNode(rows: TextRow[], node: Outline, obstacles: Obstacles): Text[] {
  const size = blockSize(rows);
  const spot = { ...size, x: node.x, y: node.y + (node.height + size.height) / 2 + 2 };
  if (rows.length === 0 || obstacles.areaUnder(spot) > 0) return besideNode(rows, node, obstacles);
  obstacles.addBox(spot);
  return stacked(rows, spot);
}

export function besideLine(rows: TextRow[], line: Point[], obstacles: Obstacles): Text[] {
  if (rows.length === 0) return [];
  const size = blockSize(rows);
  const spots = [GAP, 12].flatMap((gap) =>
    SHARES.flatMap((share) => {
      const { point, side } = along(line, share);
      const reach = (Math.abs(side.x) * size.width + Math.abs(side.y) * size.height) / 2 + gap;
      const preferred = Math.sign(side.x * 0.1 - side.y) || 1;
      return [preferred, -preferred].map((sign) => ({ ...size, ...shifted(point, side, sign * reach) }));
    }),
  );
  return stacked(rows, settle(spots, obstacles));
}
