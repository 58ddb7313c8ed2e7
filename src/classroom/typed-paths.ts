import { at, type Graph, nodeName } from "../paths/graph/types";
import { spellNodes } from "../paths/requirements/describe";

/** A line of a student's answer: a walk of the graph, or why it is none. */
export type TypedPath = { text: string; nodes: number[]; problem?: string };

const MAX_PATHS = 500;

/** Takes `1-2-3` and, where every name is one character, `123`, unless that is itself a name. */
function namesIn(word: string, ids: Map<string, number>): string[] {
  if (ids.has(word)) return [word];
  const isTerse = [...ids.keys()].every(({ length }) => length === 1);
  const readings = [[word.replace(/^n/, "")], word.split("-").filter(Boolean), isTerse ? [...word] : [word]];
  return readings.find((names) => names.every((name) => ids.has(name))) ?? [word];
}

function readPath(graph: Graph, ids: Map<string, number>, text: string): TypedPath {
  const words = text.split(/->|=>|[\s,>→–—]/).filter(Boolean);
  const names = words.flatMap((word) => namesIn(word, ids));
  const unknown = names.find((name) => !ids.has(name));
  if (unknown !== undefined)
    return { text, nodes: [], problem: `The graph has no node "${unknown.slice(0, 30)}".` };
  const nodes = names.map((name) => ids.get(name) ?? 0);
  const gap = nodes.findIndex(
    (node, index) => index > 0 && !at(graph.outgoing, at(nodes, index - 1)).some(({ to }) => to === node),
  );
  const problem = `In ${spellNodes(graph, nodes)}, no edge leads from ${names[gap - 1]} to ${names[gap]}.`;
  return { text: spellNodes(graph, nodes), nodes, problem: gap < 0 ? undefined : problem };
}

/** Reads paths as people write them: a line each or in brackets, perhaps numbered. Repeats count once. */
export function readTypedPaths(graph: Graph, answer: string): TypedPath[] {
  const ids = new Map(graph.nodes.map(({ id }) => [nodeName(graph, id), id]));
  const paths = answer
    .split(/[\r\n]+/)
    .flatMap((line) => line.replace(/^\s*(?:[-*•]\s|\w+[.)]\s|[\w ]+[:=](?!>))/, "").split(/[;[\](){}]/))
    .filter((piece) => /[^\s,.]/.test(piece))
    .slice(0, MAX_PATHS)
    .map((piece) => readPath(graph, ids, piece.trim().replace(/\.$/, "")));
  return [...new Map(paths.map((path) => [path.text, path])).values()];
}

export function contains(walk: number[], part: number[]): boolean {
  return ` ${walk.join(" ")} `.includes(` ${part.join(" ")} `);
}
