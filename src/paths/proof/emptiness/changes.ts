import type { Node } from "web-tree-sitter";
import { mentionsOf } from "../../syntax/imports";
import { isLogging } from "../../syntax/logging";
import { bindingsOf } from "../../syntax/scopes";
import { field, headerOf, partsOf } from "../../syntax/source";
import { boundBy } from "../encoding/scope";
import { isVariable } from "./facts";

const READING_FUNCTION =
  /^(len|print|sum|min|max|any|all|sorted|reversed|enumerate|zip|range|list|tuple|set|dict|str|repr|int|float|abs|round|bool|isinstance)$/;
const READING_METHOD =
  /^(items|keys|values|get|copy|count|index|sort|reverse|split|strip|lower|upper|startswith|endswith|find|replace|isdigit)$/;
const READING_PLACE =
  /^(comparison_operator|not_operator|binary_operator|interpolation|(if|elif|while|assert)_(statement|clause)|for_statement|for_in_clause)$/;
const COLLECTION = /^(\w+\.)?(list|tuple|set|frozenset|dict|str|bytes|deque|sequence|mapping|collection)\b/i;
const GIVES_ITERATOR =
  /^(map|filter|zip|iter|enumerate|reversed|open|itertools\.\w+|[\w.]*(iter|reader|glob|walk)\w*)\(/;

function rootOf(variable: Node): Node {
  return variable.type === "attribute" ? rootOf(field(variable, "object")) : variable;
}

/** False where the function itself shows that it may be an iterator or some other object, or shares it with a closure. */
export function mayBeCollection(definition: Node, variable: Node): boolean {
  const closures = field(definition, "body").descendantsOfType(["function_definition", "lambda"]);
  if (variable.text === "self" || closures.some((each) => mentionsOf(each, rootOf(variable).text).length > 0))
    return false;
  return bindingsOf(variable).every(
    ({ annotation, value }) =>
      (!annotation || COLLECTION.test(annotation.replace(/^["']?(\w+\.)?Optional\[|^["']/, ""))) &&
      value?.type !== "generator_expression" &&
      !GIVES_ITERATOR.test(value?.text ?? ""),
  );
}

function onlyReads(call: Node): boolean {
  const callee = field(call, "function");
  return (READING_FUNCTION.test(callee.text) && bindingsOf(callee).length === 0) || isLogging(call);
}

/** Whether this use of a collection leaves its length alone, and hands it to no other code. */
function isRead(use: Node): boolean {
  const { parent } = use;
  if (!parent) return false;
  if (/^(parenthesized_expression|boolean_operator)$/.test(parent.type)) return isRead(parent);
  if (parent.type === "argument_list")
    return (
      parent.parent?.type === "call" &&
      (onlyReads(parent.parent) || /^["'].*\.join$/.test(field(parent.parent, "function").text))
    );
  if (parent.type === "attribute") return READING_METHOD.test(field(parent, "attribute").text);
  if (parent.type !== "subscript") return READING_PLACE.test(parent.type);
  const holder = parent.parent?.type ?? "";
  return (
    !/pattern|delete|expression_list/.test(holder) && !/^(\W*=|in)$/.test(parent.nextSibling?.type ?? "")
  );
}

/** Whether a mention of `self` may change `self.items`, or one of `items` may change `items`. */
function mayChangeAt(mention: Node, variable: string): boolean {
  let use = mention;
  while (use.text !== variable) {
    const { parent } = use;
    if (parent?.type !== "attribute") return true;
    const isBeside = !`${variable}.`.startsWith(`${parent.text}.`);
    if (isBeside) return parent.nextSibling?.type === "argument_list";
    use = parent;
  }
  return !isRead(use);
}

/** The variable, and those that the function assigns to it or from it. */
function aliasesOf(definition: Node, variable: Node): Node[] {
  const pairs = definition.descendantsOfType("assignment").map(partsOf);
  const shared = pairs.filter((parts) => parts.some(({ text }) => text === variable.text));
  return [variable, ...shared.flat().filter(isVariable)];
}

/** Whether a simple statement, or the header of a compound one, may change how many items the variable has. */
export function mayChange(definition: Node, statement: Node, variable: Node): boolean {
  const header = headerOf(statement);
  const within = (types: string[]): Node[] => header.flatMap((part) => part.descendantsOfType(types));
  if (within(["yield", "await"]).length > 0 || statement.firstChild?.type === "async") return true;
  const isLocal = bindingsOf(rootOf(variable)).some(
    ({ node }) => node.startIndex > definition.startIndex && node.endIndex <= definition.endIndex,
  );
  if (!isLocal && !within(["call"]).every(onlyReads)) return true;
  return aliasesOf(definition, variable).some((alias) => {
    const { text: root } = rootOf(alias);
    const mentions = header.flatMap((part) => mentionsOf(part, root));
    return boundBy(statement).includes(root) || mentions.some((mention) => mayChangeAt(mention, alias.text));
  });
}
