import type { Node } from "web-tree-sitter";
import { partsOf } from "../../syntax/source";
import type { Builder } from "../build/builder";
import { hazardsOf } from "./hazards";
import { notYetPassed } from "./likelihood";

const NEVER_FAILS = new Set([
  "pass_statement",
  "break_statement",
  "continue_statement",
  "global_statement",
  "nonlocal_statement",
  "integer",
  "float",
  "true",
  "false",
  "none",
  "ellipsis",
  "lambda",
  "type",
  "string_start",
  "string_content",
  "string_end",
]);

const FAILS_ONLY_IN_ITS_PARTS = new Set([
  "expression_statement",
  "return_statement",
  "expression_list",
  "parenthesized_expression",
  "tuple",
  "list",
  "string",
  "concatenated_string",
  "not_operator",
  "boolean_operator",
  "conditional_expression",
]);

/** The function's parameters and the plain names that it assigns. */
export function localNames(definition: Node): Set<string> {
  const parameters = definition.childForFieldName("parameters")?.namedChildren ?? [];
  const targets = definition
    .descendantsOfType(["assignment", "for_statement"])
    .map((node) => node.childForFieldName("left"));
  const names = [...parameters.map((node) => node.firstNamedChild ?? node), ...targets];
  return new Set(names.flatMap((node) => (node?.type === "identifier" ? [node.text] : [])));
}

/** Whether code deserves an exception edge. `x = 1` and `return total` do not. */
function canFail(builder: Builder, node: Node): boolean {
  const { type } = node;
  if (NEVER_FAILS.has(type)) return false;
  if (type === "identifier") {
    const mindsNames = builder.exceptionContext.catchable.some((name) =>
      /^(Name|UnboundLocal)Error$/.test(name),
    );
    return mindsNames || !builder.locals.has(node.text);
  }
  if (type === "dictionary") return partsOf(node).length > 0;
  if (type === "unary_operator") return !/^(integer|float)$/.test(node.lastChild?.type ?? "");
  if (type === "assignment") {
    const value = node.childForFieldName("right");
    return value !== null && (node.firstChild?.type !== "identifier" || canFail(builder, value));
  }
  const testsIdentity =
    type === "comparison_operator" &&
    node.childrenForFieldName("operators").every(({ type }) => type.startsWith("is"));
  if (!testsIdentity && !FAILS_ONLY_IN_ITS_PARTS.has(type)) return true;
  return partsOf(node).some((part) => canFail(builder, part));
}

/** Gives a node its way to the handlers around it, if there are any and `code` can fail. */
export function addFailure(builder: Builder, from: number, code: Node, subject: string): boolean {
  if (builder.exceptionContext.catchable.length === 0 || !canFail(builder, code)) return false;
  const hazards = notYetPassed(builder.passed, code, hazardsOf(code));
  builder.jumps.push({ kind: "raise", from, subject, thrown: { explicit: false, ruledOut: [], hazards } });
  return true;
}
