import type { Node } from "web-tree-sitter";
import { enclosing, field, flatten, partsOf, withoutParentheses } from "../syntax/source";

/** One small change to the source. */
export interface Mutation {
  /** A part of the mutant's key, which exercises store, so these names must not change. */
  operator: "compare" | "arithmetic" | "logic" | "constant" | "call" | "jump" | "return" | "delete" | "slip";
  start: number;
  end: number;
  replacement: string;
  description: string;
}

export type Operator = (node: Node) => Mutation[];
type Swaps = Map<string, string[]>;

const swaps = (table: Record<string, string[]>): Swaps => new Map(Object.entries(table));

/** An ordering has two mutants: one moves its boundary, and one negates it. */
const COMPARISONS = swaps({
  "<": ["<=", ">="],
  "<=": ["<", ">"],
  ">": [">=", "<="],
  ">=": [">", "<"],
  "==": ["!="],
  "!=": ["=="],
  in: ["not in"],
  "not in": ["in"],
  is: ["is not"],
  "is not": ["is"],
});
const ARITHMETIC = swaps({
  "+": ["-"],
  "-": ["+"],
  "*": ["/"],
  "/": ["*"],
  "//": ["*"],
  "%": ["//"],
  "**": ["*"],
  "&": ["|"],
  "|": ["&"],
  "^": ["&"],
  "<<": [">>"],
  ">>": ["<<"],
});
const UPDATES: Swaps = new Map(
  [...ARITHMETIC].map(([from, to]) => [`${from}=`, to.map((each) => `${each}=`)]),
);
const CONNECTIVES = swaps({ and: ["or"], or: ["and"] });
const BUILTINS = swaps({ min: ["max"], max: ["min"], any: ["all"], all: ["any"] });

const TEXTS = ["string", "concatenated_string"];
const PRIMARIES = ["identifier", "attribute", "subscript", "call", "parenthesized_expression"];
/** A condition of one of these types is not negated, since another operator's mutant does that already. */
const NEGATED_OTHERWISE = ["comparison_operator", "not_operator", "true", "false", "integer"];
const RADIXES: Record<string, number> = { "0x": 16, "0o": 8, "0b": 2 };
const LONGEST_QUOTE = 32;

function quoted(text: string): string {
  const letters = [...text.replace(/\s*\n\s*/g, " ")];
  const shown = letters.length > LONGEST_QUOTE ? [...letters.slice(0, LONGEST_QUOTE - 1), "…"] : letters;
  return `\`${shown.join("")}\``;
}

function mutation(
  operator: Mutation["operator"],
  node: Node,
  replacement: string,
  description: string,
): Mutation {
  return { operator, start: node.startIndex, end: node.endIndex, replacement, description };
}

export function becomes(operator: Mutation["operator"], node: Node, replacement: string): Mutation {
  return mutation(
    operator,
    node,
    replacement,
    `${quoted(flatten(node.text))} becomes ${quoted(replacement)}`,
  );
}

function swapped(operator: Mutation["operator"], table: Swaps, token: Node): Mutation[] {
  return (table.get(token.type) ?? []).map((other) => becomes(operator, token, other));
}

/** `+` and `%` on text would only become a TypeError, which any test notices. */
function arithmetic(table: Swaps): Operator {
  return (node) =>
    isText(field(node, "left")) || isText(field(node, "right"))
      ? []
      : swapped("arithmetic", table, field(node, "operator"));
}

export function isText(node: Node): boolean {
  const inner = withoutParentheses(node);
  return inner.type === "binary_operator" ? partsOf(inner).some(isText) : TEXTS.includes(inner.type);
}

function negated(condition: Node | null | undefined): Mutation[] {
  if (!condition || NEGATED_OTHERWISE.includes(withoutParentheses(condition).type)) return [];
  const { text } = condition;
  const replacement = PRIMARIES.includes(condition.type) ? `not ${text}` : `not (${text})`;
  return [mutation("logic", condition, replacement, `${quoted(flatten(condition.text))} is negated`)];
}

const negateCondition: Operator = (node) => negated(node.childForFieldName("condition"));

const integer: Operator = (node) => {
  const digits = node.text.replaceAll("_", "").toLowerCase();
  if (digits.endsWith("j")) return [];
  const radix = RADIXES[digits.slice(0, 2)];
  const bindsTighter =
    node.nextSibling?.type === "**" || /attribute|await|unary/.test(node.parent?.type ?? "");
  const spelt = (value: bigint): string => {
    if (value < 0n) return bindsTighter ? "(-1)" : "-1";
    return radix ? digits.slice(0, 2) + value.toString(radix) : `${value}`;
  };
  return [1n, -1n].map((step) => becomes("constant", node, spelt(BigInt(digits) + step)));
};

const float: Operator = (node) => {
  const value = Number(node.text.replaceAll("_", ""));
  const next = Number((value + 1).toPrecision(15));
  if (!(next > value && next < 1e15)) return [];
  return [becomes("constant", node, Number.isInteger(next) ? `${next}.0` : `${next}`)];
};

const string: Operator = (node) => {
  const parts = node.type === "string" ? [node] : partsOf(node);
  const prefix = parts[0]?.text.match(/^\w*/)?.[0] ?? "";
  if (node.parent?.type === "concatenated_string" || /t/i.test(prefix)) return [];
  const isEmpty = parts.every(({ childCount }) => childCount <= 2);
  return [becomes("constant", node, `${/b/i.test(prefix) ? "b" : ""}"${isEmpty ? "x" : ""}"`)];
};

const call: Operator = (node) => {
  const callee = field(node, "function");
  return (BUILTINS.get(callee.text) ?? []).map((other) => becomes("call", callee, other));
};

/** Without it, a generator might no longer be one, or a name would lose its only binding. */
function isIndispensable(node: Node): boolean {
  return node.descendantsOfType(["yield", "named_expression"]).length > 0;
}

function removed(statement: Node): Mutation[] {
  if (isIndispensable(statement)) return [];
  return [mutation("delete", statement, "pass", `${quoted(flatten(statement.text))} is left out`)];
}

const functionAround = (node: Node): Node => enclosing(node, /^function_definition$/) ?? node.tree.rootNode;

/** To leave out a name's first binding would only be a NameError. */
function rebinds(assignment: Node): boolean {
  const scope = functionAround(assignment);
  const earlier = (name: Node): boolean =>
    scope
      .descendantsOfType("identifier", scope.startPosition, assignment.startPosition)
      .some(
        (each) =>
          each.text === name.text && each.startIndex < assignment.startIndex && isBinding(each, scope),
      );
  const left = field(assignment, "left");
  const targets = /pattern/.test(left.type) ? partsOf(left) : [left];
  return targets.every((each) => /attribute|subscript/.test(each.type) || earlier(each));
}

function isBinding(name: Node, scope: Node): boolean {
  const { parent } = name;
  if (!parent || functionAround(name).id !== scope.id) return false;
  if (/^(global|nonlocal)_statement$|^parameters$|pattern(_list)?$/.test(parent.type)) return true;
  return (
    /^assignment$|^for_statement$|parameter$/.test(parent.type) && parent.firstNamedChild?.id === name.id
  );
}

const expressionStatement: Operator = (node) => {
  const [only] = partsOf(node);
  const hasEffect =
    only?.type === "assignment"
      ? only.childForFieldName("right") !== null && rebinds(only)
      : ["call", "await", "augmented_assignment"].includes(only?.type ?? "");
  return hasEffect ? removed(node) : [];
};

/** Whether the function would end here in any case. */
function isLast(statement: Node): boolean {
  const block = statement.parent;
  if (!block?.parent || partsOf(block).at(-1)?.id !== statement.id) return false;
  const clause = block.parent;
  if (clause.type === "function_definition") return true;
  if (/^(for|while)_statement$/.test(clause.type)) return false;
  const owner = clause.type === "case_clause" ? clause.parent?.parent : clause.parent;
  return isLast(clause.type.endsWith("_clause") && owner ? owner : clause);
}

const returned: Operator = (node) => {
  const [value] = partsOf(node);
  if (!value || value.type === "none") return isLast(node) ? [] : removed(node);
  const isConstant = [...TEXTS, "integer", "float", "true", "false"].includes(value.type);
  if (isConstant || isIndispensable(node)) return [];
  const description = `\`None\` is returned in place of ${quoted(flatten(value.text))}`;
  return [mutation("return", node, "return None", description)];
};

/** By the type of node that each applies to. */
export const OPERATORS: Record<string, Operator> = {
  comparison_operator: (node) =>
    node.childrenForFieldName("operators").flatMap((token) => swapped("compare", COMPARISONS, token)),
  binary_operator: arithmetic(ARITHMETIC),
  augmented_assignment: arithmetic(UPDATES),
  unary_operator: (node) =>
    // The star of an unpacking may have been parsed as one.
    /[+*]/.test(field(node, "operator").text)
      ? []
      : [becomes("arithmetic", node, field(node, "argument").text)],
  boolean_operator: (node) => swapped("logic", CONNECTIVES, field(node, "operator")),
  not_operator: (node) => [becomes("logic", node, field(node, "argument").text)],
  if_statement: negateCondition,
  elif_clause: negateCondition,
  while_statement: negateCondition,
  if_clause: (node) => negated(partsOf(node)[0]),
  conditional_expression: (node) => negated(partsOf(node)[1]),
  true: (node) => [becomes("constant", node, "False")],
  false: (node) => [becomes("constant", node, "True")],
  integer,
  float,
  string,
  concatenated_string: string,
  call,
  break_statement: (node) => [becomes("jump", node, "continue")],
  continue_statement: (node) => [becomes("jump", node, "break")],
  return_statement: returned,
  expression_statement: expressionStatement,
  raise_statement: removed,
  delete_statement: removed,
};
