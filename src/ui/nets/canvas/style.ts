import type { StylesheetJson } from "cytoscape";
import { box, line } from "../../kit/canvas/colours";
import { token } from "../../kit/theme";

/** Shapes and lines only: text and tokens are drawn over them. */
export function diagramStyle(): StylesheetJson {
  const rules: Record<string, object> = {
    core: {
      "active-bg-opacity": 0,
      "selection-box-color": token("accent"),
      "selection-box-border-color": token("accent"),
      "selection-box-opacity": 0.15,
    },
    node: {
      ...box("muted", "surface"),
      shape: "round-rectangle",
      "corner-radius": "data(radius)",
      width: "data(width)",
      height: "data(height)",
      "border-width": 1.5,
      "overlay-opacity": 0,
    },
    "node.transition": box("edge", "sunken"),
    edge: {
      ...line("edge"),
      width: 1.4,
      "curve-style": "straight",
      "source-endpoint": "data(start)",
      "target-endpoint": "data(end)",
      "target-arrow-shape": "triangle",
      "overlay-opacity": 0,
    },
    "edge.bent": {
      "curve-style": "segments",
      "segment-weights": "data(weights)",
      "segment-distances": "data(distances)",
      "edge-distances": "endpoints",
    },
    "edge.read": { "target-arrow-shape": "none" },
    "edge.inhibitor": {
      "target-arrow-shape": "circle",
      "target-arrow-fill": "hollow",
      "target-arrow-width": 1.4,
      "arrow-scale": 1.15,
    },
    "edge.reset": { "target-arrow-shape": "diamond", "line-style": "dashed", "arrow-scale": 1.3 },
    "edge.faint": { opacity: 0.4, width: 1.1, "arrow-scale": 0.8 },
    "edge.dimmed": { opacity: 0.06 },
    "edge.lit": { ...line("accent"), width: 2, "z-index-compare": "manual", "z-index": 2 },
    "node.dimmed": { opacity: 0.3, "z-index-compare": "manual", "z-index": 1 },
    "node.lit": { "z-index-compare": "manual", "z-index": 3 },
    "node.fired": { "background-color": token("accent-soft") },
    "node.enabled": { ...box("good", "good-soft"), "border-width": 3 },
    "node.initial": { "border-width": 3.5, "border-color": token("text") },
    "node.dead": { ...box("bad", "bad-soft"), "border-style": "double", "border-width": 5 },
    "edge.fired": { ...line("accent"), width: 2.2 },
    "node.wrong": { ...box("bad", "bad-soft"), "border-style": "dashed", "border-width": 2 },
    "node.selected": { "outline-width": 6, "outline-opacity": 0.5, "outline-color": token("accent") },
    "edge.selected": {
      ...line("accent"),
      width: 2.2,
      "underlay-color": token("accent"),
      "underlay-opacity": 0.2,
      "underlay-padding": 5,
    },
    "edge.wrong": { ...line("bad"), width: 2.2, "line-style": "dashed" },
    "node.faded": { opacity: 0.3 },
  };
  return Object.entries(rules).map(([selector, style]) => ({ selector, style })) as StylesheetJson;
}
