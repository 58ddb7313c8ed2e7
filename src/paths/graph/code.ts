import type { Node } from "web-tree-sitter";
import type { PythonFunction } from "../syntax/functions";
import { bodyOf } from "../syntax/functions";
import { type Excerpt, statementsWithin } from "../syntax/source";
import type { Graph } from "./types";

/** The syntax behind a node of the graph. */
export interface NodeCode {
  statements: Node[];
  /** For a decision that was split off a statement, the operand that it tests. */
  operand: Node | undefined;
}

/** The code of each node, by its id. */
export function locateCode({ focal, graph }: { focal: PythonFunction; graph: Graph }): NodeCode[] {
  const byStart = new Map(statementsWithin(bodyOf(focal)).map((each) => [each.startIndex, each]));
  const statementAt = ({ start, text }: Excerpt): Node => {
    const statement = byStart.get(start);
    if (!statement) throw new Error(`The graph has a statement that the function lacks: ${text}`);
    return statement;
  };
  return graph.nodes.map(({ statements, operand, unreachable }) => ({
    statements: unreachable ? [] : statements.map(statementAt),
    operand: operand && (focal.node.namedDescendantForIndex(...operand) ?? undefined),
  }));
}
