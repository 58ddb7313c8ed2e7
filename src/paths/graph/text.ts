import { withoutControls } from "../../base/text/escapes";
import { at, edgesIn, type Graph, type GraphNode, likelyPart, nodeName, nodesIn } from "./types";

/** A node's whole text, a row for each statement. */
export function rowsOf({ statements, note, exit, result }: GraphNode): string[] {
  const rows = [...statements.map(({ text }) => text), ...(note ? [note] : [])];
  if (rows.length > 0) return rows;
  return [exit === "raise" ? `raises ${result?.text}` : (exit ?? "•")];
}

function labelOf(graph: Graph, node: GraphNode): string[] {
  const name = nodeName(graph, node.id);
  if (graph.names) return [name];
  const [first, ...rest] = rowsOf(node);
  return [`${name}: ${first}`, ...rest];
}

function dotString(rows: string[], ending = ""): string {
  return `"${rows.map((row) => withoutControls(row).replace(/["\\]/g, "\\$&").replaceAll("&", "&amp;") + ending).join("")}"`;
}

function dotShape(graph: Graph, { kind, exit, unreachable }: GraphNode): string[] {
  const style = [
    !graph.names && (kind === "entry" || exit) && "rounded",
    kind === "entry" && "bold",
    unreachable && "dotted",
  ];
  return [
    graph.names ? (exit ? "shape=doublecircle" : "") : kind === "decision" ? "shape=hexagon" : "",
    exit === "raise" ? "peripheries=2" : "",
    style.some(Boolean) ? `style="${style.filter(Boolean).join(",")}"` : "",
  ];
}

/** For Graphviz. */
export function toDot(graph: Graph, title: string): string {
  const attributes = (all: string[]): string =>
    all.some(Boolean) ? ` [${all.filter(Boolean).join(", ")}]` : "";
  const nodes = nodesIn(likelyPart(graph)).map((node) => {
    const rows = labelOf(graph, node);
    const label = dotString(rows, rows.length > 1 ? "\\l" : "");
    return `n${node.id}${attributes([`label=${label}`, ...dotShape(graph, node)])};`;
  });
  const edges = edgesIn(likelyPart(graph)).map(({ from, to, label, kind }) => {
    const looks = [label ? `label=${dotString([label])}` : "", kind === "exception" ? "style=dotted" : ""];
    return `n${from} -> n${to}${attributes(looks)};`;
  });
  const lines = [`node [shape=${graph.names ? "circle" : "box"}, fontname="monospace"];`, ...nodes, ...edges];
  return `digraph ${dotString([title])} {\n${lines.map((line) => `  ${line}\n`).join("")}}\n`;
}

/** Mermaid reads a label as HTML, Markdown and TeX, so all that those give a meaning is written as a code. */
function mermaidString(rows: string[]): string {
  const escaped = rows.map((row) =>
    withoutControls(row).replace(
      /(?<=\bfa\w?):|["#&<>`*\\$%~]|\b_|_\b|(?<=^\w+)[.)]|^[-+]|(?<=\])\(/g,
      (sign) => `#${sign.charCodeAt(0)};`,
    ),
  );
  return `"${escaped.join("<br>")}"`;
}

function mermaidBrackets(graph: Graph, { kind, exit }: GraphNode): [string, string] {
  if (graph.names) return exit ? ["(((", ")))"] : ["((", "))"];
  if (kind === "entry" || exit) return ["([", "])"];
  return kind === "decision" ? ["{{", "}}"] : ["[", "]"];
}

export function toMermaid(graph: Graph): string {
  const nodes = nodesIn(likelyPart(graph)).map((node) => {
    const brackets = mermaidBrackets(graph, node);
    return `n${node.id}${at(brackets, 0)}${mermaidString(labelOf(graph, node))}${at(brackets, 1)}`;
  });
  const edges = edgesIn(likelyPart(graph)).map(({ from, to, label, kind }) => {
    const arrow = kind === "exception" ? "-.->" : "-->";
    return `n${from} ${arrow}${label ? `|${mermaidString([label])}|` : ""} n${to}`;
  });
  return `flowchart TD\n${[...nodes, ...edges].map((line) => `  ${line}\n`).join("")}`;
}
