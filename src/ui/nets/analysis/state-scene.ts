import { groupBy } from "../../../base/collections";
import { describeStep } from "../../../nets/net";
import type { ReachabilityGraph as StateGraph } from "../../../nets/search/state-space";
import type { ArrowPlan, FigurePlan, Scene } from "../drawing/figures";
import { ORIGIN, shifted } from "../drawing/geometry";
import { blockSize, type TextRow, wrapped } from "../drawing/labels";
import { composed } from "../drawing/scene";
import type { Arrangement, LayoutGraph } from "../layout/graph";

interface Link {
  from: number;
  to: number;
  label: TextRow[];
}

/** In a larger graph there is room for a state's number only, and then none for the edges' labels. */
const MAX_SPELLED_STATES = 16;
const MAX_LABELLED_LINKS = 100;

/** A state's id in the scene is its number. */
export function linkId(from: number, to: number): string {
  return `${from}-${to}`;
}

/** Edges between the same two states are drawn as one. */
function linksOf({ edges }: StateGraph): Link[] {
  const bundles = [...groupBy(edges, ({ from, to }) => linkId(from, to)).values()];
  return bundles.map((bundle) => {
    const { from, to } = bundle[0] as StateGraph["edges"][number];
    const names = bundle.map(({ step }) => describeStep(step)).join(", ");
    return { from, to, label: bundles.length > MAX_LABELLED_LINKS ? [] : wrapped(names, "detail", 20) };
  });
}

function boxesOf({ states }: StateGraph): { rows: TextRow[]; width: number; height: number }[] {
  return states.map(({ marking }, index) => {
    const rows: TextRow[] =
      states.length > MAX_SPELLED_STATES
        ? [{ text: String(index), role: "transition" }]
        : wrapped(marking, "transition", 32);
    const { width, height } = blockSize(rows);
    return { rows, width: Math.max(32, width + 16), height: height + 10 };
  });
}

export function stateLayoutGraph(graph: StateGraph): LayoutGraph {
  return {
    isStrip: true,
    nodes: boxesOf(graph).map(({ width, height }, state) => ({ width, height, isStart: state === 0 })),
    links: linksOf(graph).map(({ from, to, label }) => ({ from, to, ...blockSize(label) })),
  };
}

export function stateScene(graph: StateGraph, { positions, bends }: Arrangement): Scene {
  const plans = boxesOf(graph).map(({ rows, ...size }, state): FigurePlan => {
    const figure = { id: String(state), ...ORIGIN, ...positions[state], ...size, radius: 12 };
    return { figure: { ...figure, kind: "state" }, inside: rows, beside: [] };
  });
  const arrows = linksOf(graph).flatMap((link, index): ArrowPlan[] => {
    const [from, to] = [plans[link.from]?.figure, plans[link.to]?.figure];
    if (!from || !to) return [];
    const loop = [-20, 20].map((x) => shifted(from, { x, y: -from.height / 2 - 28 }));
    const route = from === to ? loop : (bends[index] ?? []);
    return [{ id: linkId(link.from, link.to), kind: "output", from, to, bends: route, beside: link.label }];
  });
  return composed(plans, arrows);
}
