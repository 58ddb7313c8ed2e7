import { describeStep } from "../../../nets/net";
import type { Graph as StateGraph } from "../../../nets/search/state-space";
import { shifted } from "../drawing/geometry";
import { blockSize, type Row, wrapped } from "../drawing/labels";
import { type ArrowPlan, composed, type Figure, type Scene } from "../drawing/scene";
import type { Arrangement, Sketch } from "../layout/sketch";

export type { StateGraph };

interface Link {
  from: number;
  to: number;
  label: Row[];
}

/** In a larger graph there is room for a state's number only, and then none for the edges' labels. */
const MAX_SPELLED_STATES = 16;
const MAX_LABELLED_LINKS = 100;

export function stateId(state: number): string {
  return `s${state}`;
}

export function linkId(from: number, to: number): string {
  return `s${from}-s${to}`;
}

/** Edges between the same two states are drawn as one. */
function linksOf({ edges }: StateGraph): Link[] {
  const bundles = new Map<string, { from: number; to: number; names: string[] }>();
  for (const { from, to, step } of edges) {
    const bundle = bundles.get(linkId(from, to)) ?? { from, to, names: [] };
    bundle.names.push(describeStep(step));
    bundles.set(linkId(from, to), bundle);
  }
  return [...bundles.values()].map(({ from, to, names }) => ({
    from,
    to,
    label: bundles.size > MAX_LABELLED_LINKS ? [] : wrapped(names.join(", "), "detail", 20),
  }));
}

function boxesOf({ states }: StateGraph): { rows: Row[]; width: number; height: number }[] {
  return states.map(({ marking }, index) => {
    const rows: Row[] =
      states.length > MAX_SPELLED_STATES
        ? [{ text: String(index), role: "transition" }]
        : wrapped(marking, "transition", 32);
    const { width, height } = blockSize(rows);
    return { rows, width: Math.max(32, width + 16), height: height + 10 };
  });
}

export function stateSketch(graph: StateGraph): Sketch {
  return {
    isStrip: true,
    nodes: boxesOf(graph).map(({ width, height }, state) => ({ width, height, isStart: state === 0 })),
    links: linksOf(graph).map(({ from, to, label }) => ({ from, to, ...blockSize(label) })),
  };
}

export function stateScene(graph: StateGraph, { positions, bends }: Arrangement): Scene {
  const plans = boxesOf(graph).map(({ rows, width, height }, index) => {
    const figure: Figure = {
      id: stateId(index),
      kind: "state",
      x: 0,
      y: 0,
      ...positions[index],
      width,
      height,
      radius: 12,
    };
    return { figure, inside: rows, beside: [] };
  });
  const arrows = linksOf(graph).flatMap((link, index): ArrowPlan[] => {
    const [from, to] = [plans[link.from]?.figure, plans[link.to]?.figure];
    if (!from || !to) return [];
    const loop = [-20, 20].map((x) => shifted(from, { x, y: -from.height / 2 - 28 }));
    return [
      {
        id: linkId(link.from, link.to),
        kind: "output",
        from,
        to,
        bends: from === to ? loop : (bends[index] ?? []),
        beside: link.label,
      },
    ];
  });
  return composed(plans, arrows);
}
