import type { StylesheetJson } from "cytoscape";
import { token } from "../state/theme";

/** State shows in a line's pattern and weight as well as its colour. */
export function graphStyle(): StylesheetJson {
  const line = (colour: string): object => ({
    "line-color": token(colour),
    "target-arrow-color": token(colour),
  });
  const box = (border: string, fill: string): object => ({
    "border-color": token(border),
    "background-color": token(fill),
  });
  const rules: Record<string, object> = {
    core: { "active-bg-opacity": 0 },
    node: {
      ...box("border-strong", "surface"),
      shape: "round-rectangle",
      "corner-radius": "6",
      width: "data(width)",
      height: "data(height)",
      label: "data(label)",
      "border-width": 1.25,
      color: token("text"),
      "font-family": "Source Code Pro Variable, monospace",
      "font-size": 12,
      "line-height": 16 / 12,
      "text-wrap": "wrap",
      "text-max-width": "600px",
      "text-valign": "center",
      "text-justification": "left",
      "overlay-opacity": 0,
    },
    "node.entry": { "corner-radius": "14", ...box("text", "text"), color: token("surface") },
    "node.decision": {
      shape: "polygon",
      "shape-polygon-points": "data(outline)",
      "background-color": token("sunken"),
      "text-justification": "center",
    },
    "node.return, node.raise": { "corner-radius": "14", "border-width": 2 },
    "node.raise": { "border-style": "double", "border-width": 4 },
    "node.bare": { shape: "ellipse", "font-size": 15, "font-weight": 600, "border-color": token("edge") },
    "node.bare.decision": { "background-color": token("surface") },
    "node.bare.return": { "border-style": "double", "border-width": 5 },
    "node.name": {
      "corner-radius": "8",
      "border-width": 1,
      "font-family": "Inter Variable, sans-serif",
      "font-size": 11,
      "font-weight": 600,
      "z-index": 10,
    },
    "node.unreachable": { "border-style": "dotted", color: token("muted") },
    edge: {
      ...line("edge"),
      width: 1.4,
      "target-arrow-shape": "triangle",
      "arrow-scale": 0.9,
      "curve-style": "straight",
      "overlay-opacity": 0,
      "font-family": "Inter Variable, sans-serif",
      "font-size": 11,
      color: token("muted"),
      "text-background-color": token("canvas"),
      "text-background-opacity": 1,
      "text-background-padding": "1px",
    },
    "edge[start]": { "source-endpoint": "data(start)", "target-endpoint": "data(end)" },
    "edge[label]": { "source-label": "data(label)", "source-text-offset": "data(labelOffset)" },
    "edge[weights]": {
      "curve-style": "round-segments",
      "segment-weights": "data(weights)",
      "segment-distances": "data(distances)",
      "segment-radii": "7",
      "edge-distances": "endpoints",
    },
    "edge.bare": { "segment-radii": "24", "arrow-scale": 1.1 },
    "edge:loop": {
      "curve-style": "bezier",
      "loop-direction": "90deg",
      "loop-sweep": "55deg",
      "control-point-step-size": 34,
    },
    "edge.exception": { "target-arrow-shape": "vee", "line-style": "dotted" },
    "node.covered": box("good", "good-soft"),
    "node.partial": { ...box("caution", "caution-soft"), "border-width": 2.5 },
    "node.missed": { ...box("bad", "bad-soft"), "border-style": "dashed" },
    "edge.covered": line("good"),
    "edge.missed": { ...line("bad"), "line-style": "dashed", color: token("bad") },
    "node.faded": { opacity: 0.55 },
    // An edge's own opacity would let its line show through its label.
    "edge.faded": { "line-opacity": 0.4 },
    "node.lit": {
      "outline-width": 2.5,
      "outline-color": token("accent"),
      "border-color": token("accent"),
      "background-color": token("accent-soft"),
    },
    "node.lit.entry": { "background-color": token("accent"), color: token("on-accent") },
    "edge.lit": { ...line("accent"), width: 3, color: token("accent"), "font-weight": 600, "z-index": 5 },
    "node.lit.name": { "outline-width": 0, ...box("accent", "accent"), color: token("on-accent") },
    "node.current": { "outline-width": 5, ...box("accent", "accent"), color: token("on-accent") },
    "node.departure": { "outline-width": 4, "outline-color": token("bad"), ...box("bad", "bad-soft") },
  };
  return Object.entries(rules).map(([selector, style]) => ({ selector, style })) as StylesheetJson;
}
