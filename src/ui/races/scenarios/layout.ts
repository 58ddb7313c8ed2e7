import { Graph, layout } from "@dagrejs/dagre";
import type { Point } from "../../../nets/net";
import type { CausalEdge, Scenario, ScenarioEvent } from "../../../races/scenarios/scenario";
import { type Box, between } from "../../nets/drawing/geometry";

const BOX_HEIGHT = 44;
const BOX_PADDING = 44;
const LETTER_WIDTH = 7.6;
const SMALL_LETTER_WIDTH = 6.8;
const LONGEST_LABEL = 28;
const MARGIN = 22;

/** `path` is an SVG path. */
interface Line extends CausalEdge {
  path: string;
  label: Point;
}

interface Picture {
  width: number;
  height: number;
  boxes: (Box & { event: ScenarioEvent })[];
  causes: Line[];
  conflicts: Line[];
}

/** The second line of an event's box. */
export function captionOf({ events, broken }: Scenario, { id, kind, task, outcome }: ScenarioEvent): string {
  if (broken && id === events.length) return "must be refused";
  if (kind === "internal") return "internal";
  return kind === "call" ? `${task}: ${outcome ?? "blocks"}` : (outcome ?? task);
}

function smoothPath(points: Point[]): string {
  const parts = points.map((point, index) => {
    const next = points[index + 1];
    if (index === 0 || !next) return `${index === 0 ? "M" : "L"}${point.x},${point.y}`;
    const { x, y } = index === points.length - 2 ? next : between(point, next);
    return `Q${point.x},${point.y} ${x},${y}`;
  });
  return parts.join(" ");
}

/** A bow that grows with its length, so that it passes beside the boxes between its ends. */
function conflictLine(edge: CausalEdge, one: Box, other: Box): Line {
  const middle = between(one, other);
  const rows = Math.abs(one.y - other.y) / BOX_HEIGHT;
  const isUpright = Math.abs(one.x - other.x) < 1;
  const aside = isUpright && rows > 2.5 ? Math.max(one.width, other.width) + rows * 8 : 0;
  const below = !isUpright && rows < 1 ? BOX_HEIGHT * 1.5 : 0;
  const bend = { x: middle.x + aside, y: middle.y + below };
  return { ...edge, path: smoothPath([one, bend, other]), label: between(middle, bend) };
}

/** Causes run from left to right. */
export function pictureOf(scenario: Scenario): Picture {
  const graph = new Graph();
  graph.setGraph({ rankdir: "LR", nodesep: 26, ranksep: 26, marginx: MARGIN, marginy: MARGIN });
  for (const event of scenario.events) {
    const letters = Math.max(event.label.length, captionOf(scenario, event).length * 0.9);
    const width = Math.min(letters, LONGEST_LABEL) * LETTER_WIDTH + BOX_PADDING;
    graph.setNode(String(event.id), { width, height: BOX_HEIGHT });
  }
  // dagre puts the last edge of a node at the top.
  for (const { from, to, place = "" } of scenario.causes.toReversed())
    graph.setEdge(String(from), String(to), {
      width: place.length * SMALL_LETTER_WIDTH,
      height: 14,
      labelpos: "c",
    });
  layout(graph);

  const boxes = scenario.events.map((event) => {
    const { x = 0, y = 0, width, height } = graph.node(String(event.id));
    return { event, x, y, width, height };
  });
  const causes = scenario.causes.map((edge) => {
    const { points = [], x, y } = graph.edge(String(edge.from), String(edge.to));
    return { ...edge, path: smoothPath(points), label: { x: x ?? 0, y: y ?? 0 } };
  });
  const conflicts = scenario.conflicts.map((edge) =>
    conflictLine(edge, boxes[edge.from - 1] as Box, boxes[edge.to - 1] as Box),
  );
  const reach = (axis: "x" | "y", size = 0): number =>
    Math.max(Number.isFinite(size) ? size : 0, ...conflicts.map(({ label }) => label[axis] + MARGIN));
  const { width, height } = graph.graph();
  return { width: reach("x", width), height: reach("y", height), boxes, causes, conflicts };
}
