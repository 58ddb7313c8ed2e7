import type { Node } from "web-tree-sitter";
import { partsOf } from "../../syntax/source";

/** The field that holds what each construct binds. With none, any name in it may be bound. */
const TARGET_FIELDS: Record<string, string | undefined> = {
  assignment: "left",
  augmented_assignment: "left",
  for_statement: "left",
  for_in_clause: "left",
  named_expression: "name",
  function_definition: "name",
  class_definition: "name",
  as_pattern_target: undefined,
  case_pattern: undefined,
  delete_statement: undefined,
  import_statement: undefined,
  import_from_statement: undefined,
  type_alias_statement: undefined,
};

/** As Python reads it, which is after normalising. */
export function nameAt(identifier: Node): string {
  return identifier.text.normalize("NFKC");
}

export function targetNames(target: Node | null): string[] {
  if (!target || target.type === "attribute" || target.type === "subscript") return [];
  return target.namedChildCount === 0 ? [nameAt(target)] : partsOf(target).flatMap(targetNames);
}

function ownTargets(node: Node): string[] {
  if (!(node.type in TARGET_FIELDS)) return [];
  const name = TARGET_FIELDS[node.type];
  return targetNames(name ? node.childForFieldName(name) : node);
}

/** Every name that the code may bind or delete, in whatever scope. It errs towards more. */
export function boundWithin(node: Node): string[] {
  return node.descendantsOfType(Object.keys(TARGET_FIELDS)).flatMap(ownTargets);
}

/** The same for a simple statement, or for the header of a compound one. */
export function boundBy(statement: Node): string[] {
  const isBody = ({ type }: Node): boolean => /^(block|(elif|else)_clause)$/.test(type);
  const header = partsOf(statement).filter((part) => !isBody(part));
  return [...ownTargets(statement), ...header.flatMap(boundWithin)];
}

/** The `x = ...` or `x += ...` that a statement consists of. */
export function soleAssignment(statement: Node): Node | undefined {
  const [only, another] = statement.type === "expression_statement" ? partsOf(statement) : [];
  const isPlain = only?.type.endsWith("assignment") && only.childForFieldName("left")?.type === "identifier";
  return isPlain && !another ? only : undefined;
}
