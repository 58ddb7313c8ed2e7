import type { ElementDefinition } from "cytoscape";
import { at, type Graph } from "../../paths/graph/types";
import { relativeBends } from "./bends";
import type { Drawing } from "./drawing";
import { type Placed, place } from "./placement";
import { type Point, route } from "./routing";

const POINT_WIDTH = 12;

function centreOf({ left, right, top, bottom }: Placed): Point {
  return { x: (left + right) / 2, y: (top + bottom) / 2 };
}

export function elementsOf(graph: Graph, drawing: Drawing): ElementDefinition[] {
  const rows = place(drawing);
  const boxes = rows.flatMap((row) => row.boxes);
  const centres = new Map(boxes.map((box) => [box.id, centreOf(box)]));
  const routes = route(rows, drawing.arrows);
  const offset = (point: Point, node: number): string => {
    const centre = centres.get(node) ?? point;
    return `${point.x - centre.x}px ${point.y - centre.y}px`;
  };

  const nodes = boxes.map((box) => {
    const { id, label, width, height } = box;
    const { kind, exit, unreachable } = at(graph.nodes, id);
    const x = 1 - (2 * POINT_WIDTH) / width;
    return {
      data: {
        id: `n${id}`,
        index: id,
        label,
        width,
        height,
        outline: [-1, 0, -x, -1, x, -1, 1, 0, x, 1, -x, 1],
      },
      position: centreOf(box),
      classes: [kind, exit ?? "", unreachable ? "unreachable" : ""].join(" "),
    };
  });
  const edges = drawing.arrows.map(({ id, from, to, label }) => {
    const points = routes.get(id) ?? [];
    const [start, end] = [at(points, 0), at(points, points.length - 1)];
    return {
      data: {
        id: `e${id}`,
        index: id,
        source: `n${from}`,
        target: `n${to}`,
        start: offset(start, from),
        end: offset(end, to),
        ...(label && { label, labelOffset: at(points, 1).y === start.y ? 22 : 11 }),
        ...(points.length > 2 && relativeBends(start, end, points.slice(1, -1))),
      },
      classes: at(graph.edges, id).kind === "exception" ? "exception" : "",
    };
  });
  return [...nodes, ...edges];
}
