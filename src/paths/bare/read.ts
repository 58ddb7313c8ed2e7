import { UserError } from "../../base/errors";
import { withoutFences } from "../../base/text/fences";
import { withPlainLineEnds, withPlainSpaces } from "../../base/text/spaces";

/** An edge list that cannot be read. The message says what to change. */
export class BadEdges extends UserError {
  constructor(
    message: string,
    readonly line?: number,
  ) {
    super(message);
  }
}

/** `def(1) = x, y`, `use(3) = x` or, on an edge, `use(3, 4) = x`. */
export interface Annotation {
  kind: "def" | "use";
  nodes: string[];
  variables: string[];
  line: number;
}

export interface EdgeList {
  edges: { from: string; to: string; line: number }[];
  annotations: Annotation[];
}

type Edges = EdgeList["edges"];

const PLACE = /(def|use)\s*\(([^)]*)\)/gi;
/** Several places may share their variables, as in `def(1) = use(5) = { x }`. */
const ANNOTATION = /^((?:(?:def|use)\s*\([^)]*\)\s*[=:]\s*)+)(.*)$/i;
const SET = /^(N[_ ]?[0₀f]?|E)\s*=(?![=>])\s*(.*)$/i;
const NUMBERED_EDGE = /^\W*\d+\W+\d+\W*$/;
/** What a spreadsheet has above its two columns. */
const HEADER = /^(from to|(source|src) (target|destination|dest|dst))$/i;

function namesIn(text: string): string[] {
  return text.split(/(?<![-–—=])[-–—=]+>|[→⇒⟶\s,;()[\]{}"“”]+/).filter(Boolean);
}

function withoutHeader(edges: Edges): Edges {
  const [first, ...rest] = edges;
  if (!first || rest.length === 0 || !HEADER.test(`${first.from} ${first.to}`)) return edges;
  const names = new Set(rest.flatMap(({ from, to }) => [from, to]));
  return names.has(first.from) || names.has(first.to) ? edges : rest;
}

function readAnnotations([, places = "", names = ""]: RegExpMatchArray, line: number): Annotation[] {
  return [...places.matchAll(PLACE)].map(([, word = "", place = ""]) => {
    const kind = word.toLowerCase() === "def" ? "def" : "use";
    const nodes = namesIn(place);
    if (nodes.length === 0 || nodes.length > (kind === "def" ? 1 : 2)) {
      const forms = kind === "def" ? "a node, as in def(1) = x" : "a node or an edge, as in use(3, 4) = x";
      throw new BadEdges(`${kind} takes ${forms}.`, line);
    }
    return { kind, nodes, variables: namesIn(names.replace(/[∅Ø]/g, "")), line };
  });
}

/** The lines, with their numbers. A set that a slide has wrapped is one line. */
function linesOf(text: string): [number, string][] {
  const lines: [number, string][] = [];
  let isOpen = false;
  for (const [index, whole] of text.split("\n").entries()) {
    const [content, last] = [whole.replace(/(^|\s)#.*/, "").trim(), lines.at(-1)];
    if (isOpen && last) last[1] += ` ${content}`;
    else lines.push([index + 1, content]);
    isOpen = (isOpen || (SET.test(content) && content.includes("{"))) && !content.includes("}");
  }
  return lines;
}

/** Holds the textbook's N, N0 and Nf against the edges, and puts an edge from the initial node first. */
function withSets(edges: Edges, sets: Map<string, { names: string[]; line: number }>): Edges {
  const [all, starts] = [
    new Set(edges.flatMap(({ from, to }) => [from, to])),
    new Set(edges.map(({ from }) => from)),
  ];
  for (const { names, line } of sets.values()) {
    const lone = names.find((name) => !all.has(name));
    if (lone) throw new BadEdges(`No edge has a node named “${lone}”.`, line);
  }
  const [nodes, initial, final] = ["n", "n0", "nf"].map((name) => sets.get(name));
  const unlisted = nodes && [...all].find((name) => !nodes.names.includes(name));
  if (unlisted) throw new BadEdges(`An edge has the node “${unlisted}”, which N lacks.`, nodes?.line);
  const odd = final && [...all].find((name) => final.names.includes(name) === starts.has(name));
  if (odd) {
    const advice = starts.has(odd)
      ? `“${odd}” has one. Add an edge from it to a new final node.`
      : `Nf lacks “${odd}”.`;
    throw new BadEdges(`A graph here ends at just the nodes with no successor, and ${advice}`, final?.line);
  }
  if (!initial) return edges;
  const first = edges.find(({ from }) => from === initial.names[0]);
  if (!first || initial.names.length > 1)
    throw new BadEdges(
      "N0 must be one node with a successor. For several, add a node with an edge to each.",
      initial.line,
    );
  return [first, ...edges.filter((each) => each !== first)];
}

/**
 * Two names a line, or the sets of Ammann and Offutt's textbook. Arrows, commas and brackets may stand around the names,
 * as they do on exercise sheets.
 */
export function readEdgeList(text: string): EdgeList {
  const edges = new Map<string, Edges[number]>();
  const sets = new Map<string, { names: string[]; line: number }>();
  const annotations: Annotation[] = [];
  const plain = withoutFences(withPlainSpaces(withPlainLineEnds(text)), NUMBERED_EDGE).replace(
    /^sep=.$/m,
    "",
  );
  const addEdge = (content: string, line: number): void => {
    const names = namesIn(content);
    const [from, to] = names;
    if (from && to && names.length === 2) {
      if (!edges.has(`${from} ${to}`)) edges.set(`${from} ${to}`, { from, to, line });
    } else if (from) {
      const shown = content.length > 40 ? `${content.slice(0, 40)}…` : content;
      throw new BadEdges(
        `An edge is two node names, such as “1 2”, but “${shown}” has ${names.length}.`,
        line,
      );
    }
  };
  for (const [line, content] of linesOf(plain)) {
    const [annotation, [, set = "", members = ""] = []] = [
      content.match(ANNOTATION),
      content.match(SET) ?? undefined,
    ];
    const name = set.normalize("NFKC").replace(/[_ ]/, "").toLowerCase();
    if (annotation) annotations.push(...readAnnotations(annotation, line));
    else if (name === "e") for (const pair of members.split(/(?<=[)\]])/)) addEdge(pair, line);
    else if (name) sets.set(name, { names: namesIn(members), line });
    else addEdge(content, line);
  }
  if (edges.size === 0)
    throw new BadEdges("There is no edge. Write two node names on each line, such as “1 2”.");
  return { edges: withSets(withoutHeader([...edges.values()]), sets), annotations };
}
