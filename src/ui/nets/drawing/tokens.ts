import type { TokenText } from "../../../nets/marking";
import type { Point } from "../../../nets/net";
import { type Box, type Outline, shifted } from "./geometry";
import { blockSize, FONT_SIZES, shortened, sizeOf, stacked, type Text, type TextRow } from "./labels";

/** Tokens as they are drawn: a dot is a chip without a text. */
export interface Tokens {
  chips: Box[];
  texts: Text[];
}

export const CHIP_RADIUS = 8.5;
const DOT = 9;
const CHIP_HEIGHT = 17;
const CHIP_GAP = 3;
const CHIP_PADDING = 8;
const ROWS = 2;

function dotsAbout(centre: Point, count: number): Box[] {
  const reach = [0, 0, 6.5, 7.5, 9, 10.5][count] ?? 0;
  const turn = count % 2 === 1 ? -Math.PI / 2 : count === 4 ? Math.PI / 4 : 0;
  return Array.from({ length: count }, (_, index) => {
    const angle = turn + (2 * Math.PI * index) / count;
    return { ...shifted(centre, { x: Math.cos(angle), y: Math.sin(angle) }, reach), width: DOT, height: DOT };
  });
}

function chipWidth(text: string): number {
  return Math.max(CHIP_HEIGHT, sizeOf({ text, role: "value" }).width + CHIP_PADDING);
}

function rowWidth(row: string[]): number {
  return row.reduce((sum, text) => sum + chipWidth(text) + CHIP_GAP, -CHIP_GAP);
}

function lengthFor(room: number): number {
  return Math.floor((room - CHIP_PADDING) / (0.6 * FONT_SIZES.value));
}

/** What does not fit is counted in a last chip. */
function rowsOf(tokens: TokenText[], room: number): string[][] {
  const texts = tokens
    .slice(0, 16)
    .map(({ text, count }) => shortened(count > 1 ? `${count}×${text}` : text, lengthFor(room)));
  for (let shown = texts.length; ; shown--) {
    const hidden = tokens.slice(shown).reduce((sum, { count }) => sum + count, 0);
    const rows: string[][] = [];
    for (const text of [...texts.slice(0, shown), ...(hidden > 0 ? [`+${abridged(hidden)}`] : [])]) {
      const last = rows.at(-1);
      if (last && rowWidth([...last, text]) <= room) last.push(text);
      else rows.push([text]);
    }
    if (rows.length <= ROWS) return rows;
  }
}

/** A lone token with a long value, as a queue has, takes both rows. */
function tallChip(centre: Point, text: string, length: number): Tokens {
  const cut = text.lastIndexOf(" ", length) > 0 ? text.lastIndexOf(" ", length) : length;
  const rows = [text.slice(0, cut), shortened(text.slice(cut).trim(), length)].map(
    (row): TextRow => ({ text: row, role: "value" }),
  );
  const { width, height } = blockSize(rows);
  return {
    chips: [{ x: centre.x, y: centre.y, width: width + CHIP_PADDING, height: height + 3 }],
    texts: stacked(rows, centre),
  };
}

function chipsAbout(centre: Point, rows: string[][]): Tokens {
  const placed = rows.flatMap((row, index) => {
    const y = centre.y + (index - (rows.length - 1) / 2) * (CHIP_HEIGHT + 2);
    let right = centre.x - rowWidth(row) / 2 - CHIP_GAP;
    return row.map((text) => {
      const width = chipWidth(text);
      right += width + CHIP_GAP;
      return { text, chip: { x: right - width / 2, y, width, height: CHIP_HEIGHT } };
    });
  });
  return {
    chips: placed.map(({ chip }) => chip),
    texts: placed.flatMap(({ text, chip }) => stacked([{ text, role: "value" }], chip)),
  };
}

function abridged(count: number): string {
  return count < 10_000 ? String(count) : count.toLocaleString("en", { notation: "compact" });
}

export function tokensAtRest(place: Outline, tokens: TokenText[]): Tokens {
  const [first] = tokens;
  const room = place.width - 14;
  if (tokens.length === 1 && first?.count === 1 && first.text.length > lengthFor(room))
    return tallChip(place, first.text, lengthFor(room));
  if (first?.text !== "") return chipsAbout(place, rowsOf(tokens, room));
  return first.count <= 5
    ? { chips: dotsAbout(place, first.count), texts: [] }
    : { chips: [], texts: stacked([{ text: abridged(first.count), role: "count" }], place) };
}

/** Tokens on their way along an arc, about the origin. */
export function tokensInFlight(tokens: TokenText[]): Tokens {
  const [first, origin] = [tokens[0], { x: 0, y: 0 }];
  if (first?.text !== "") return chipsAbout(origin, rowsOf(tokens, 180));
  return first.count === 1
    ? { chips: [{ ...origin, width: 12, height: 12 }], texts: [] }
    : chipsAbout(origin, [[`×${abridged(first.count)}`]]);
}
