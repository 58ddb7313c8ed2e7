import type { Node } from "web-tree-sitter";
import type { PythonFunction } from "../syntax/functions";
import type { PythonModule } from "../syntax/parser";
import { type Excerpt, enclosing, excerptOf, field, statementsWithin } from "../syntax/source";
import { at, type Graph, type GraphNode } from "./types";

/** The syntax behind a node of the graph. */
export interface NodeCode {
  statements: Node[];
  /** For a decision that was split off a statement, the operand that it tests. */
  operand: Node | undefined;
}

type FunctionGraph = { module: PythonModule; focal: PythonFunction; graph: Graph };

const keyOf = ({ line, endLine, text }: Excerpt): string => `${line} ${endLine} ${text}`;

/** The signal of an operand holds its span: `3:7:3:12:true`. */
function operandOf(module: PythonModule, graph: Graph, node: GraphNode): Node | undefined {
  const spans = at(graph.outgoing, node.id).map(({ signal }) => signal?.match(/^(\d+):(\d+):(\d+):(\d+):/));
  const [, line, column = 0, endLine, endColumn = 0] = spans.find(Boolean)?.map(Number) ?? [];
  if (!line || !endLine) return undefined;
  const [start, end] = [
    at(module.lineStarts, line - 1) + column,
    at(module.lineStarts, endLine - 1) + endColumn,
  ];
  const found = module.root.namedDescendantForIndex(start, end);
  return found?.startIndex === start && found.endIndex === end ? found : undefined;
}

/** The code of each node, by its id. It is undefined if any statement cannot be found. */
export function locateCode({ module, focal, graph }: FunctionGraph): NodeCode[] | undefined {
  const statements = statementsWithin(field(focal.node, "body"));
  const byExcerpt = new Map(statements.map((each) => [keyOf(excerptOf(module, each)), each]));
  const code: NodeCode[] = [];
  for (const node of graph.nodes) {
    const operand = node.kind === "decision" ? operandOf(module, graph, node) : undefined;
    const found = operand
      ? [enclosing(operand, /_statement$|^elif_clause$/)]
      : node.statements.map((excerpt) => byExcerpt.get(keyOf(excerpt)));
    if (node.unreachable) code.push({ statements: [], operand });
    else if (found.every((each) => each !== undefined)) code.push({ statements: found, operand });
    else return undefined;
  }
  return code;
}
