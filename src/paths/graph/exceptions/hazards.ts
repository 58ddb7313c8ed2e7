import type { Node, Tree } from "web-tree-sitter";
import { cachedPerObject, getOrInsert } from "../../../base/collections";
import { isLogging } from "../../syntax/logging";
import { bindingsOf, classAround, importedName, methodsOf } from "../../syntax/scopes";
import { field, partsOf, withoutParentheses } from "../../syntax/source";
import { kindOf, knownCall } from "./kinds";

// Nearly any code can raise nearly anything, given odd enough objects. This is a guess at what it raises for ordinary
// ones. It only decides what is listed, and no verdict rests on it.

/** Stands for whatever unknown code may raise. */
export const ANY = "*";
/** Stands for whatever a library may raise, which is never one of the file's own classes. */
export const ANY_FOREIGN = "* foreign";

/** An exception that some code can raise. */
export interface Hazard {
  name: string;
  /** It takes a value of the wrong type, or the like. */
  isSeldom?: boolean;
  /** The expression on which it depends. Once that has passed, it will pass again. */
  cause?: Node;
}

const NOT_RUN = /^(block|lambda|type|else_clause|\w+_definition)$/;
/** Calls of the file's own functions are followed this far. */
const MAX_CALL_DEPTH = 3;

const summariesOf = cachedPerObject((_: Tree) => new Map<string, Hazard[]>());

const usually = (cause: Node, ...names: string[]): Hazard[] => names.map((name) => ({ name, cause }));

/** What an operand of the wrong type would raise. There is no such hazard where its type is known. */
function mistyped(operand: Node, name = "TypeError"): Hazard[] {
  const isKnown = kindOf(operand) !== undefined || importedName(operand) !== undefined;
  return isKnown ? [] : [{ name, isSeldom: true, cause: operand }];
}

function ofArithmetic(node: Node): Hazard[] {
  const [left, right] = [field(node, "left"), withoutParentheses(field(node, "right"))];
  const operator = field(node, "operator").type.replace("=", "");
  const divisor =
    bindingsOf(right).find((_, __, all) => all.length === 1 && /^[A-Z_]+$/.test(right.text))?.value ?? right;
  const divides = /^(\/\/?|%)$/.test(operator) && kindOf(left) !== "text" && !(Number(divisor.text) > 0);
  return [
    ...mistyped(left),
    ...mistyped(right),
    ...(divides ? usually(right, "ZeroDivisionError") : []),
    ...(operator === "**" ? [{ name: "OverflowError", isSeldom: true }] : []),
  ];
}

/** Whether it stands in a branch that `key in container` leads to. */
function isGuarded(lookup: Node): boolean {
  const test = `${field(lookup, "subscript").text} in ${field(lookup, "value").text}`;
  for (let node = lookup; node.parent && node.type !== "function_definition"; node = node.parent) {
    const isBranch = node.parent.childForFieldName("consequence")?.equals(node);
    const condition = isBranch ? (node.parent.childForFieldName("condition")?.text ?? "") : "";
    if (!condition.includes(" or ") && condition.split(" and ").includes(test)) return true;
  }
  return false;
}

function ofSubscript(node: Node): Hazard[] {
  const [container, index] = [field(node, "value"), field(node, "subscript")];
  if (index.type === "slice") return mistyped(container);
  if (isGuarded(node)) return [];
  const kind = kindOf(container);
  const isStore = node.nextSibling?.type === "=";
  const isMapping = kind === "mapping" || kindOf(index) === "text";
  const isSequence = !isMapping && (kind !== undefined || /^-?\d+$/.test(index.text));
  return [
    ...mistyped(container),
    ...(isSequence || isStore ? [] : usually(node, "KeyError")),
    ...(isMapping || (isStore && !isSequence) ? [] : usually(node, "IndexError")),
  ];
}

function raisedBy(statement: Node): Hazard[] {
  const [raised] = partsOf(statement);
  const name = (raised?.childForFieldName("function") ?? raised)?.text ?? "";
  return [{ name: /(^|\.)_*[A-Z]\w*$/.test(name) ? name : ANY }];
}

/** All that the body of one of the file's functions can raise, whether or not it catches it. */
function ofFunction(definition: Node, depth: number): Hazard[] {
  if (depth >= MAX_CALL_DEPTH || definition.parent?.type === "decorated_definition") return [{ name: ANY }];
  const within = (node: Node): Hazard[] =>
    node.type === "raise_statement"
      ? raisedBy(node)
      : [
          ...(node.type === "assert_statement" ? [{ name: "AssertionError" }] : []),
          ...ofNode(node, depth + 1),
          ...partsOf(node).flatMap((part) =>
            /^(lambda|type|\w+_definition)$/.test(part.type) ? [] : within(part),
          ),
        ];
  return getOrInsert(summariesOf(definition.tree), `${definition.id} ${depth}`, () => {
    const all = within(field(definition, "body"));
    return [
      ...new Map(all.map(({ name, isSeldom }) => [`${name} ${isSeldom}`, { name, isSeldom }])).values(),
    ];
  });
}

/** The file's own functions that a call runs, or undefined if it may run others. */
function calledBy(callee: Node): Node[] | undefined {
  if (callee.type === "attribute") {
    const owner = field(callee, "object").text === "self" ? classAround(callee) : undefined;
    const methods = owner ? methodsOf(owner, field(callee, "attribute").text) : [];
    return methods.length > 0 ? methods : undefined;
  }
  const [only, another] = bindingsOf(callee).map(({ node }) => node);
  if (!only || another) return undefined;
  if (only.type === "function_definition") return [only];
  const isPlainClass = only.type === "class_definition" && !only.childForFieldName("superclasses");
  return isPlainClass ? ["__init__", "__post_init__"].flatMap((name) => methodsOf(only, name)) : undefined;
}

function ofCall(call: Node, depth: number): Hazard[] {
  const callee = field(call, "function");
  const own = calledBy(callee);
  if (own) return own.flatMap((definition) => ofFunction(definition, depth));
  if (isLogging(call) || /(Error|Exception)$/.test(callee.text)) return [];
  const known = knownCall(call);
  if (!known) return [{ name: importedName(callee) ? ANY_FOREIGN : ANY }];
  const given = partsOf(field(call, "arguments"));
  const [first, second] = given;
  // A default, or a second value to compare with, leaves nothing to be missing.
  const hasFallback = /^(min|max|next)$|\.pop$/.test(callee.text)
    ? !!second
    : callee.text === "getattr" && given.length > 2;
  const convertsNumber = /^(int|float)$/.test(callee.text) && first && kindOf(first) === "number";
  return [
    ...(hasFallback || convertsNumber ? [] : known.raises.map((name) => ({ name }))),
    ...known.seldom.flatMap((name) =>
      name === "TypeError" && given.length > 0
        ? given.flatMap((each) => mistyped(each))
        : { name, isSeldom: true },
    ),
  ];
}

function ofUnpacking(target: Node, value: Node | null): Hazard[] {
  const unpacks = /^(pattern_list|tuple_pattern|list_pattern)$/.test(target.type);
  return unpacks && !/^(expression_list|tuple)$|^$/.test(value?.type ?? "") ? [{ name: "ValueError" }] : [];
}

function ofLoop(node: Node): Hazard[] {
  const items = field(node, "right");
  if (node.firstChild?.type === "async") return [{ name: ANY }];
  const givesPairs = /^(enumerate|zip)\(|\.items\(\)$/.test(items.text);
  return [
    ...mistyped(items),
    ...mistyped(items, "UnicodeDecodeError"),
    ...(givesPairs ? [] : ofUnpacking(field(node, "left"), items)),
  ];
}

/** What the node itself can raise, once its parts have their values. */
function ofNode(node: Node, depth: number): Hazard[] {
  switch (node.type) {
    case "call":
      return ofCall(node, depth);
    case "subscript":
      return ofSubscript(node);
    case "attribute":
      return node.nextSibling?.type === "="
        ? []
        : mistyped(field(node, "object"), "AttributeError").map((each) => ({ ...each, cause: node }));
    case "binary_operator":
    case "augmented_assignment":
      return ofArithmetic(node);
    case "unary_operator":
      return mistyped(field(node, "argument"));
    case "comparison_operator": {
      const operators = node.childrenForFieldName("operators").map(({ type }) => type);
      const orders = operators.some((each) => /^[<>]/.test(each));
      if (!orders && !operators.some((each) => each.endsWith("in"))) return [];
      // Anything can be looked for, so with `in` only the container's type matters.
      const operands = partsOf(node).slice(orders ? 0 : 1);
      return operands.flatMap((part) => mistyped(part));
    }
    case "assignment":
      return ofUnpacking(field(node, "left"), node.childForFieldName("right"));
    case "for_statement":
    case "for_in_clause":
      return ofLoop(node);
    case "import_statement":
    case "import_from_statement":
      return [{ name: "ModuleNotFoundError" }];
    case "await":
    case "yield":
      return [{ name: ANY }];
    default:
      return [];
  }
}

/** What a simple statement, a header or an expression can raise. */
export function hazardsOf(code: Node): Hazard[] {
  return [
    ...ofNode(code, 0),
    ...partsOf(code).flatMap((part) => (NOT_RUN.test(part.type) ? [] : hazardsOf(part))),
  ];
}
