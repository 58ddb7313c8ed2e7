import { targetNames } from "../../syntax/imports";
import { type Node } from "web-tree-sitter";
import { captures } from "../../syntax/queries";
import { headerOf, partsOf } from "../../syntax/source";

/** Every name that the code may bind or delete, in whatever scope. It errs towards more. */
export function boundWithin(node: Node): string[] {
  return captures(node, "bindings", "target").flatMap(targetNames);
}

/** The names that a simple statement, or the header of a compound one, may bind or delete. */
export function boundBy(statement: Node): string[] {
  const own = captures(statement, "bindings", "target", { maxStartDepth: 0 }).flatMap(targetNames);
  return [...own, ...headerOf(statement).flatMap(boundWithin)];
}

/** The `x = ...` or `x += ...` that a statement consists of. */
export function soleAssignment(statement: Node): Node | undefined {
  const [only, another] = statement.type === "expression_statement" ? partsOf(statement) : [];
  const isPlain = only?.type.endsWith("assignment") && only.childForFieldName("left")?.type === "identifier";
  return isPlain && !another ? only : undefined;
}
