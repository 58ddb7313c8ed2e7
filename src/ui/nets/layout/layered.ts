import { Graph, layout } from "@dagrejs/dagre";
import { boundsOf, distance, normal, type Point, snap } from "../drawing/geometry";

interface Size {
  width: number;
  height: number;
}

/** Nodes and links by their indices, with the room that each needs. The walk starts at the first node. */
export interface Sketch {
  nodes: Size[];
  links: (Size & { from: number; to: number })[];
  /** Without one, the direction is taken that suits a screen best. */
  direction?: "LR" | "TB";
}

export interface Arrangement {
  positions: Point[];
  bends: Point[][];
}

/** dagre's time grows steeply with links that span many layers, so beyond this it gets none of those. */
const MAX_ROUTED_LINKS = 160;
const SCREEN_SHAPE = 1.4;

/** Breadth first, so that the flow reads from where it starts. */
function depthsOf({ nodes, links }: Sketch): number[] {
  const successors = nodes.map((): number[] => []);
  for (const { from, to } of links) successors[from]?.push(to);
  const depths: number[] = [];
  for (const root of nodes.keys()) {
    if (depths[root] !== undefined) continue;
    depths[root] = 0;
    const queue = [root];
    for (const node of queue)
      for (const next of successors[node] ?? []) {
        if (depths[next] !== undefined) continue;
        depths[next] = (depths[node] ?? 0) + 1;
        queue.push(next);
      }
  }
  return depths;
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

function arrangeTowards(sketch: Sketch, rankdir: "LR" | "TB"): Arrangement {
  const { nodes, links } = sketch;
  const isDense = links.length > MAX_ROUTED_LINKS;
  const depths = depthsOf(sketch);
  const graph = new Graph({ multigraph: true });
  graph.setGraph({ rankdir, nodesep: 24, edgesep: 18, ranksep: isDense ? 110 : 44 });
  nodes.forEach((size, index) => void graph.setNode(String(index), { ...size }));
  links.forEach(({ from, to, width, height }, index) => {
    if (from !== to && (!isDense || depths[to] === (depths[from] ?? 0) + 1))
      graph.setEdge(String(from), String(to), { width, height, labelpos: "c" }, String(index));
  });
  layout(graph);
  const positions = nodes.map((_, index) => snap(graph.node(String(index)) as Point));
  const bends = links.map(({ from, to }, index) => {
    const points: Point[] = graph.edge(String(from), String(to), String(index))?.points ?? [];
    // A link between neighbouring layers has one inner point, and is better straight.
    if (isDense || points.length <= 3) return [];
    const line = [positions[from] as Point, ...points.slice(1, -1), positions[to] as Point];
    return simplified(line).slice(1, -1).map(snap);
  });
  return { positions, bends };
}

export function arrange(sketch: Sketch): Arrangement {
  if (sketch.nodes.length === 0) return { positions: [], bends: [] };
  if (sketch.direction) return arrangeTowards(sketch, sketch.direction);
  const extent = ({ positions }: Arrangement): number => {
    const { width, height } = boundsOf(positions);
    return Math.max(width / SCREEN_SHAPE, height);
  };
  const [across, down] = [arrangeTowards(sketch, "LR"), arrangeTowards(sketch, "TB")];
  return extent(across) <= 1.15 * extent(down) ? across : down;
}
