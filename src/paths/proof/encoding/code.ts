import type { Node } from "web-tree-sitter";
import type { Analysis } from "../../analysis";
import { at, type Graph, type GraphNode } from "../../graph/types";
import type { PythonModule } from "../../syntax/parser";
import { type Excerpt, excerptOf, field, partsOf } from "../../syntax/source";

/** The syntax behind a node of the graph. */
export interface NodeCode {
  statements: Node[];
  /** For a decision that was split off a statement, the operand that it tests. */
  operand: Node | undefined;
}

const keyOf = ({ line, endLine, text }: Excerpt): string => `${line} ${endLine} ${text}`;

function statementsWithin(node: Node): Node[] {
  return partsOf(node)
    .filter(({ type }) => /^block$|_(clause|statement|definition)$/.test(type))
    .flatMap((part) => {
      if (part.type.endsWith("_definition")) return [part];
      return [...(part.type === "block" ? [] : [part]), ...statementsWithin(part)];
    });
}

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

/** The nearest node around this one, within its function, whose type matches. */
export function enclosing(node: Node, type: RegExp): Node | undefined {
  for (let outer = node.parent; outer && outer.type !== "function_definition"; outer = outer.parent) {
    if (type.test(outer.type)) return outer;
  }
  return undefined;
}

/** By the id of each node. None if any statement cannot be found. */
export function locateCode({
  module,
  focal,
  graph,
}: Pick<Analysis, "module" | "focal" | "graph">): NodeCode[] | undefined {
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
