import type { Node } from "web-tree-sitter";
import type { PythonModule } from "../../syntax/parser";
import { type Excerpt, positionAt } from "../../syntax/source";
import type { Thrown } from "../exceptions/classes";
import type { Passed } from "../exceptions/likelihood";
import { type Edge, type GraphNode, GraphTooLarge, type Signal } from "../types";

const MAX_NODES = 20_000;

/** An edge that has left its node and has nowhere to go yet. */
export type LooseEnd = Omit<Edge, "id" | "to">;

export type Jump = { kind: "return" | "break" | "continue"; ends: LooseEnd[] } | Raise;

export interface Raise {
  kind: "raise";
  from: number;
  thrown: Thrown;
  /** How to speak of it in a condition: the failing statement, or the raised class. */
  subject: string;
}

/** What the statements around the current one mean for it. */
export interface Surroundings {
  /** The classes that a handler or a `suppress` around here could catch. */
  catchable: string[];
  /** The exception being handled, which a bare `raise` raises again. */
  handling?: { name: string | undefined; alias: string | undefined };
}

/** A graph under construction, with one node for each statement. */
export interface Builder {
  module: PythonModule;
  split: boolean;
  locals: Set<string>;
  nodes: GraphNode[];
  edges: Edge[];
  /** The headers of loops that end by their own test. */
  testedLoops: Set<number>;
  unreached: Excerpt[][];
  jumps: Jump[];
  passed: Passed;
  surroundings: Surroundings;
  /** Adds a block's statements after `ends`, and gives the ends that leave it normally. */
  block(block: Node, ends: LooseEnd[]): LooseEnd[];
}

export type StatementRule = (builder: Builder, statement: Node, ends: LooseEnd[]) => LooseEnd[];

export function connect(builder: Builder, ends: LooseEnd[], to: number): void {
  for (const end of ends) builder.edges.push({ ...end, id: builder.edges.length, to });
}

export function addNode(builder: Builder, ends: LooseEnd[], node: Partial<GraphNode>): number {
  const id = builder.nodes.length;
  if (id >= MAX_NODES) throw new GraphTooLarge(`its graph has more than ${MAX_NODES} nodes`);
  builder.nodes.push({ id, kind: "block", statements: [], ...node });
  connect(builder, ends, id);
  return id;
}

export function next(from: number, signal?: Signal): LooseEnd[] {
  return [{ from, kind: "next", signal }];
}

export function signalAt(builder: Builder, node: Node, outcome: string): Signal {
  const { line, column } = positionAt(builder.module, node.startIndex);
  return `${line}:${column}:${outcome}`;
}

/** Builds a part in other surroundings, and hands back the jumps that leave it. */
export function enclose(
  builder: Builder,
  change: Partial<Surroundings>,
  build: () => LooseEnd[],
): { ends: LooseEnd[]; jumps: Jump[] } {
  const { jumps: outerJumps, surroundings } = builder;
  const jumps: Jump[] = [];
  builder.jumps = jumps;
  builder.surroundings = { ...surroundings, ...change };
  const ends = build();
  builder.jumps = outerJumps;
  builder.surroundings = surroundings;
  return { ends, jumps };
}
