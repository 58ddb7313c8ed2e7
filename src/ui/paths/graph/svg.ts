import { escapeXml } from "../../../base/text/escapes";
import { at, type Edge, type Graph, type GraphNode } from "../../../paths/graph/types";
import type { Point } from "../../kit/canvas/bends";
import type { Layout, Shape } from "./drawing";
import { hexagon, labelOffset } from "./elements";

// A file goes onto slides and paper, so it is dark on white in either theme.
const INK = "#1b2030";
const LINE = "#5a6375";
const ACCENT = "#4f46e5";
const FILLS = { plain: "#ffffff", decision: "#f1f3f7", lit: "#ecebfe" };
const CODE_FONT = "'Source Code Pro', 'DejaVu Sans Mono', Menlo, Consolas, monospace";
const TEXT_FONT = "Inter, Helvetica, Arial, sans-serif";
const MARGIN = 16;
const ROW_HEIGHT = 16;
const LOOP_REACH = 40;

export interface Highlighted {
  nodes: Set<number>;
  edges: Set<number>;
}

interface Picture {
  svg: string;
  width: number;
  height: number;
}

const round = (value: number): number => Math.round(value * 10) / 10;
const spell = ({ x, y }: Point): string => `${round(x)},${round(y)}`;

function tag(
  name: string,
  attributes: Record<string, string | number | false | undefined>,
  content?: string,
): string {
  const written = Object.entries(attributes).flatMap(([key, value]) =>
    value === false || value === undefined
      ? []
      : ` ${key}="${typeof value === "number" ? round(value) : value}"`,
  );
  return `<${name}${written.join("")}${content === undefined ? "/>" : `>${content}</${name}>`}`;
}

/** A rectangle about its centre. */
function rectangle({ x, y, width, height }: Omit<Shape, "id" | "label">, looks: object): string {
  return tag("rect", { x: x - width / 2, y: y - height / 2, width, height, ...looks });
}

/** Small text on a white ground: an arrow's label, or a node's name. */
function caption(shape: Omit<Shape, "id">, ground: object, ink: object): string {
  const font = { "text-anchor": "middle", "font-family": TEXT_FONT, "font-size": 11, ...ink };
  const text = tag("text", { x: shape.x, y: shape.y + 4, ...font }, escapeXml(shape.label));
  return rectangle(shape, { fill: FILLS.plain, ...ground }) + text;
}

function towards(from: Point, to: Point, distance: number): Point {
  const share = Math.min(0.5, distance / (Math.hypot(to.x - from.x, to.y - from.y) || 1));
  return { x: from.x + (to.x - from.x) * share, y: from.y + (to.y - from.y) * share };
}

function roundedPath(points: Point[], radius: number): string {
  const steps = points.map((point, index) => {
    const [before, after] = [points[index - 1], points[index + 1]];
    if (!before || !after) return `${before ? "L" : "M"}${spell(point)}`;
    return `L${spell(towards(point, before, radius))} Q${spell(point)} ${spell(towards(point, after, radius))}`;
  });
  return steps.join(" ");
}

function loopPath({ x, y, width, height }: Shape): string {
  const [side, rise] = [x + width * 0.43, height * 0.26];
  const far = side + LOOP_REACH;
  const controls = `${spell({ x: far, y: y - 3 * rise })} ${spell({ x: far, y: y + 3 * rise })}`;
  return `M${spell({ x: side, y: y - rise })} C${controls} ${spell({ x: side, y: y + rise })}`;
}

function arrow({ kind }: Edge, path: string, isLit: boolean): string {
  return tag("path", {
    d: path,
    fill: "none",
    stroke: isLit ? ACCENT : LINE,
    "stroke-width": isLit ? 2.6 : 1.3,
    "stroke-dasharray": kind === "exception" && "2 3",
    "marker-end": `url(#${isLit ? "lit" : "plain"})`,
  });
}

function arrowLabel(label: string, points: Point[]): string {
  const [start, next] = [at(points, 0), at(points, 1)];
  const offset = labelOffset(points);
  const x = start.x + Math.sign(next.x - start.x) * offset;
  const y = start.y + Math.sign(next.y - start.y) * offset;
  return caption({ x, y, label, width: label.length * 6 + 2, height: 12 }, {}, { fill: LINE });
}

function outline(shape: Shape, node: GraphNode, isBare: boolean, inset: number, paint: object): string {
  const { x, y } = shape;
  const [dx, dy] = [shape.width / 2 - inset, shape.height / 2 - inset];
  if (isBare) return tag("ellipse", { cx: x, cy: y, rx: dx, ry: dy, ...paint });
  if (node.kind !== "decision") {
    const rx = node.kind === "entry" || node.exit ? 14 - inset : 6;
    return rectangle({ x, y, width: 2 * dx, height: 2 * dy }, { rx, ...paint });
  }
  const corners = hexagon(2 * dx).map(([across, down]) => spell({ x: x + across * dx, y: y + down * dy }));
  return tag("polygon", { points: corners.join(" "), ...paint });
}

function box(shape: Shape, node: GraphNode, isBare: boolean, isLit: boolean): string {
  const { kind, exit, unreachable } = node;
  const plain = isLit ? FILLS.lit : kind === "decision" && !isBare ? FILLS.decision : FILLS.plain;
  const paint = {
    fill: kind !== "entry" ? plain : isLit ? ACCENT : INK,
    stroke: isLit ? ACCENT : LINE,
    "stroke-width": isLit ? 2 : 1.25,
    "stroke-dasharray": unreachable && "2 3",
  };
  const isDouble = exit === "raise" || (isBare && exit !== undefined);
  const isCentred = isBare || kind !== "block";
  const rows = shape.label.split("\n");
  const lines = rows.map((row, index) => {
    const place = {
      x: isCentred ? shape.x : shape.x - shape.width / 2 + 12,
      y: shape.y + (index - (rows.length - 1) / 2) * ROW_HEIGHT + (isBare ? 5 : 4),
    };
    const looks = { "text-anchor": isCentred && "middle", "font-size": isBare && 15 };
    return tag("text", { ...place, ...looks, fill: kind === "entry" ? FILLS.plain : INK }, escapeXml(row));
  });
  const outlines = (isDouble ? [0, 3] : [0]).map((inset) => outline(shape, node, isBare, inset, paint));
  return [...outlines, ...lines].join("");
}

function nameTag(name: Shape): string {
  return caption(name, { rx: name.height / 2, stroke: LINE }, { fill: INK, "font-weight": 600 });
}

function arrowHead(id: string, fill: string): string {
  const size = { viewBox: "0 0 9 9", markerWidth: 9, markerHeight: 9, markerUnits: "userSpaceOnUse" };
  return tag(
    "marker",
    { id, ...size, refX: 8, refY: 4.5, orient: "auto" },
    tag("path", { d: "M0,0 L9,4.5 L0,9 z", fill }),
  );
}

/** A picture that stands alone: it names no font file, style sheet or script. */
export function drawSvg(
  graph: Graph,
  { shapes, names, routes }: Layout,
  title: string,
  lit: Highlighted,
): Picture {
  const isBare = graph.names !== undefined;
  const byId = new Map(shapes.map((shape) => [shape.id, shape]));
  const extremes: Point[] = [...shapes, ...names].flatMap(({ x, y, width, height }) =>
    [-0.5, 0.5].map((half) => ({ x: x + half * width, y: y + half * height })),
  );
  const arrows: string[] = [];
  const labels: string[] = [];
  const litLast = [...routes].sort(([a], [b]) => Number(lit.edges.has(a)) - Number(lit.edges.has(b)));
  for (const [id, points] of litLast) {
    const edge = at(graph.edges, id);
    const looped = points.length === 0 ? byId.get(edge.from) : undefined;
    extremes.push(...points);
    if (looped) extremes.push({ x: looped.x + looped.width / 2 + LOOP_REACH, y: looped.y });
    const path = looped ? loopPath(looped) : roundedPath(points, isBare ? 24 : 7);
    arrows.push(arrow(edge, path, lit.edges.has(id)));
    if (edge.label) labels.push(arrowLabel(edge.label, points));
  }

  const [xs, ys] = [extremes.map(({ x }) => x), extremes.map(({ y }) => y)];
  const [x, y] = [Math.floor(Math.min(...xs)) - MARGIN, Math.floor(Math.min(...ys)) - MARGIN];
  const [width, height] = [Math.ceil(Math.max(...xs)) + MARGIN - x, Math.ceil(Math.max(...ys)) + MARGIN - y];
  const content = [
    tag("title", {}, escapeXml(title)),
    tag("defs", {}, arrowHead("plain", LINE) + arrowHead("lit", ACCENT)),
    tag("rect", { x, y, width, height, fill: FILLS.plain }),
    ...arrows,
    ...labels,
    ...shapes.map((shape) => box(shape, at(graph.nodes, shape.id), isBare, lit.nodes.has(shape.id))),
    ...names.map(nameTag),
  ];
  const frame = { viewBox: `${x} ${y} ${width} ${height}`, width, height };
  const text = { role: "img", "font-family": CODE_FONT, "font-size": 12, "xml:space": "preserve" };
  const root = { xmlns: "http://www.w3.org/2000/svg", ...frame, ...text };
  return { width, height, svg: `${tag("svg", root, `\n${content.join("\n")}\n`)}\n` };
}
