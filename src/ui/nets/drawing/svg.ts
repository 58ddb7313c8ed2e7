import { writeXml } from "../../../base/xml";
import type { ArcKind } from "../../../nets/net";
import type { Arrow, Scene } from "./figures";
import { type Box, fromCorner, grown } from "./geometry";
import { FONT_SIZES, type Text, type TextRole } from "./labels";
import { CHIP_RADIUS, type Tokens } from "./tokens";

// A picture goes on a slide or on paper, so it is dark on white whatever the page's theme.
const INK = "#1b2030";
const MUTED = "#5a6375";
const LINE = { $stroke: MUTED, "$stroke-width": 1.4 };
const COLOURS: Partial<Record<TextRole, string>> = { detail: MUTED, value: "#ffffff" };
const HEADS: Record<ArcKind, string | undefined> = {
  input: "arrow",
  output: "arrow",
  read: undefined,
  inhibitor: "ring",
  reset: "diamond",
};
const MARKER = {
  $markerWidth: 13,
  $markerHeight: 12,
  $refX: 11.5,
  $refY: 6,
  $orient: "auto",
  $markerUnits: "userSpaceOnUse",
};
const MARKERS = [
  { $id: "arrow", ...MARKER, path: { $d: "M2 2 12 6 2 10z", $fill: MUTED } },
  { $id: "ring", ...MARKER, circle: { $cx: 7, $cy: 6, $r: 4.3, $fill: "#ffffff", ...LINE } },
  { $id: "diamond", ...MARKER, path: { $d: "M1 6 6.5 2 12 6 6.5 10z", $fill: MUTED } },
];
const MARGIN = 16;

function round(value: number): number {
  return Math.round(value * 10) / 10;
}

function rectangle(box: Box, $rx: number, $fill: string): object {
  const { x, y, width, height } = fromCorner(box);
  return { $x: round(x), $y: round(y), $width: round(width), $height: round(height), $rx, $fill };
}

function arrow({ kind, line }: Arrow): object {
  return {
    $points: line.map(({ x, y }) => `${round(x)},${round(y)}`).join(" "),
    "$marker-end": HEADS[kind] && `url(#${HEADS[kind]})`,
    "$stroke-dasharray": kind === "reset" ? "6 3" : undefined,
  };
}

/** The baseline is given outright, since office programs ignore `dominant-baseline`. */
function label({ text, role, x, y }: Text): object {
  const size = FONT_SIZES[role];
  return {
    $x: round(x),
    $y: round(y + 0.34 * size),
    "$font-size": size,
    $fill: COLOURS[role] ?? INK,
    "#text": text,
  };
}

export function pictureOf(scene: Scene, tokens: Tokens, title: string): { svg: string; frame: Box } {
  const frame = grown(scene.bounds, MARGIN);
  const [$width, $height] = [round(frame.width), round(frame.height)];
  const figures = [...scene.figures.values()].map((figure) =>
    rectangle(figure, figure.radius, figure.kind === "place" ? "#ffffff" : "#f1f3f7"),
  );
  const svg = {
    $xmlns: "http://www.w3.org/2000/svg",
    $width,
    $height,
    $viewBox: [round(frame.x - $width / 2), round(frame.y - $height / 2), $width, $height].join(" "),
    "$font-family": "'Source Code Pro', Menlo, Consolas, monospace",
    "$text-anchor": "middle",
    title,
    defs: { marker: MARKERS },
    rect: rectangle(frame, 0, "#ffffff"),
    g: [
      { $fill: "none", ...LINE, polyline: [...scene.arrows.values()].map(arrow) },
      { $stroke: INK, "$stroke-width": 1.5, rect: figures },
      { rect: tokens.chips.map((chip) => rectangle(chip, CHIP_RADIUS, INK)) },
    ],
    text: [...scene.texts, ...tokens.texts].map(label),
  };
  return { svg: writeXml({ svg }), frame };
}
