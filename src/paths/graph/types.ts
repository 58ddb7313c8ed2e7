import type { Walker } from "../../runtime/search-plan";
import type { Excerpt } from "../syntax/source";

/**
 * One thing that a probe in Python can report, named by source position: `12:4:true`.
 * `docs/architecture.md` lists them. Stored results hold these names, so they must not change.
 */
export type Signal = string;

export interface ExitResult {
  kind: "return" | "raise";
  /** The returned expression, or the raised class. */
  text: string;
}

export interface GraphNode {
  id: number;
  kind: "entry" | "block" | "decision";
  statements: Excerpt[];
  /** What to show after the statements, for a step that has no source of its own. */
  note?: string;
  /** In a split graph, the offsets of the values that are evaluated here, ahead of their statement. */
  values?: [number, number][];
  /** For a decision that was split off a statement, the offsets of the operand that it tests. */
  operand?: [number, number];
  /** In a bare graph, the line of the edge list that names it. */
  typedAt?: number;
  result?: ExitResult;
  exit?: ExitResult["kind"];
  unreachable?: true;
  /** Only unlikely edges lead here, and it has no code of its own. */
  unlikely?: true;
}

export interface Edge {
  id: number;
  from: number;
  to: number;
  kind: "next" | "true" | "false" | "exception";
  /** A word or two for the drawing. */
  label?: string;
  /** What holds when the edge is taken, as source text. */
  condition?: string;
  /** How the condition reads when it ends a loop that has already turned. */
  conditionAfterTurn?: string;
  signal?: Signal;
  /** The header of the loop whose body this edge enters. */
  enters?: number;
  back?: true;
  /**
   * On an exception edge that ordinary inputs do not take. It is `seldom` if an input of the wrong type would.
   * A call that takes it is traced like any other, but no criterion asks for it.
   */
  unlikely?: "seldom" | "remote";
}

export interface Loop {
  header: number;
  /** The nodes from which the loop can turn again, the header among them. */
  nodes: number[];
  /** Whether the header itself can end the loop, as it cannot in `while True`. */
  endsAtHeader: boolean;
}

/** Ids are indices. Node 0 is the entry. */
export interface Graph {
  nodes: GraphNode[];
  edges: Edge[];
  /** Each node's outgoing edges, in the order in which paths are listed. In a `likelyPart`, some are left out. */
  outgoing: Edge[][];
  loops: Loop[];
  walker: Walker;
  /** Only a bare graph has them. */
  names?: string[];
}

/** Reads an id that the graph itself handed out. */
export function at<T>(items: readonly T[], id: number): T {
  const item = items[id];
  if (item === undefined) throw new RangeError(`No item has the id ${id}.`);
  return item;
}

/** What a node is called on the page, and in requirements. */
export function nodeName({ names }: Graph, id: number): string {
  return names?.[id] ?? String(id);
}

/** The graph without its unlikely edges, save those that are `kept`. All ids stay, so `edges` still has them. */
export function likelyPart(graph: Graph, kept?: ReadonlySet<number>): Graph {
  const stays = ({ id, unlikely }: Edge): boolean => !unlikely || !!kept?.has(id);
  if (graph.edges.every(stays)) return graph;
  return { ...graph, outgoing: graph.outgoing.map((edges) => edges.filter(stays)) };
}

export function hasEdge({ edges, outgoing }: Pick<Graph, "edges" | "outgoing">, id: number): boolean {
  const edge = at(edges, id);
  return !edge.unlikely || at(outgoing, edge.from).includes(edge);
}

/** The edges of a graph or of its likely part, by id. */
export function edgesIn(graph: Pick<Graph, "edges" | "outgoing">): Edge[] {
  return graph.edges.filter(({ id }) => hasEdge(graph, id));
}

/** The nodes of a graph or of its likely part. */
export function nodesIn(graph: Graph): GraphNode[] {
  const entered = new Set(edgesIn(graph).map(({ to }) => to));
  return graph.nodes.filter(({ id, unlikely }) => !unlikely || entered.has(id));
}

/** McCabe's number, with all exits taken as one. */
export function complexityOf(graph: Graph): number {
  return graph.outgoing.reduce((sum, edges) => sum + Math.max(0, edges.length - 1), 1);
}

export function nodeHoldsLine(node: GraphNode, line: number): boolean {
  return node.typedAt === line || node.statements.some((each) => each.line <= line && line <= each.endLine);
}

/** Its message ends a sentence that `tryAnalysis` begins: "f is too large to analyse: ...". */
export class GraphTooLarge extends Error {}

/** For each of so many nodes, the edges that leave it or that arrive at it. */
export function edgesByNode(count: number, edges: Edge[], side: "from" | "to"): Edge[][] {
  const groups = Array.from({ length: count }, (): Edge[] => []);
  for (const edge of edges) at(groups, edge[side]).push(edge);
  return groups;
}

/** The edges by which a loop turns, and those between its nodes. */
export function edgesWithin({ edges }: Graph, loop: Loop): Edge[] {
  const inside = new Set(loop.nodes);
  return edges.filter(({ from, to }) => inside.has(from) && inside.has(to));
}

export function linesOfNode(node: GraphNode): number[] {
  return node.statements.map(({ line }) => line);
}
