import { getOrInsert } from "../../../base/collections";
import type { Point } from "../../../nets/net";
import { type Arc, type Net, type Place, type Transition, withArcs } from "../../../nets/net";
import { boundsOf, grown, shifted, snap } from "../drawing/geometry";
import { figurePlansOf } from "../drawing/net-scene";
import { Obstacles } from "../drawing/obstacles";
import type { Arrangement } from "./graph";

type Node = Place | Transition;

const STRIDE = { x: 130, y: 100 };
/** More nodes than this with no position are only put side by side. */
const MAX_CAREFUL_NODES = 100;
/** Further out, numbers are too coarse to draw with. */
const FARTHEST = 1e7;

export function nodesOf({ places, transitions }: Net): Node[] {
  return [...places, ...transitions];
}

export function elementCount(net: Net): number {
  return net.transitions.reduce((sum, { arcs }) => sum + arcs.length, nodesOf(net).length);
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

export function withBends(net: Net, change: (arc: Arc, transition: Transition) => Point[] | undefined): Net {
  return withArcs(net, (arc, transition) => ({ ...arc, bends: change(arc, transition) }));
}

export function arranged(net: Net, { positions, bends }: Arrangement): Net {
  const waiting = bends.values();
  return withBends(
    withPositions(net, (_, index) => positions[index]),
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

/** Moves every position and every bend. */
export function withPoints(net: Net, moved: (point: Point) => Point): Net {
  const placed = withPositions(net, ({ position }) => position && moved(position));
  return withBends(placed, ({ bends = [] }) => bends.map(moved));
}

/** Puts each node that has no position near its neighbours, and moves no other. */
export function filledIn(given: Net): Net {
  const limited = (value: number): number => Math.max(-FARTHEST, Math.min(FARTHEST, value));
  const net = withPoints(given, ({ x, y }) => ({ x: limited(x), y: limited(y) }));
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
  const isCareful = nodes.length - placed.length <= MAX_CAREFUL_NODES;
  const below = { x, y: y + height / 2 + STRIDE.y };
  // Nodes that want the same ground share one search, which would otherwise start afresh for each.
  const searches = new Map<string, Generator<Point, never>>();
  return withPositions(net, ({ name, position }, index) => {
    const figure = figures[index];
    if (position || !figure) return position;
    const near = neighbours.get(name)?.flatMap((other) => known.get(other) ?? []) ?? [];
    const centre = near.length > 0 && isCareful ? boundsOf(near) : below;
    const ground = `${Math.round(centre.x / STRIDE.x)} ${Math.round(centre.y / STRIDE.y)}`;
    const spots = getOrInsert(searches, ground, () => spotsAbout(centre));
    for (;;) {
      const spot = spots.next().value;
      if (obstacles.areaUnder(grown({ ...figure, ...spot }, 24)) > 0) continue;
      obstacles.addBox({ ...figure, ...spot });
      known.set(name, spot);
      return spot;
    }
  });
}
