import { escapeXml } from "../../../base/text/escapes";
import type { ArcKind } from "../../../nets/net";
import { type Box, grown } from "./geometry";
import { FONT_SIZES, type Role, type Text } from "./labels";
import type { Arrow, Scene } from "./scene";
import { CHIP_RADIUS, type Tokens } from "./tokens";

// A picture goes on a slide or on paper, so it is dark on white whatever the page's theme.
const INK = "#1b2030";
const MUTED = "#5a6375";
const COLOURS: Record<Role, string> = {
  name: INK,
  transition: INK,
  count: INK,
  detail: MUTED,
  inscription: INK,
  value: "#ffffff",
};
const HEADS: Record<ArcKind, string | undefined> = {
  input: "arrow",
  output: "arrow",
  read: undefined,
  inhibitor: "ring",
  reset: "diamond",
};
const MARKERS = {
  arrow: `<path d="M2 2 12 6 2 10z" fill="${MUTED}"/>`,
  ring: `<circle cx="7" cy="6" r="4.3" fill="#ffffff" stroke="${MUTED}" stroke-width="1.4"/>`,
  diamond: `<path d="M1 6 6.5 2 12 6 6.5 10z" fill="${MUTED}"/>`,
};
const MARGIN = 16;

function number(value: number): number {
  return Math.round(value * 10) / 10;
}

function rectangle({ x, y, width, height }: Box, radius: number, style: string): string {
  const corner = `x="${number(x - width / 2)}" y="${number(y - height / 2)}"`;
  return `<rect ${corner} width="${number(width)}" height="${number(height)}" rx="${radius}" ${style}/>`;
}

function arrow({ kind, line }: Arrow): string {
  const points = line.map(({ x, y }) => `${number(x)},${number(y)}`).join(" ");
  const head = HEADS[kind] ? ` marker-end="url(#${HEADS[kind]})"` : "";
  const dashes = kind === "reset" ? ' stroke-dasharray="6 3"' : "";
  return `<polyline points="${points}" fill="none" stroke="${MUTED}" stroke-width="1.4"${head}${dashes}/>`;
}

/** The baseline is given outright, since office programs ignore `dominant-baseline`. */
function label({ text, role, x, y }: Text): string {
  const size = FONT_SIZES[role];
  return `<text x="${number(x)}" y="${number(y + 0.34 * size)}" font-size="${size}" fill="${COLOURS[role]}">${escapeXml(text)}</text>`;
}

export function pictureOf(scene: Scene, tokens: Tokens, title: string): { svg: string; frame: Box } {
  const frame = grown(scene.bounds, MARGIN);
  const [width, height] = [number(frame.width), number(frame.height)];
  const view = [number(frame.x - width / 2), number(frame.y - height / 2), width, height].join(" ");
  const lines = [
    `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}" viewBox="${view}" font-family="'Source Code Pro', Menlo, Consolas, monospace" text-anchor="middle">`,
    `<title>${escapeXml(title)}</title>`,
    "<defs>",
    ...Object.entries(MARKERS).map(
      ([id, shape]) =>
        `<marker id="${id}" markerWidth="13" markerHeight="12" refX="11.5" refY="6" orient="auto" markerUnits="userSpaceOnUse">${shape}</marker>`,
    ),
    "</defs>",
    rectangle(frame, 0, 'fill="#ffffff"'),
    ...[...scene.arrows.values()].map(arrow),
    ...[...scene.figures.values()].map((figure) =>
      rectangle(
        figure,
        figure.radius,
        `fill="${figure.kind === "place" ? "#ffffff" : "#f1f3f7"}" stroke="${INK}" stroke-width="1.5"`,
      ),
    ),
    ...tokens.chips.map((chip) => rectangle(chip, CHIP_RADIUS, `fill="${INK}"`)),
    ...[...scene.texts, ...tokens.texts].map(label),
    "</svg>\n",
  ];
  return { svg: lines.join("\n"), frame };
}
