import type { Node } from "web-tree-sitter";
import { nameAt } from "../../syntax/imports";
import { field, partsOf, withoutParentheses } from "../../syntax/source";
import { calculate, calculateUnary } from "./arithmetic";
import { builtinCalled, callBuiltin, callStringTest, positionalArguments, STRING_TESTS } from "./calls";
import { compare, isAmong } from "./comparisons";
import { type Frame, read, someItem, write } from "./frame";
import { literalOf } from "./literals";
import { axiom, define, guarded, havoc } from "./script";
import { and, apply, not, or, type Term } from "./terms";
import { arbitrary, choose, mapVariants, sizeOf, truthOf, unknownEffect } from "./values";
import { isOpaque, of, type Value } from "./variants";

type Rule = (frame: Frame, node: Node) => Value;

/** The items of a tuple, list or set that is written out in full. */
export function displayedItems(expression: Node): Node[] | undefined {
  const node = withoutParentheses(expression);
  const parts = /^(tuple|list|set|expression_list)$/.test(node.type) ? partsOf(node) : undefined;
  // The grammar does not always give a starred item a node of its own.
  return parts?.some(({ type, text }) => text.startsWith("*") || type === "yield") ? undefined : parts;
}

const display: Rule = (frame, node) => {
  const items = displayedItems(node)?.map((item) => evaluate(frame, item));
  if (!items || frame.scope.overloads || items.flat().some(isOpaque)) return unknownEffect(frame);
  const value = arbitrary(frame, ["sequence"]);
  for (const variant of value) axiom(frame, apply("=", sizeOf(frame, variant), String(items.length)));
  return value;
};

/** `a < b < c` is `a < b and b < c`, with `b` evaluated once. */
function chain(frame: Frame, left: Value, operators: string[], operands: Node[]): Value {
  const [operator = "", ...laterOperators] = operators;
  const [operand, ...laterOperands] = operands;
  if (!operand || operator === "<>") return unknownEffect(frame);
  const items = /^(not )?in$/.test(operator) && laterOperands.length === 0 && displayedItems(operand);
  if (items) {
    const values = items.map((item) => evaluate(frame, item));
    const found = isAmong(frame, left, values);
    return of("bool", operator === "in" ? found : not(found));
  }
  const right = evaluate(frame, operand);
  const result = compare(frame, operator, left, right);
  if (laterOperands.length === 0) return result;
  const holds = truthOf(frame, result);
  const rest = guarded(frame, holds, () => chain(frame, right, laterOperators, laterOperands));
  return choose(frame, holds, rest, result);
}

const comparison: Rule = (frame, node) => {
  const [first = node, ...rest] = partsOf(node);
  const operators = node.childrenForFieldName("operators").map(({ type }) => type);
  return chain(frame, evaluate(frame, first), operators, rest);
};

const shortCircuit: Rule = (frame, node) => {
  const left = evaluate(frame, field(node, "left"));
  const truth = truthOf(frame, left);
  const goesOn = field(node, "operator").type === "and" ? truth : not(truth);
  const right = guarded(frame, goesOn, () => evaluate(frame, field(node, "right")));
  return choose(frame, goesOn, right, left);
};

const conditional: Rule = (frame, node) => {
  const [chosen, test, otherwise] = partsOf(node);
  if (!chosen || !test || !otherwise) return unknownEffect(frame);
  const holds = decide(frame, test);
  return choose(
    frame,
    holds,
    guarded(frame, holds, () => evaluate(frame, chosen)),
    guarded(frame, not(holds), () => evaluate(frame, otherwise)),
  );
};

const call: Rule = (frame, node) => {
  const given = positionalArguments(node) ?? [];
  const values = (): Value[] => given.map((each) => evaluate(frame, each));
  const builtin = builtinCalled(frame.scope, node);
  if (builtin) return callBuiltin(frame, builtin, values());
  const callee = field(node, "function");
  const operator = callee.type === "attribute" && STRING_TESTS.get(field(callee, "attribute").text);
  if (!operator || given.length !== 1) return unknownEffect(frame);
  return callStringTest(frame, operator, evaluate(frame, field(callee, "object")), values().flat());
};

/** Reading from a list or a string changes nothing. Reading from a `defaultdict` does. */
const subscript: Rule = (frame, node) => {
  const container = evaluate(frame, field(node, "value"));
  const keys = node.childrenForFieldName("subscript").map((key) => evaluate(frame, key));
  if (keys.flat().some(isOpaque)) havoc(frame);
  return mapVariants(frame, container, ({ kind }) => {
    if (kind === "str") return arbitrary(frame, ["str"]);
    return kind === "sequence" ? someItem(frame) : unknownEffect(frame);
  });
};

const walrus: Rule = (frame, node) => {
  const value = evaluate(frame, field(node, "value"));
  write(frame, nameAt(field(node, "name")), value);
  return value;
};

const binary: Rule = (frame, node) => {
  const operator = field(node, "operator").type;
  const [left, right] = [field(node, "left"), field(node, "right")];
  // The grammar binds `^` tighter than `&`, and Python does the opposite.
  if (operator === "&" && [left, right].some((each) => each.childForFieldName("operator")?.type === "^"))
    return unknownEffect(frame);
  return calculate(frame, operator, evaluate(frame, left), evaluate(frame, right));
};

const RULES: Record<string, Rule> = {
  identifier: (frame, node) => read(frame, nameAt(node)),
  not_operator: (frame, node) => of("bool", decide(frame, node)),
  unary_operator: (frame, node) =>
    calculateUnary(frame, field(node, "operator").type, evaluate(frame, field(node, "argument"))),
  binary_operator: binary,
  comparison_operator: comparison,
  boolean_operator: shortCircuit,
  conditional_expression: conditional,
  named_expression: walrus,
  tuple: display,
  list: display,
  expression_list: display,
  call,
  subscript,
};

/** What has no rule may run any code and give any value. */
export function evaluate(frame: Frame, expression: Node): Value {
  const node = withoutParentheses(expression);
  return literalOf(node) ?? RULES[node.type]?.(frame, node) ?? unknownEffect(frame);
}

/** Whether an expression is true, where only that is asked of it. */
export function decide(frame: Frame, expression: Node): Term {
  const node = withoutParentheses(expression);
  if (node.type === "not_operator") return not(decide(frame, field(node, "argument")));
  if (node.type !== "boolean_operator") return truthOf(frame, evaluate(frame, node));
  const isAnd = field(node, "operator").type === "and";
  const left = decide(frame, field(node, "left"));
  const right = guarded(frame, isAnd ? left : not(left), () => decide(frame, field(node, "right")));
  return define(frame, "Bool", isAnd ? and(left, right) : or(left, right));
}
