import { nodesOf } from "./graph/route";
import { at, type Edge, type ExitResult, type Graph, GraphTooLarge } from "./graph/types";
import type { UnrolledState } from "./graph/unroll";

export interface Condition {
  text: string;
  edge: number;
}

export interface Path {
  /** Its number in the list, from 1. */
  id: number;
  edges: number[];
  nodes: number[];
  conditions: Condition[];
  /** None where the path ends at the back edge of a loop with no exit. */
  result: ExitResult | undefined;
  /** Only on a path that a run has added: the id of the unfollowed one whose branch it covers. */
  substituteFor?: number;
  /** Only on a test path: the ids of the requirements that it is there for. */
  tours?: number[];
}

export function nodesAlong(graph: Graph, edges: number[]): number[] {
  return nodesOf(graph, { start: 0, edges });
}

function conditionOf(edge: Edge, before: Edge | undefined): string | undefined {
  return before?.back ? (edge.conditionAfterTurn ?? edge.condition) : edge.condition;
}

export function conditionsAlong(graph: Graph, edges: number[]): Condition[] {
  return edges.flatMap((edge, index) => {
    const text = conditionOf(at(graph.edges, edge), graph.edges[edges[index - 1] ?? -1]);
    return text === undefined ? [] : [{ text, edge }];
  });
}

export function toPath(graph: Graph, edges: number[], id: number): Path {
  const nodes = nodesAlong(graph, edges);
  const conditions = conditionsAlong(graph, edges);
  const visited = nodes.map((node) => at(graph.nodes, node));
  const exit = visited.at(-1)?.exit;
  const result = exit && visited.findLast((node) => node.result?.kind === exit)?.result;
  return { id, edges, nodes, conditions, result };
}

export function describeResult(result: ExitResult | undefined): string {
  if (!result) return "loops for ever";
  return result.kind === "raise" ? `raises ${result.text}` : result.text;
}

/** The path on one line, as it stands in a test's docstring. */
export function describePath({ conditions, result }: Path): string {
  return `${conditions.map(({ text }) => text).join(", ") || "always"} -> ${describeResult(result)}`;
}

/** The path that `describePath` would put this way, whether or not the current list has it. */
export function findDescribed(
  graph: Graph,
  unrolled: UnrolledState[],
  description: string,
): number[] | undefined {
  const wanted = withoutSpaces(description);
  const tried = new Map<UnrolledState, Set<number>>();
  const pending = [{ state: at(unrolled, 0), read: 0, edges: [] as number[] }];
  for (let top = pending.pop(); top; top = pending.pop()) {
    const { state, read, edges } = top;
    if (state.steps.length === 0 && withoutSpaces(describePath(toPath(graph, edges, 0))) === wanted)
      return edges;
    if (tried.get(state)?.has(read)) continue;
    tried.set(state, (tried.get(state) ?? new Set()).add(read));
    for (const { edge, to } of state.steps) {
      const text = conditionOf(edge, graph.edges[edges.at(-1) ?? -1]);
      const piece = text === undefined ? "" : `${read > 0 ? "," : ""}${withoutSpaces(text)}`;
      if (wanted.startsWith(piece, read))
        pending.push({ state: to, read: read + piece.length, edges: [...edges, edge.id] });
    }
  }
  return undefined;
}

/** The edges of a path so far, last first, sharing its beginning with others. */
export interface EdgeChain {
  edge: number;
  before: EdgeChain | undefined;
}

export function edgesOfChain(chain: EdgeChain | undefined): number[] {
  const edges: number[] = [];
  for (let part = chain; part; part = part.before) edges.push(part.edge);
  return edges.reverse();
}

/** Descriptions of paths are compared without their spaces, since a docstring may wrap one anywhere. */
export function withoutSpaces(description: string): string {
  return description.replace(/\s+/g, "");
}

/** Orders lists of ids by the first place at which they differ. A list comes before any longer one that it begins. */
export function lexicographic(rank: (id: number) => number): (a: number[], b: number[]) => number {
  return (a, b) => {
    const fork = a.findIndex((id, index) => id !== b[index]);
    return fork < 0 || fork >= b.length ? a.length - b.length : rank(at(a, fork)) - rank(at(b, fork));
  };
}

const MAX_EDGES_IN_ALL = 3_000_000;

/** Gives a function that passes paths through, until they are too long together to hold or to print. */
export function lengthGuard(): (edges: number[]) => number[] {
  let total = 0;
  return (edges) => {
    total += edges.length;
    if (total > MAX_EDGES_IN_ALL) throw new GraphTooLarge("its paths have over 3 million edges in all");
    return edges;
  };
}
