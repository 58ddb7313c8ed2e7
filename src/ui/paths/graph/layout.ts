import type { Graph } from "../../../paths/graph/types";
import { drawingOf, type Layout } from "./drawing";
import { place } from "./placement";
import { route } from "./routing";

/** Beyond this, redrawing would make typing stutter. */
const MAX_NODES = 500;
const MAX_BARE_EDGES = 150;
const NAME_HEIGHT = 17;

export function isTooLarge(graph: Graph, only?: Set<number>): boolean {
  return graph.names ? graph.edges.length > MAX_BARE_EDGES : (only?.size ?? graph.nodes.length) > MAX_NODES;
}

/** A function's graph, or only the given edges with their nodes. If wider than `room`, it takes one column. */
export function layOutCode(graph: Graph, only?: Set<number>, room = Infinity): Layout {
  const drawing = drawingOf(graph, only);
  const usual = place(drawing);
  const fits = usual.every(({ boxes }) => boxes.every(({ right }) => right <= room));
  const rows = fits ? usual : place(drawing, true);
  const boxes = rows.flatMap((row) => row.boxes);
  return {
    routes: route(rows, drawing.arrows),
    shapes: boxes.map((box) => ({ ...box, x: box.left + box.width / 2, y: box.top + box.height / 2 })),
    names: boxes.map(({ id, left, top }) => {
      const width = Math.max(NAME_HEIGHT, 7 * String(id).length + 7);
      return { id, label: String(id), width, height: NAME_HEIGHT, x: left + 9 - width / 2, y: top - 1 };
    }),
  };
}

/** A bare graph has no code to be laid out like, and its layout is loaded only when there is one. */
export async function layOut(graph: Graph): Promise<Layout> {
  return graph.names ? (await import("./bare-layout")).layOutBare(graph) : layOutCode(graph);
}
