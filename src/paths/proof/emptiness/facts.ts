import type { Node } from "web-tree-sitter";
import { bindingsOf } from "../../syntax/scopes";
import { field, partsOf, withoutParentheses } from "../../syntax/source";

/** That a variable, or an attribute such as `self.items`, has no items or has some. */
export interface Emptiness {
  subject: Node;
  isEmpty: boolean;
  /** The type that the subject must have for it to follow, as `a != []` says nothing of a tuple. */
  type?: string;
}

const KEEPS_LENGTH = /^(enumerate|sorted|reversed|list|tuple|set|iter)$/;
const EMPTY_LITERALS: Record<string, string> = {
  "[]": "a list",
  "()": "a tuple",
  "{}": "a dict",
  '""': "a str",
  "''": "a str",
};
const COMPARISONS: Record<string, (a: number, b: number) => boolean> = {
  "<": (a, b) => a < b,
  "<=": (a, b) => a <= b,
  ">": (a, b) => a > b,
  ">=": (a, b) => a >= b,
  "==": (a, b) => a === b,
  "!=": (a, b) => a !== b,
};

export function isVariable(node: Node): boolean {
  return node.type === "identifier" || (node.type === "attribute" && isVariable(field(node, "object")));
}

/** The arguments of a call of a built-in function with such a name. */
function argumentsOf(node: Node, name: RegExp): Node[] {
  const callee = node.type === "call" ? field(node, "function") : undefined;
  const given =
    callee && name.test(callee.text) && bindingsOf(callee).length === 0 && field(node, "arguments");
  return given && given.type === "argument_list" ? partsOf(given) : [];
}

/** The variable whose length this is. `lengths` has the names that hold one. */
export function measured(node: Node, lengths: Map<string, Node>): Node | undefined {
  const [given] = argumentsOf(node, /^len$/);
  return given && isVariable(given) ? given : lengths.get(node.text);
}

/** The variable that has an item if and only if a loop over `iterable` runs: `s` for `range(len(s))`. */
export function iterated(iterable: Node, lengths: Map<string, Node>): Node | undefined {
  const node = withoutParentheses(iterable);
  if (isVariable(node)) return node;
  const [wrapped] = argumentsOf(node, KEEPS_LENGTH);
  if (wrapped) return iterated(wrapped, lengths);
  const bounds = argumentsOf(node, /^range$/).filter(({ text }, index) => index > 0 || text !== "0");
  if (bounds[0] && bounds.length === 1 && !/^range\(\s*\w+\s*,\s*0\b/.test(node.text))
    return measured(bounds[0], lengths);
  const isView = node.type === "call" && /\.(items|keys|values|copy)\(\)$/.test(node.text);
  return isView ? iterated(field(field(node, "function"), "object"), lengths) : undefined;
}

function ofComparison(test: Node, truth: boolean, lengths: Map<string, Node>): Emptiness[] {
  const [left, right, third] = partsOf(test);
  const operator = test.childForFieldName("operators")?.type ?? "";
  const compare = COMPARISONS[operator];
  if (!left || !right || third || !compare) return [];
  const type = Object.hasOwn(EMPTY_LITERALS, right.text) ? EMPTY_LITERALS[right.text] : undefined;
  if (type && isVariable(left) && /^[=!]=$/.test(operator))
    return [{ subject: left, isEmpty: truth === (operator === "=="), type }];
  const isFlipped = left.type === "integer";
  const subject = measured(isFlipped ? right : left, lengths);
  const bound = Number((isFlipped ? left : right).text);
  if (!subject || !Number.isSafeInteger(bound)) return [];
  const allows = (length: number): boolean =>
    (isFlipped ? compare(bound, length) : compare(length, bound)) === truth;
  if (!allows(0)) return [{ subject, isEmpty: false }];
  return [1, bound, bound + 1].some((length) => length > 0 && allows(length))
    ? []
    : [{ subject, isEmpty: true }];
}

/** What follows from a test having this truth. */
export function impliedBy(expression: Node, truth: boolean, lengths: Map<string, Node>): Emptiness[] {
  const test = withoutParentheses(expression);
  if (test.type === "not_operator") return impliedBy(field(test, "argument"), !truth, lengths);
  if (test.type === "comparison_operator") return ofComparison(test, truth, lengths);
  if (test.type === "boolean_operator") {
    const holdsOfBoth = truth === (field(test, "operator").type === "and");
    return holdsOfBoth ? partsOf(test).flatMap((part) => impliedBy(part, truth, lengths)) : [];
  }
  const subject = measured(test, lengths) ?? test;
  return isVariable(subject) ? [{ subject, isEmpty: !truth }] : [];
}
