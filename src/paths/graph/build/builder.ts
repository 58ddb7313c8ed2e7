import type { Node } from "web-tree-sitter";
import type { PythonModule } from "../../syntax/parser";
import { type Excerpt, positionAt } from "../../syntax/source";
import type { Thrown } from "../exceptions/classes";
import type { PassedHazards } from "../exceptions/likelihood";
import { type Edge, type GraphNode, GraphTooLarge, type Signal } from "../types";

const MAX_NODES = 20_000;

/** An edge that has left its node and has nowhere to go yet. */
export type DanglingEdge = Omit<Edge, "id" | "to">;

export type Jump = { kind: "return" | "break" | "continue"; ends: DanglingEdge[] } | Raise;

export interface Raise {
  kind: "raise";
  from: number;
  thrown: Thrown;
  /** How to speak of it in a condition: the failing statement, or the raised class. */
  subject: string;
}

/** What the statements around the current one mean for it. */
export interface ExceptionContext {
  /** The classes that a handler or a `suppress` around here could catch. */
  catchable: string[];
  /** The exception being handled, which a bare `raise` raises again. */
  handling?: { name: string | undefined; alias: string | undefined };
}

/** A graph under construction, with one node for each statement. */
export class Builder {
  readonly nodes: GraphNode[] = [];
  readonly edges: Edge[] = [];
  /** The headers of loops that end by their own test. */
  readonly testedLoops = new Set<number>();
  readonly unreached: Excerpt[][] = [];
  readonly passed: PassedHazards = new Map();
  jumps: Jump[] = [];
  exceptionContext: ExceptionContext = { catchable: [] };

  constructor(
    readonly module: PythonModule,
    readonly split: boolean,
    readonly locals: Set<string>,
    /** Adds a block's statements after `ends`, and gives the ends that leave it normally. */
    readonly block: (block: Node, ends: DanglingEdge[]) => DanglingEdge[],
  ) {}

  connect(ends: DanglingEdge[], to: number): void {
    for (const end of ends) this.edges.push({ ...end, id: this.edges.length, to });
  }

  addNode(ends: DanglingEdge[], node: Partial<GraphNode>): number {
    const id = this.nodes.length;
    if (id >= MAX_NODES) throw new GraphTooLarge(`its graph has more than ${MAX_NODES} nodes`);
    this.nodes.push({ id, kind: "block", statements: [], ...node });
    this.connect(ends, id);
    return id;
  }

  signalAt(node: Node, outcome: string): Signal {
    const { line, column } = positionAt(this.module, node.startIndex);
    return `${line}:${column}:${outcome}`;
  }

  /** Builds a part in other exceptionContext, and hands back the jumps that leave it. */
  enclose(
    change: Partial<ExceptionContext>,
    build: () => DanglingEdge[],
  ): { ends: DanglingEdge[]; jumps: Jump[] } {
    const { jumps: outerJumps, exceptionContext } = this;
    const jumps: Jump[] = [];
    this.jumps = jumps;
    this.exceptionContext = { ...exceptionContext, ...change };
    const ends = build();
    this.jumps = outerJumps;
    this.exceptionContext = exceptionContext;
    return { ends, jumps };
  }
}

export type StatementRule = (builder: Builder, statement: Node, ends: DanglingEdge[]) => DanglingEdge[];

export function next(from: number, signal?: Signal): DanglingEdge[] {
  return [{ from, kind: "next", signal }];
}

export function endsOfJumps(jumps: Jump[], kind: Exclude<Jump, Raise>["kind"]): DanglingEdge[] {
  return jumps.flatMap((jump) => (jump.kind === kind ? jump.ends : []));
}
