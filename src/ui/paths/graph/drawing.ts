import { rowsOf } from "../../../paths/graph/text";
import { at, type Edge, edgesIn, type Graph, type GraphNode, nodesIn } from "../../../paths/graph/types";
import type { Point } from "../../kit/canvas/bends";

const MAX_COLUMNS = 34;
const MAX_ROWS = 5;
const CHARACTER_WIDTH = 7.25;
const ROW_HEIGHT = 16;

export interface Box {
  id: number;
  label: string;
  width: number;
  height: number;
  isFork: boolean;
  isLoop: boolean;
}

export interface Drawing {
  boxes: Box[];
  arrows: Edge[];
}

export interface Shape extends Point {
  id: number;
  label: string;
  width: number;
  height: number;
}

/** Where everything goes, for the canvas and for a file alike. A shape's point is its centre. */
export interface Layout {
  shapes: Shape[];
  /** The tags that show nodes' names, where their labels are code. */
  names: Shape[];
  /** By edge. One from a node to itself has no points. */
  routes: Map<number, Point[]>;
}

/** Shortens a row to fit its box. A `raise` loses its arguments first. */
function clip(text: string): string {
  if (text.length <= MAX_COLUMNS) return text;
  const short = text.replace(/^(raise [\w.]+)\(.*/, "$1(…)");
  return short.length > MAX_COLUMNS ? `${short.slice(0, MAX_COLUMNS - 1)}…` : short;
}

/** A clipped condition would mislead, so it may wrap onto three rows. */
function wrap(text: string): string[] {
  const operands = text.match(new RegExp(`\\S.{0,${MAX_COLUMNS - 1}}(?= (?:and|or) |$)`, "g")) ?? [];
  if (operands.length <= 3 && operands.join(" ") === text) return operands;
  // A row ends before a space, or after a dot, comma or opening bracket.
  const row = new RegExp(`\\S.{0,${MAX_COLUMNS - 1}}(?:(?=\\s|$)|(?<=[,([]|[^\\d]\\.))|\\S+`, "g");
  const rows = text.match(row) ?? [];
  const rest = rows.slice(0, 2).reduce((left, each) => left.slice(each.length).trimStart(), text);
  return [...rows.slice(0, 2), rest].filter(Boolean).map(clip);
}

/** A long block is folded to its first and last statements. */
function labelRows(node: GraphNode): string[] {
  const rows = rowsOf(node);
  if (node.kind === "entry")
    return rows.map((row) => (row.length > MAX_COLUMNS ? clip(row.replace(/\(.*/, "(…)")) : row));
  if (node.kind === "decision") return wrap(rows.join(" "));
  const folded =
    rows.length > MAX_ROWS ? [...rows.slice(0, 2), `⋯ ${rows.length - 4} more`, ...rows.slice(-2)] : rows;
  return [...(node.unreachable ? ["unreachable:"] : []), ...folded.map(clip)];
}

/** The whole graph, or only the given edges with their nodes. */
export function drawingOf(graph: Graph, only?: Set<number>): Drawing {
  const edges = only ? graph.edges.filter(({ id }) => only.has(id)) : edgesIn(graph);
  const touched = new Set(edges.flatMap(({ from, to }) => [from, to]));
  const boxes = (only ? graph.nodes : nodesIn(graph))
    .filter(({ id }) => !only || touched.has(id))
    .map((node): Box => {
      const rows = labelRows(node);
      const width =
        Math.max(...rows.map(({ length }) => length)) * CHARACTER_WIDTH + (node.kind === "block" ? 24 : 36);
      return {
        id: node.id,
        label: rows.join("\n"),
        width,
        height: rows.length * ROW_HEIGHT + 12,
        isFork: at(graph.outgoing, node.id).length > 1,
        isLoop: graph.loops.some(({ header }) => header === node.id),
      };
    });
  return { boxes, arrows: edges };
}
