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

const ANNOTATION = /^(def|use)\s*\(([^)]*)\)\s*[=:]\s*(.*)$/i;
const NUMBERED_EDGE = /^\W*\d+\W+\d+\W*$/;
/** What a spreadsheet has above its two columns. */
const HEADER = /^(from to|(source|src) (target|destination|dest|dst))$/i;

function namesIn(text: string): string[] {
  return text.split(/(?<![-–—=])[-–—=]+>|[→⇒⟶\s,;()[\]{}"“”]+/).filter(Boolean);
}

function withoutHeader(edges: EdgeList["edges"]): EdgeList["edges"] {
  const [first, ...rest] = edges;
  if (!first || rest.length === 0 || !HEADER.test(`${first.from} ${first.to}`)) return edges;
  const names = new Set(rest.flatMap(({ from, to }) => [from, to]));
  return names.has(first.from) || names.has(first.to) ? edges : rest;
}

function readAnnotation([, word = "", place = "", names = ""]: RegExpMatchArray, line: number): Annotation {
  const kind = word.toLowerCase() === "def" ? "def" : "use";
  const nodes = namesIn(place);
  if (nodes.length === 0 || nodes.length > (kind === "def" ? 1 : 2)) {
    const forms = kind === "def" ? "a node, as in def(1) = x" : "a node or an edge, as in use(3, 4) = x";
    throw new BadEdges(`${kind} takes ${forms}.`, line);
  }
  return { kind, nodes, variables: namesIn(names), line };
}

/** Two names a line. Arrows, commas and brackets may stand around them, as they do on exercise sheets. */
export function readEdgeList(text: string): EdgeList {
  const edges = new Map<string, EdgeList["edges"][number]>();
  const annotations: Annotation[] = [];
  const plain = withoutFences(withPlainSpaces(withPlainLineEnds(text)), NUMBERED_EDGE).replace(
    /^sep=.$/m,
    "",
  );
  for (const [index, whole] of plain.split("\n").entries()) {
    const line = index + 1;
    const content = whole.replace(/(^|\s)#.*/, "").trim();
    const annotation = content.match(ANNOTATION);
    const names = namesIn(content);
    const [from, to] = names;
    if (annotation) annotations.push(readAnnotation(annotation, line));
    else if (from && to && names.length === 2) {
      if (!edges.has(`${from} ${to}`)) edges.set(`${from} ${to}`, { from, to, line });
    } else if (from) {
      const shown = content.length > 40 ? `${content.slice(0, 40)}…` : content;
      throw new BadEdges(
        `An edge is two node names, such as “1 2”, but “${shown}” has ${names.length}.`,
        line,
      );
    }
  }
  if (edges.size === 0)
    throw new BadEdges("There is no edge. Write two node names on each line, such as “1 2”.");
  return { edges: withoutHeader([...edges.values()]), annotations };
}
