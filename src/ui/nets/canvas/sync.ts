import type { Core, ElementDefinition } from "cytoscape";
import type { Point } from "../../../nets/net";
import { relativeBends } from "../../kit/canvas/bends";
import { syncElements } from "../../kit/canvas/sync-elements";
import type { Arrow, Figure, Scene } from "../drawing/figures";
import type { Box } from "../drawing/geometry";

/** The classes that elements have for now, by their ids. */
export type StateClasses = Map<string, string>;

const MARGIN = 20;
const PHONE = 480;
const ZOOM_BUTTONS = 24;

export function classesOf(idsByClass: Record<string, string[]>): StateClasses {
  const classes: StateClasses = new Map();
  for (const [name, ids] of Object.entries(idsByClass))
    for (const id of ids) classes.set(id, `${classes.get(id) ?? ""} ${name}`);
  return classes;
}

function nodeOf({ id, kind, x, y, width, height, radius }: Figure): ElementDefinition {
  return {
    group: "nodes",
    data: { id, width, height, radius: String(radius) },
    position: { x, y },
    classes: kind,
  };
}

function edgeOf({ id, kind, from, to, line }: Arrow): ElementDefinition {
  const [start = from, end = to] = [line[0], line.at(-1)];
  const offset = (point: Point, centre: Point): string =>
    `${(point.x - centre.x).toFixed(1)}px ${(point.y - centre.y).toFixed(1)}px`;
  const isBent = line.length > 2 && (start.x !== end.x || start.y !== end.y);
  return {
    group: "edges",
    data: {
      id,
      source: from.id,
      target: to.id,
      start: offset(start, from),
      end: offset(end, to),
      ...(isBent && relativeBends(start, end, line.slice(1, -1))),
    },
    classes: isBent ? `${kind} bent` : kind,
    pannable: false,
  };
}

export function sync(view: Core, scene: Scene, classes: StateClasses): void {
  const elements = [...[...scene.figures.values()].map(nodeOf), ...[...scene.arrows.values()].map(edgeOf)];
  for (const each of elements) each.classes += classes.get(each.data.id ?? "") ?? "";
  syncElements(view, elements);
}

export function shows(view: Core, { x, y, width, height }: Box): boolean {
  const { x1, x2, y1, y2 } = view.extent();
  return x1 <= x - width / 2 && x + width / 2 <= x2 && y1 <= y - height / 2 && y + height / 2 <= y2;
}

export function frame(view: Core, { x, y, width, height }: Box, largest: number): void {
  const [margin, buttons] = view.width() < PHONE ? [6, 0] : [MARGIN, ZOOM_BUTTONS];
  const room = { width: view.width() - buttons, height: view.height() };
  if (Math.min(room.width, room.height) <= 2 * margin) return;
  const whole = Math.min((room.width - 2 * margin) / width, (room.height - 2 * margin) / height);
  const zoom = Math.max(view.minZoom(), Math.min(largest, whole));
  const pan = { x: room.width / 2 - x * zoom, y: room.height / 2 - y * zoom };
  view.viewport(width === 0 ? { zoom: 1, pan: { x: 0, y: 0 } } : { zoom, pan });
}
