import type { Net, Place, Transition } from "../../../nets/net";
import { boundsOf, grown, type Point, shifted, snap } from "../drawing/geometry";
import { blockSize } from "../drawing/labels";
import { Obstacles } from "../drawing/obstacles";
import { arrowPlansOf, figurePlansOf } from "../drawing/scene";
import type { Arrangement, Sketch } from "./layered";

type Node = Place | Transition;

const STRIDE = { x: 130, y: 100 };
const SCALES = [1, 1.2, 1.4, 1.7, 2, 2.5, 3, 4];

export function nodesOf({ places, transitions }: Net): Node[] {
  return [...places, ...transitions];
}

/** The index counts through `nodesOf`. */
export function withPositions(net: Net, positionOf: (node: Node, index: number) => Point | undefined): Net {
  const moved = <T extends Node>(node: T, index: number): T => ({
    ...node,
    position: positionOf(node, index),
  });
  return {
    ...net,
    places: net.places.map(moved),
    transitions: net.transitions.map((node, index) => moved(node, net.places.length + index)),
  };
}

function withBends(net: Net, change: (bends: Point[]) => Point[]): Net {
  const transitions = net.transitions.map((transition) => ({
    ...transition,
    arcs: transition.arcs.map((arc) => ({ ...arc, bends: change(arc.bends ?? []) })),
  }));
  return { ...net, transitions };
}

/** Marked places come first, since that is where the flow starts. */
function flowOrder(net: Net): number[] {
  const nodes = nodesOf(net);
  const isMarked = (index: number): number => Number(!["", "0"].includes(net.places[index]?.tokens ?? ""));
  return [...nodes.keys()].sort((a, b) => isMarked(b) - isMarked(a));
}

export function sketchOf(net: Net): Sketch {
  const plans = figurePlansOf(net);
  const ordered = flowOrder(net).flatMap((index) => plans[index] ?? []);
  const indices = new Map(ordered.map(({ figure }, index) => [figure, index]));
  return {
    nodes: ordered.map(({ figure, beside }) => {
      const label = blockSize(beside);
      return { width: Math.max(figure.width, label.width), height: figure.height + 1.5 * label.height + 8 };
    }),
    links: arrowPlansOf(net, plans).map(({ from, to, beside }) => ({
      from: indices.get(from) ?? 0,
      to: indices.get(to) ?? 0,
      ...blockSize(beside),
    })),
  };
}

export function arranged(net: Net, { positions, bends }: Arrangement): Net {
  const found = new Map(flowOrder(net).map((node, index) => [node, positions[index]]));
  const waiting = bends.values();
  return withBends(
    withPositions(net, (_, index) => found.get(index)),
    () => waiting.next().value ?? [],
  );
}

/** The spots about a point, ring by ring. */
export function* spotsAbout(centre: Point, stride = STRIDE): Generator<Point, never> {
  for (let ring = 0; ; ring++) {
    const offsets = Array.from({ length: 2 * ring + 1 }, (_, index) => ring - index);
    const cells = offsets.flatMap((x) =>
      (Math.abs(x) === ring ? offsets : [ring, -ring]).map((y) => ({ x, y })),
    );
    for (const { x, y } of cells.sort((a, b) => Math.hypot(a.x, a.y) - Math.hypot(b.x, b.y)))
      yield snap(shifted(centre, { x: x * stride.x, y: y * stride.y }));
  }
}

/** Puts each node that has no position near its neighbours, and moves no other. */
export function filledIn(net: Net): Net {
  const nodes = nodesOf(net);
  if (nodes.every(({ position }) => position)) return net;
  const figures = figurePlansOf(net).map(({ figure }) => figure);
  const known = new Map(nodes.flatMap(({ name, position }) => (position ? [[name, position]] : [])));
  const neighbours = new Map(nodes.map(({ name }) => [name, [] as string[]]));
  for (const { name, arcs } of net.transitions)
    for (const { place } of arcs) {
      neighbours.get(name)?.push(place);
      neighbours.get(place)?.push(name);
    }
  const placed = figures.filter((_, index) => nodes[index]?.position);
  const obstacles = new Obstacles(placed);
  const { x, y, height } = boundsOf(placed);
  // Nodes with no neighbour share one search, which would otherwise start afresh for each.
  const below = spotsAbout({ x, y: y + height / 2 + STRIDE.y });
  return withPositions(net, ({ name, position }, index) => {
    const figure = figures[index];
    if (position || !figure) return position;
    const near = neighbours.get(name)?.flatMap((other) => known.get(other) ?? []) ?? [];
    const spots = near.length > 0 ? spotsAbout(boundsOf(near)) : below;
    for (;;) {
      const spot = spots.next().value;
      if (obstacles.areaUnder(grown({ ...figure, ...spot }, 24)) > 0) continue;
      obstacles.addBox({ ...figure, ...spot });
      known.set(name, spot);
      return spot;
    }
  });
}

/** The indices of the nodes that lie on an earlier one. */
function crowded(net: Net): Set<number> {
  const [nodes, obstacles, found] = [nodesOf(net), new Obstacles(), new Set<number>()];
  figurePlansOf(net).forEach(({ figure }, index) => {
    if (!nodes[index]?.position) return;
    if (obstacles.areaUnder(grown(figure, 22)) > 0) found.add(index);
    else obstacles.addBox(figure);
  });
  return found;
}

/** Other tools draw smaller nodes, so their coordinates are stretched until ours fit. Useless ones are dropped. */
export function spreadOut(net: Net): Net {
  const count = nodesOf(net).length;
  for (const scale of SCALES)
    for (const stretch of [1, 1.4]) {
      const scaled = ({ x, y }: Point): Point => snap({ x: x * scale * stretch, y: y * scale });
      const larger = withPositions(net, ({ position }) => position && scaled(position));
      const left = crowded(larger);
      if (left.size > count / 25) continue;
      const parted = withPositions(larger, ({ position }, index) => (left.has(index) ? undefined : position));
      return withBends(parted, (bends) => bends.map(scaled));
    }
  return withBends(
    withPositions(net, () => undefined),
    () => [],
  );
}
