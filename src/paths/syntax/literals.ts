import type { Node } from "web-tree-sitter";
import type { PythonFunction } from "./functions";
import { parameterNodesOf } from "./functions";
import type { ParsePython } from "./parser";
import { field, partsOf, withoutParentheses } from "./source";

const SCALARS = /^(integer|float|true|false|none)$/;
const COMPOSITES =
  /^(list|tuple|set|dictionary|pair|unary_operator|parenthesized_expression|concatenated_string)$/;

export function isLiteral(node: Node): boolean {
  if (node.type === "string") return node.descendantsOfType("interpolation").length === 0;
  return SCALARS.test(node.type) || (COMPOSITES.test(node.type) && partsOf(node).every(isLiteral));
}

/** For a variable, the value last assigned to it above; for anything else, itself. */
export function assignedValue(given: Node): Node {
  const node = withoutParentheses(given);
  if (node.type !== "identifier") return node;
  const assignment = node.tree.rootNode
    .descendantsOfType("assignment")
    .findLast((each) => each.endIndex <= node.startIndex && field(each, "left").text === node.text);
  return assignment?.childForFieldName("right") ?? node;
}

/** The plain arguments of a test's calls of the focal function, as Python literals by parameter. */
export function argumentsIn(
  parse: ParsePython,
  test: string,
  focal: PythonFunction,
): Record<string, string>[] {
  const parameters = parameterNodesOf(focal)
    .filter(({ type }) => type !== "positional_separator")
    .map(({ text }) => text.match(/^[\p{ID_Continue}]+/u)?.[0])
    .filter((name, index) => index > 0 || !/^(self|cls)$/.test(name ?? ""));
  const starred = parameters.indexOf(undefined);
  const positional = starred < 0 ? parameters : parameters.slice(0, starred);
  const called = focal.shortName === "__init__" ? focal.name.split(".").at(-2) : focal.shortName;
  return parse(test)
    .root.descendantsOfType("call")
    .filter((call) => field(call, "function").text.split(".").at(-1) === called)
    .map((call) =>
      partsOf(field(call, "arguments")).flatMap((argument, index) => {
        const isNamed = argument.type === "keyword_argument";
        const name = isNamed ? field(argument, "name").text : positional[index];
        const value = assignedValue(isNamed ? field(argument, "value") : argument);
        return name && isLiteral(value) ? [[name, value.text]] : [];
      }),
    )
    .filter(({ length }) => length > 0)
    .map(Object.fromEntries);
}
