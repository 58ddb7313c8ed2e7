// More faults of the kinds that people make. They only guide the solver's choice of inputs: many change nothing,
// and exercises count on the mutants of operators.ts staying as they are.

import type { Node } from "web-tree-sitter";
import { getOrInsert } from "../../base/collections";
import { enclosing, field, partsOf, withoutParentheses } from "../syntax/source";
import { becomes, isText, type Mutation, type Operator } from "./operators";

const slip = (node: Node, ...replacements: string[]): Mutation[] =>
  replacements.filter((each) => each !== node.text).map((each) => becomes("slip", node, each));

const table = (rows: Record<string, string[]>): Map<string, string[]> => new Map(Object.entries(rows));

const OTHER_OPERATORS = table({
  "<": ["=="],
  "<=": ["=="],
  ">": ["=="],
  ">=": ["=="],
  "==": ["<=", ">="],
  "!=": ["<", ">"],
  "+": ["*"],
  "*": ["+"],
  "//": ["/"],
  "/": ["//"],
  "+=": ["="],
  "-=": ["="],
  "*=": ["=", "+="],
});

/** Names that are easily taken for one another. */
const LOOKALIKES = table({
  lower: ["upper"],
  upper: ["lower"],
  swapcase: ["lower", "upper"],
  startswith: ["endswith"],
  endswith: ["startswith"],
  floor: ["ceil"],
  ceil: ["floor"],
  round: ["int"],
  strip: ["lstrip", "rstrip"],
  find: ["rfind"],
  rfind: ["find"],
  index: ["count"],
  popleft: ["pop"],
  append: ["extend"],
  isalpha: ["isalnum"],
  isdigit: ["isalnum"],
  isalnum: ["isalpha"],
  isupper: ["islower"],
  islower: ["isupper"],
  sum: ["len", "max"],
  left: ["right"],
  right: ["left"],
});

/** Each gives something so like its argument, or like what it is called on, that it can be forgotten. */
const FORGETTABLE =
  /^(sorted|reversed|abs|set|list|round|int|float|lower|upper|strip|casefold|copy|deepcopy|replace)$/;
const ORDERED = /^(-|\/|\/\/|%|\*\*|in|not in)$/;
const MAX_OTHER_VARIABLES = 2;
const MAX_DROPPED_ITEMS = 12;

const isSimple = ({ type }: Node): boolean => !/operator|conditional_expression|lambda/.test(type);
const enclosed = (node: Node): string => (isSimple(node) ? node.text : `(${node.text})`);
const otherOperators = (token: Node): Mutation[] => slip(token, ...(OTHER_OPERATORS.get(token.type) ?? []));

function offByOne(node: Node | undefined): Mutation[] {
  const isCovered = !node || node.descendantsOfType(["integer", "string", "slice"]).length > 0;
  return isCovered ? [] : slip(node, `${enclosed(node)} - 1`, `${enclosed(node)} + 1`);
}

const comparison: Operator = (node) => {
  const [[left, right, third], [token]] = [partsOf(node), node.childrenForFieldName("operators")];
  if (!left || !right || !token || third) return [];
  const isSwappable = ORDERED.test(token.type) && right.type === "identifier";
  const mayBeOrdered = !/^(string|none|true|false)$/.test(right.type);
  return [
    ...(mayBeOrdered ? otherOperators(token) : []),
    ...(isSwappable ? slip(node, `${right.text} ${token.type} ${left.text}`) : []),
  ];
};

const binary: Operator = (node) => {
  const [left, token, right] = [field(node, "left"), field(node, "operator"), field(node, "right")];
  const isJoin = token.type === "+" && (isText(node) || /list|subscript/.test(left.type));
  const swapped =
    ORDERED.test(token.type) || isJoin ? [`${enclosed(right)} ${token.type} ${enclosed(left)}`] : [];
  return [
    ...(isText(node) ? [] : otherOperators(token)),
    ...slip(node, left.text, ...(token.type === "+" ? [right.text] : []), ...swapped),
  ];
};

const call: Operator = (node) => {
  const [callee, list] = [field(node, "function"), field(node, "arguments")];
  const isMethod = callee.type === "attribute";
  const name = isMethod ? field(callee, "attribute") : callee;
  const given = list.type === "argument_list" ? partsOf(list) : [];
  const [first, second] = given;
  const withArguments = (some: string[]): string => `(${some.join(", ")})`;
  const keywords = given.filter(({ type }) => type === "keyword_argument");
  const subject =
    isMethod && !/^(math|copy)$/.test(field(callee, "object").text) ? field(callee, "object") : first;
  const isPair =
    first &&
    second &&
    given.length === 2 &&
    keywords.length === 0 &&
    !/^(min|max|isinstance|getattr|hasattr)$/.test(name.text);
  return [
    ...(isMethod ? [] : slip(name, ...(LOOKALIKES.get(name.text) ?? []))),
    ...(FORGETTABLE.test(name.text) && subject ? slip(node, enclosed(subject)) : []),
    ...(/^(min|max)$/.test(name.text) && first && second
      ? slip(node, enclosed(first), enclosed(second))
      : []),
    ...keywords.flatMap((left) =>
      slip(list, withArguments(given.filter((each) => each !== left).map(({ text }) => text))),
    ),
    ...(name.text === "range" ? given.slice(0, 2).flatMap(offByOne) : []),
    ...(isPair && name.text !== "range" ? slip(list, withArguments([second.text, first.text])) : []),
    ...(name.text === "pop" && given.length < 2 ? slip(list, first ? "()" : "(0)") : []),
  ];
};

/** A loop that misses its first turn or its last, turns only once, or runs backwards. */
const loop: Operator = (node) => {
  const items = withoutParentheses(field(node, "right"));
  const isBounded =
    /^(identifier|attribute|subscript)$/.test(items.type) ||
    /^(range|enumerate|zip|sorted)\(|\.(split|items|values|keys)\(/.test(items.text);
  return isBounded
    ? slip(items, ...["[1:]", "[:-1]", "[:1]", "[::-1]"].map((part) => `list(${items.text})${part}`))
    : [];
};

const collection: Operator = (node) => {
  const items = partsOf(node);
  const isTable =
    items.length > 2 && items.length <= MAX_DROPPED_ITEMS && node.parent?.type === "comparison_operator";
  const [opening, closing] = [node.text[0], node.text.at(-1)];
  return isTable
    ? items.flatMap((left) =>
        slip(
          node,
          `${opening}${items
            .filter((each) => each !== left)
            .map(({ text }) => text)
            .join(", ")}${closing}`,
        ),
      )
    : [];
};

/** The function's variables, in the order in which they are first bound, each with where that is. */
function variablesOf(definition: Node): Map<string, number> {
  const targets = [
    field(definition, "parameters"),
    ...definition
      .descendantsOfType(["assignment", "for_statement", "for_in_clause"])
      .map((each) => field(each, "left")),
  ];
  const names = targets.flatMap((each) =>
    /^(attribute|subscript)$/.test(each.type) ? [] : each.descendantsOfType("identifier"),
  );
  const own = names.filter((name) => !enclosing(name, /^type$/) && name.text !== "self");
  return new Map(own.toReversed().map(({ text, startIndex }) => [text, startIndex]));
}

/** What a parameter would be if it were not handed on. */
function defaultOf(definition: Node, name: string): string[] {
  return partsOf(field(definition, "parameters"))
    .filter((each) => each.childForFieldName("name")?.text === name)
    .flatMap((each) => each.childForFieldName("value")?.text ?? []);
}

/** One variable in place of another that is bound near it. */
function variableMisuse(): Operator {
  const known = new Map<number, Map<string, number>>();
  return (node) => {
    const { parent } = node;
    const isRead =
      parent &&
      node.previousSibling?.type !== "." &&
      !/pattern|^(global|nonlocal)_|parameters/.test(parent.type) &&
      (parent.childForFieldName("left")?.id !== node.id || /operator$/.test(parent.type)) &&
      parent.childForFieldName("name")?.id !== node.id;
    const definition = isRead ? enclosing(node, /^function_definition$/) : undefined;
    if (!definition) return [];
    const variables = getOrInsert(known, definition.id, () => variablesOf(definition));
    const bound = variables.get(node.text);
    if (bound === undefined) return [];
    const others = [...variables].filter(([name, at]) => name !== node.text && at < node.startIndex);
    const nearest = others.sort(([, a], [, b]) => Math.abs(a - bound) - Math.abs(b - bound));
    // A walk through linked objects may forget to move on from where it began.
    const start = parent?.type === "attribute" ? nearest.toSorted(([, a], [, b]) => a - b).slice(0, 1) : [];
    const names = [...nearest.slice(0, MAX_OTHER_VARIABLES), ...start].map(([name]) => name);
    return slip(
      node,
      ...new Set([...names, ...(parent?.type === "argument_list" ? defaultOf(definition, node.text) : [])]),
    );
  };
}

/** By the type of node that each applies to. They are made anew for each function. */
export function slipOperators(): Record<string, Operator> {
  return {
    comparison_operator: comparison,
    binary_operator: binary,
    augmented_assignment: (node) => otherOperators(field(node, "operator")),
    boolean_operator: (node) => slip(node, field(node, "left").text, field(node, "right").text),
    if_clause: (node) => partsOf(node).flatMap((test) => slip(test, "True")),
    call,
    attribute: (node) =>
      slip(field(node, "attribute"), ...(LOOKALIKES.get(field(node, "attribute").text) ?? [])),
    subscript: (node) =>
      field(node, "subscript").type === "slice"
        ? slip(node, field(node, "value").text)
        : offByOne(field(node, "subscript")),
    for_statement: loop,
    for_in_clause: loop,
    list: collection,
    tuple: collection,
    set: collection,
    identifier: variableMisuse(),
  };
}
