import type { Node } from "web-tree-sitter";
import { isMainTest } from "../../syntax/script";
import {
  type Excerpt,
  excerptOf,
  field,
  partsOf,
  positionAt,
  type Source,
  textOf,
  withoutParentheses,
} from "../../syntax/source";
import { addFailure } from "../exceptions/failure";
import type { ExitResult, GraphNode, Signal } from "../types";
import { type Builder, type DanglingEdge, next } from "./builder";

export interface Outcomes {
  whenTrue: DanglingEdge[];
  whenFalse: DanglingEdge[];
}

/** Evaluated later, elsewhere or many times, so their operands are no decisions of this function. */
const OPAQUE = /^(lambda|generator_expression|type|\w+_comprehension)$/;

export function constantTruth(node: Node): boolean | undefined {
  if (node.type === "true" || isMainTest(node)) return true;
  if (node.type === "false" || node.type === "none") return false;
  return node.type === "integer" ? /[1-9a-f]/i.test(node.text.replace(/^0[box]/i, "")) : undefined;
}

export function forkEnds(
  from: number,
  condition: string,
  signal: (outcome: string) => Signal,
  opposite = `not (${condition})`,
): Outcomes {
  return {
    whenTrue: [{ from, kind: "true", label: "true", condition, signal: signal("true") }],
    whenFalse: [{ from, kind: "false", label: "false", condition: opposite, signal: signal("false") }],
  };
}

/** A decision on the whole test of a statement or, where no statement is given, on one operand. */
function decide(
  builder: Builder,
  test: Node,
  shown: Excerpt,
  ends: DanglingEdge[],
  statement?: Node,
): Outcomes {
  const node: Partial<GraphNode> = { kind: "decision", statements: [shown] };
  if (!statement) node.operand = [test.startIndex, test.endIndex];
  const id = builder.addNode(splitValue(builder, test, shown, ends), node);
  const signal = (outcome: string): Signal =>
    statement ? builder.signalAt(statement, outcome) : operandSignal(builder.module, test, outcome);
  const text = textOf(builder.module, test);
  const negated = test.type === "not_operator" ? withoutParentheses(field(test, "argument")) : undefined;
  const { whenTrue, whenFalse } = forkEnds(id, text, signal, negated && textOf(builder.module, negated));
  addFailure(builder, id, test, text);
  const truth = constantTruth(test);
  return { whenTrue: truth === false ? [] : whenTrue, whenFalse: truth === true ? [] : whenFalse };
}

export function isCompound(node: Node): boolean {
  if (node.type === "not_operator") return isCompound(withoutParentheses(field(node, "argument")));
  return node.type === "boolean_operator";
}

/** Operands can start at the same place, so their signals hold their ends too. */
export function operandSignal(source: Source, operand: Node, outcome: string): Signal {
  const [start, end] = [positionAt(source, operand.startIndex), positionAt(source, operand.endIndex)];
  return `${start.line}:${start.column}:${end.line}:${end.column}:${outcome}`;
}

/** One decision for each operand. They all stand on the header's line. */
function splitTest(builder: Builder, expression: Node, header: Excerpt, ends: DanglingEdge[]): Outcomes {
  if (ends.length === 0) return { whenTrue: [], whenFalse: [] };
  const test = withoutParentheses(expression);
  if (!isCompound(test))
    return decide(builder, test, { ...header, text: textOf(builder.module, test) }, ends);
  if (test.type === "not_operator") {
    const inner = splitTest(builder, field(test, "argument"), header, ends);
    return { whenTrue: inner.whenFalse, whenFalse: inner.whenTrue };
  }
  const left = splitTest(builder, field(test, "left"), header, ends);
  const isAnd = field(test, "operator").type === "and";
  const right = splitTest(builder, field(test, "right"), header, isAnd ? left.whenTrue : left.whenFalse);
  return isAnd
    ? { whenTrue: right.whenTrue, whenFalse: [...left.whenFalse, ...right.whenFalse] }
    : { whenTrue: [...left.whenTrue, ...right.whenTrue], whenFalse: right.whenFalse };
}

/** The decision, or with `split` the decisions, in the header of an `if`, `while` or `assert`. */
export function addTest(builder: Builder, statement: Node, expression: Node, ends: DanglingEdge[]): Outcomes {
  const header = excerptOf(builder.module, statement);
  const test = withoutParentheses(expression);
  if (builder.split && isCompound(test)) return splitTest(builder, test, header, ends);
  return decide(builder, test, header, ends, statement);
}

function chosenValue(builder: Builder, value: Node, header: Excerpt, ends: DanglingEdge[]): DanglingEdge[] {
  const reached = splitValue(builder, value, header, ends);
  const forksAgain = /^(boolean_operator|conditional_expression)$/.test(withoutParentheses(value).type);
  if (reached.length === 0 || forksAgain) return reached;
  const note = textOf(builder.module, value);
  return next(builder.addNode(reached, { note, values: [[value.startIndex, value.endIndex]] }));
}

/** The parts of an expression that are always evaluated, in Python's order. */
function evaluatedParts(node: Node): Node[] {
  const parts = partsOf(node);
  if (node.type === "comparison_operator") return parts.slice(0, 2);
  if (node.type.endsWith("assignment")) return parts.slice(-1);
  if (node.type !== "argument_list") return parts;
  const isKeyword = ({ type }: Node): boolean => type === "keyword_argument" || type === "dictionary_splat";
  return [...parts.filter((part) => !isKeyword(part)), ...parts.filter(isKeyword)];
}

/** With `split`, adds the decisions hidden in a value, ahead of the node that uses it. */
export function splitValue(
  builder: Builder,
  node: Node,
  header: Excerpt,
  ends: DanglingEdge[],
): DanglingEdge[] {
  if (!builder.split || OPAQUE.test(node.type)) return ends;
  if (node.type === "boolean_operator") {
    const { whenTrue, whenFalse } = splitTest(builder, field(node, "left"), header, ends);
    const [goesOn, settled] =
      field(node, "operator").type === "and" ? [whenTrue, whenFalse] : [whenFalse, whenTrue];
    return [...settled, ...chosenValue(builder, field(node, "right"), header, goesOn)];
  }
  const parts = evaluatedParts(node);
  const [chosen, test, otherwise] = parts;
  if (node.type === "conditional_expression" && chosen && test && otherwise) {
    const { whenTrue, whenFalse } = splitTest(builder, test, header, ends);
    return [
      ...chosenValue(builder, chosen, header, whenTrue),
      ...chosenValue(builder, otherwise, header, whenFalse),
    ];
  }
  return parts.reduce((reached, part) => splitValue(builder, part, header, reached), ends);
}

/** A node that does not fork, save by an exception. `evaluates` is the code that runs in it. */
export function addStep(
  builder: Builder,
  statement: Node,
  evaluates: Node[],
  ends: DanglingEdge[],
  result?: ExitResult,
): DanglingEdge[] {
  const shown = excerptOf(builder.module, statement);
  const reached = evaluates.reduce((open, code) => splitValue(builder, code, shown, open), ends);
  const id = builder.addNode(reached, { statements: [shown], result });
  const canFail = evaluates.some((code) => addFailure(builder, id, code, shown.text));
  return next(id, canFail ? builder.signalAt(statement, "done") : undefined);
}
