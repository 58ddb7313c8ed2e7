import type { ElementDefinition } from "cytoscape";
import { at, type Graph } from "../../../paths/graph/types";
import { type Point, relativeBends } from "../../kit/canvas/bends";
import type { Layout, Shape } from "./drawing";
import { type GraphView, nodeStates } from "./graph-view";

/** How far the points of a decision's hexagon stand out. */
const POINT_WIDTH = 12;

/** The corners of a decision, with the sides of its box at -1 and 1. */
export function hexagon(width: number): [number, number][] {
  const flat = 1 - (2 * POINT_WIDTH) / width;
  return [
    [-1, 0],
    [-flat, -1],
    [flat, -1],
    [1, 0],
    [flat, 1],
    [-flat, 1],
  ];
}

/** How far along its arrow a label stands. */
export function labelOffset(points: Point[]): number {
  return at(points, 1).y === at(points, 0).y ? 22 : 11;
}

function nodeElement(
  prefix: string,
  { id, label, width, height, x, y }: Shape,
  classes: unknown[],
): ElementDefinition {
  return {
    data: { id: `${prefix}${id}`, index: id, label, width, height, outline: hexagon(width).flat() },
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

/** The elements with the classes that show coverage and the selection. */
export function painted(
  elements: ElementDefinition[],
  { graph, verdicts, highlight }: GraphView,
): ElementDefinition[] {
  const { isRoute, nodes, edges, departure, current } = highlight;
  const states = verdicts && nodeStates(graph, verdicts);
  const looksOf = ({ data: { index, source }, classes }: ElementDefinition): unknown[] => {
    const isLit = (source ? edges : nodes).has(index);
    if (classes === "name") return [isLit && "lit"];
    const light = isLit ? "lit" : isRoute && "faded";
    if (source) return [verdicts && (verdicts.takenEdges.has(index) ? "covered" : "missed"), light];
    return [
      index > 0 && states?.[index],
      light,
      departure?.node === index && "departure",
      current === index && "current",
    ];
  };
  return elements.map((element) => ({
    ...element,
    classes: [element.classes, ...looksOf(element)].filter(Boolean).join(" "),
  }));
}
