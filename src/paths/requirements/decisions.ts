import type { Node } from "web-tree-sitter";
import { constantTruth, isCompound, operandSignal } from "../graph/build/conditions";
import { at, type Graph } from "../graph/types";
import type { PythonFunction } from "../syntax/functions";
import type { PythonModule } from "../syntax/parser";
import { field, lineOf, partsOf, textOf, withoutParentheses } from "../syntax/source";
import type { Clause, Decision, Formula } from "./types";

/** What can end a value's `and` or `or` and still be meant as true or false. `name or "nobody"` is not. */
const TRUTH_VALUED = /^(identifier|attribute|subscript|call|await|comparison_operator|not_operator)$/;
const CONNECTIVE = /^(boolean_operator|not_operator|parenthesized_expression)$/;

function lastOperand(expression: Node): Node {
  const node = withoutParentheses(expression);
  return isCompound(node)
    ? lastOperand(field(node, node.type === "not_operator" ? "argument" : "right"))
    : node;
}

function isTruthValued(node: Node): boolean {
  const makesObject = node.type === "call" && /(^|\.)_*[A-Z]\w*$/.test(field(node, "function").text);
  return TRUTH_VALUED.test(node.type) && !makesObject;
}

function isTested(expression: Node): boolean {
  const { parent } = expression;
  const place = parent?.type === "conditional_expression" ? 1 : 0;
  const tests = /^(if_statement|elif_clause|while_statement|assert_statement|conditional_expression)$/;
  return parent !== null && tests.test(parent.type) && partsOf(parent)[place]?.id === expression.id;
}

function readDecision(module: PythonModule, expression: Node, untested?: Node): Decision {
  const clauses: Clause[] = [];
  const read = (part: Node): Formula => {
    const node = withoutParentheses(part);
    if (node.type === "boolean_operator") {
      const kind = field(node, "operator").type === "and" ? "and" : "or";
      return { kind, left: read(field(node, "left")), right: read(field(node, "right")) };
    }
    if (isCompound(node)) return { kind: "not", operand: read(field(node, "argument")) };
    const value = constantTruth(node);
    if (value !== undefined) return { kind: "constant", value };
    clauses.push({
      text: textOf(module, node),
      whenTrue: operandSignal(module, node, "true"),
      whenFalse: operandSignal(module, node, "false"),
      untested: node.id === untested?.id ? node : undefined,
    });
    return { kind: "clause", index: clauses.length - 1 };
  };
  const formula = read(expression);
  const text = textOf(module, withoutParentheses(expression));
  return { key: clauses[0]?.whenTrue ?? "", line: lineOf(module, expression), text, clauses, formula };
}

/** Where the last operand is a mere value, each part that is tested on the way to it is a decision. */
function decisionsInValue(module: PythonModule, expression: Node): Decision[] {
  const node = withoutParentheses(expression);
  if (!isCompound(node)) return [];
  const last = lastOperand(node);
  if (isTruthValued(last)) return [readDecision(module, node, last)];
  if (node.type === "not_operator") return decisionsInValue(module, field(node, "argument"));
  return [readDecision(module, field(node, "left")), ...decisionsInValue(module, field(node, "right"))];
}

function compoundDecisions(module: PythonModule, focal: PythonFunction): Decision[] {
  const tops = new Map<number, Node>();
  for (let node of focal.node.descendantsOfType("boolean_operator")) {
    if (node.parent?.type === "boolean_operator") continue;
    while (node.parent && CONNECTIVE.test(node.parent.type)) node = node.parent;
    tops.set(node.id, node);
  }
  return [...tops.values()].flatMap((top) =>
    isTested(top) ? [readDecision(module, top)] : decisionsInValue(module, top),
  );
}

/** The decisions of a split graph, in its order. Any fork that is no operand is a decision of one clause. */
export function readDecisions(module: PythonModule, focal: PythonFunction, graph: Graph): Decision[] {
  const owners = new Map(
    compoundDecisions(module, focal).flatMap((decision) =>
      decision.clauses.map(({ whenTrue }) => [whenTrue, decision] as const),
    ),
  );
  const decisions = new Map<string, Decision>();
  for (const { id, statements } of graph.nodes) {
    const [yes, no] = ["true", "false"].map((way) => at(graph.outgoing, id).find(({ kind }) => kind === way));
    if (!yes?.signal || !no?.signal) continue;
    const text = yes.condition ?? "";
    const decision = owners.get(yes.signal) ?? {
      key: yes.signal,
      line: at(statements, 0).line,
      text,
      clauses: [{ text, whenTrue: yes.signal, whenFalse: no.signal }],
      formula: { kind: "clause", index: 0 },
    };
    decisions.set(decision.key, decision);
  }
  return [...decisions.values()];
}
