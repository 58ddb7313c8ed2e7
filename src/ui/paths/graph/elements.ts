import type { ElementDefinition } from "cytoscape";
import { at, type Graph } from "../../../paths/graph/types";
import { type Point, relativeBends } from "../../kit/canvas/bends";
import type { Layout, Shape } from "./drawing";

/** How far the points of a decision's hexagon stand out. */
export const POINT_WIDTH = 12;

/** How far along its arrow a label stands. */
export function labelOffset(points: Point[]): number {
  return at(points, 1).y === at(points, 0).y ? 22 : 11;
}

function nodeElement(
  prefix: string,
  { id, label, width, height, x, y }: Shape,
  classes: unknown[],
): ElementDefinition {
  const inset = 1 - (2 * POINT_WIDTH) / width;
  const outline = [-1, 0, -inset, -1, inset, -1, 1, 0, inset, 1, -inset, 1];
  return {
    data: { id: `${prefix}${id}`, index: id, label, width, height, outline },
    position: { x, y },
    classes: classes.filter(Boolean).join(" "),
  };
}

export function elementsOf(graph: Graph, { shapes, names, routes }: Layout): ElementDefinition[] {
  const centres = new Map(shapes.map((shape) => [shape.id, shape]));
  const offset = (point: Point, node: number): string => {
    const centre = centres.get(node) ?? point;
    return `${point.x - centre.x}px ${point.y - centre.y}px`;
  };
  const nodes = shapes.map((shape) => {
    const { kind, exit, unreachable } = at(graph.nodes, shape.id);
    return nodeElement("n", shape, [kind, exit, unreachable && "unreachable", graph.names && "bare"]);
  });
  const edges = [...routes].map(([id, points]) => {
    const { from, to, label, kind } = at(graph.edges, id);
    const [start, end] = [points[0], points.at(-1)];
    const geometry = start &&
      end && {
        start: offset(start, from),
        end: offset(end, to),
        ...(label && { label, labelOffset: labelOffset(points) }),
        ...(points.length > 2 && relativeBends(start, end, points.slice(1, -1))),
      };
    return {
      data: { id: `e${id}`, index: id, source: `n${from}`, target: `n${to}`, ...geometry },
      classes: kind === "exception" ? "exception" : graph.names ? "bare" : "",
    };
  });
  return [...nodes, ...edges, ...names.map((name) => nodeElement("name", name, ["name"]))];
}
