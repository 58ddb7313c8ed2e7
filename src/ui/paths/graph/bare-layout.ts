import { Graph as Layered, layout } from "@dagrejs/dagre";
import { at, type Graph, nodeName } from "../../../paths/graph/types";
import type { Point } from "../../kit/canvas/bends";
import type { Layout, Shape } from "./drawing";

const DIAMETER = 36;
const CHARACTER_WIDTH = 9;
const MAX_CHARACTERS = 24;
/** Room on each side for the arrow from a node to itself. */
const LOOP_ROOM = 22;
const BOW = 13;

/** Where the line from a shape's centre towards a point leaves its ellipse. */
function rim({ x, y, width, height }: Shape, towards: Point): Point {
  const [dx, dy] = [towards.x - x, towards.y - y];
  const share = 1 / Math.hypot(dx / (width / 2 + 1), dy / (height / 2 + 1));
  return { x: x + dx * share, y: y + dy * share };
}

/** A point beside the middle of a line, so that the arrow that comes back passes on the other side. */
function bow(from: Point, to: Point): Point {
  const [dx, dy] = [to.x - from.x, to.y - from.y];
  const share = BOW / Math.hypot(dx, dy);
  return { x: from.x + dx / 2 - dy * share, y: from.y + dy / 2 + dx * share };
}

/** Circles in layers, as a textbook draws them. */
export function layOutBare(graph: Graph): Layout {
  const layered = new Layered({ multigraph: true }).setGraph({ nodesep: 44, ranksep: 30, edgesep: 30 });
  const sized = graph.nodes.map(({ id }) => {
    const letters = [...nodeName(graph, id)];
    const label =
      letters.length > MAX_CHARACTERS
        ? `${letters.slice(0, MAX_CHARACTERS - 1).join("")}…`
        : letters.join("");
    return { id, label, width: Math.max(DIAMETER, label.length * CHARACTER_WIDTH + 18), height: DIAMETER };
  });
  for (const { id, width, height } of sized) {
    const loops = at(graph.outgoing, id).some(({ to }) => to === id);
    layered.setNode(String(id), { width: width + (loops ? 2 * LOOP_ROOM : 0), height });
  }
  // Back edges are turned round here, so that the start is always on top.
  const endsOf = (id: number): { v: string; w: string; name: string } => {
    const { from, to } = at(graph.edges, id);
    return { v: String(Math.min(from, to)), w: String(Math.max(from, to)), name: String(id) };
  };
  for (const { id, from, to, back } of graph.edges)
    if (from !== to) layered.setEdge(endsOf(id), { weight: back ? 1 : 3 });
  layout(layered);

  const shapes = sized.map((shape): Shape => {
    const { x, y } = layered.node(String(shape.id));
    return { ...shape, x, y };
  });
  const routes = graph.edges.map(({ id, from, to, back }): [number, Point[]] => {
    if (from === to) return [id, []];
    const [start, end] = [at(shapes, from), at(shapes, to)];
    const inner: Point[] = layered.edge(endsOf(id)).points.slice(1, -1);
    const isAlone = !at(graph.outgoing, to).some((edge) => edge.to === from);
    const bends = inner.length === 1 ? (isAlone ? [] : [bow(start, end)]) : back ? inner.toReversed() : inner;
    return [id, [rim(start, bends[0] ?? end), ...bends, rim(end, bends.at(-1) ?? start)]];
  });
  return { shapes, names: [], routes: new Map(routes) };
}
