import { Graph, graphlib, layout } from "@dagrejs/dagre";
import type { Point } from "../../../nets/net";
import { boundsOf, distance, normal, segmentsOf, snap } from "../drawing/geometry";
import type { Arrangement, LayoutGraph } from "./graph";
import { pack } from "./packed";

type Direction = "LR" | "TB";

/** dagre's time grows steeply with links that span many layers, so beyond this it gets none of those. */
const MAX_ROUTED_LINKS = 160;
/** dagre recurses along a chain, and a worker has little stack. */
const MAX_LAYERS = 300;
/** Width over height. */
const SCREEN_SHAPE = 1.4;
const STRIP_SHAPE = 4;
const ROW_GAP = 110;
/** What fits in this height gains nothing by being smaller. */
const SMALLEST_SCREEN = 450;
/** Layers show the flow, which is worth some zooming in, but not more than this. */
const MOST_OVERSIZE = 2;

/** How far each node is from a start. What no start leads to is measured from the first of its nodes. */
function depthsOf({ nodes, links }: LayoutGraph): number[] {
  const successors = nodes.map((): number[] => []);
  for (const { from, to } of links) successors[from]?.push(to);
  const depths: number[] = [];
  const indices = [...nodes.keys()];
  for (const roots of [indices.filter((node) => nodes[node]?.isStart), ...indices.map((node) => [node])]) {
    const queue = roots.filter((root) => depths[root] === undefined);
    for (const root of queue) depths[root] = 0;
    for (const node of queue)
      for (const next of successors[node] ?? []) {
        if (depths[next] !== undefined) continue;
        depths[next] = (depths[node] ?? 0) + 1;
        queue.push(next);
      }
  }
  return depths;
}

/** dagre breaks cycles depth first, which can string a net out. This turns each back where it nears a start. */
function backLinks({ links }: LayoutGraph, depths: number[]): boolean[] {
  const graph = new Graph();
  for (const { from, to } of links) graph.setEdge(String(from), String(to));
  const parts = new Map(
    graphlib.alg.tarjan(graph).flatMap((part) => part.map((node) => [Number(node), part])),
  );
  return links.map(
    ({ from, to }) =>
      parts.get(from) === parts.get(to) && ((depths[to] ?? 0) - (depths[from] ?? 0) || to - from) < 0,
  );
}

/** Drops the points that a straight line would pass anyway. */
function simplified(points: Point[]): Point[] {
  const [first, last] = [points[0] as Point, points.at(-1) as Point];
  const side = normal(first, last);
  const offsets = points.map((point) =>
    distance(first, last) === 0
      ? distance(first, point)
      : Math.abs((point.x - first.x) * side.x + (point.y - first.y) * side.y),
  );
  const farthest = offsets.indexOf(Math.max(...offsets));
  if ((offsets[farthest] ?? 0) < 22) return [first, last];
  return [...simplified(points.slice(0, farthest + 1)), ...simplified(points.slice(farthest)).slice(1)];
}

/** A few wide layers are moved apart, into the room that the screen has anyway. */
function stretched({ positions, bends }: Arrangement, rankdir: Direction, shape: number): Arrangement {
  const { width, height } = boundsOf(positions);
  const slack = rankdir === "LR" ? (height * shape) / (width || 1) : width / shape / (height || 1);
  const factor = Math.max(1, Math.min(0.9 * slack, 1 + positions.length / 20));
  const moved = ({ x, y }: Point): Point =>
    snap(rankdir === "LR" ? { x: x * factor, y } : { x, y: y * factor });
  return { positions: positions.map(moved), bends: bends.map((points) => points.map(moved)) };
}

/** A long chain winds to and fro in rows, since in one it would be a hair's breadth on the screen. */
function folded(arrangement: Arrangement, shape: number): Arrangement {
  const { x, width, height } = boundsOf(arrangement.positions);
  const row = height + ROW_GAP;
  if (width < 10 * shape * row) return arrangement;
  const length = Math.sqrt(width * row * shape);
  const positions = arrangement.positions.map((position) => {
    const far = position.x - x + width / 2;
    const [turn, rest] = [Math.floor(far / length), far % length];
    return snap({ x: turn % 2 === 0 ? rest : length - rest, y: position.y + turn * row });
  });
  return { positions, bends: [] };
}

function crossingsIn({ links }: LayoutGraph, { positions, bends }: Arrangement): number {
  const segments = links.flatMap(({ from, to }, index) =>
    segmentsOf([positions[from], ...(bends[index] ?? []), positions[to]] as Point[]),
  );
  const parts = ([a, b]: [Point, Point], ends: [Point, Point]): boolean => {
    const [one = 0, other = 0] = ends.map(({ x, y }) => (b.x - a.x) * (y - a.y) - (b.y - a.y) * (x - a.x));
    return one * other < 0;
  };
  return segments.reduce(
    (sum, one, index) =>
      sum + segments.slice(index).filter((other) => parts(one, other) && parts(other, one)).length,
    0,
  );
}

function inColumns({ nodes }: LayoutGraph, depths: number[]): Arrangement {
  const pitch = Math.max(...nodes.map(({ width }) => width)) + 40;
  const filled: number[] = [];
  const positions = nodes.map(({ height }, node) => {
    const depth = depths[node] ?? 0;
    const y = filled[depth] ?? 0;
    filled[depth] = y + height + 40;
    return snap({ x: depth * pitch, y });
  });
  return { positions, bends: [] };
}

function arrangeTowards(
  { nodes, links, isStrip }: LayoutGraph,
  isBack: boolean[],
  rankdir: Direction,
): Arrangement {
  const graph = new Graph({ multigraph: true });
  graph.setGraph({ rankdir, nodesep: isStrip ? 10 : 20, edgesep: isStrip ? 4 : 16, ranksep: 40 });
  nodes.forEach(({ width, height }, index) => void graph.setNode(String(index), { width, height }));
  const edges = links.map(({ from, to, width, height }, index) => {
    const [v, w] = isBack[index] ? [to, from] : [from, to];
    const edge = { v: String(v), w: String(w), name: String(index) };
    if (from !== to) graph.setEdge(edge, { width, height, labelpos: "c" });
    return edge;
  });
  layout(graph);
  const positions = nodes.map((_, index) => snap(graph.node(String(index)) as Point));
  const bends = edges.map((edge, index) => {
    const points: Point[] = graph.edge(edge)?.points ?? [];
    // A link between neighbouring layers has one inner point, and is better straight.
    if (points.length <= 3) return [];
    const line = [positions[Number(edge.v)], ...points.slice(1, -1), positions[Number(edge.w)]] as Point[];
    const inner = simplified(line).slice(1, -1).map(snap);
    return isBack[index] ? inner.toReversed() : inner;
  });
  const shape = isStrip ? STRIP_SHAPE : SCREEN_SHAPE;
  return folded(stretched({ positions, bends }, rankdir, shape), shape);
}

/** Tries both directions and both ways to break cycles, and takes what is smallest and least tangled. */
function inLayers(input: LayoutGraph): Arrangement {
  const { nodes, links, isStrip } = input;
  if (nodes.length === 0) return { positions: [], bends: [] };
  const depths = depthsOf(input);
  if (Math.max(...depths) > MAX_LAYERS) return folded(inColumns(input, depths), SCREEN_SHAPE);
  if (links.length > MAX_ROUTED_LINKS) {
    const onward = links.filter(({ from, to }) => depths[to] === (depths[from] ?? 0) + 1);
    return { ...arrangeTowards({ ...input, links: onward }, [], "LR"), bends: [] };
  }
  const isBack = backLinks(input, depths);
  if (isStrip) return arrangeTowards(input, isBack, "LR");
  const tries = (isBack.includes(true) ? [isBack, []] : [isBack]).flatMap((turned) =>
    (["LR", "TB"] as const).map((rankdir) => {
      const arrangement = arrangeTowards(input, turned, rankdir);
      const { width, height } = boundsOf(arrangement.positions);
      const extent = Math.max(SMALLEST_SCREEN, width / SCREEN_SHAPE, height);
      return {
        arrangement,
        cost: extent * (1 + (2 * crossingsIn(input, arrangement)) / (links.length || 1)),
      };
    }),
  );
  return tries.reduce((best, each) => (each.cost < 0.9 * best.cost ? each : best)).arrangement;
}

export function arrange(input: LayoutGraph): Arrangement {
  const { packInto, fallback } = input;
  if (packInto) return pack(input, packInto);
  const layers = inLayers(input);
  if (!fallback?.packInto) return layers;
  const { width, height } = boundsOf(layers.positions);
  const oversize = Math.max(width / fallback.packInto.width, height / fallback.packInto.height);
  return oversize > MOST_OVERSIZE ? arrange(fallback) : layers;
}
