import type { Node } from "web-tree-sitter";
import { getOrInsert } from "../../base/collections";
import { boundName, type Import, isImport, readImports } from "./import-statements";
import { isMention, parametersOf, variablesOf } from "./imports";
import { isDefinition, nameOf } from "./source";

/** The nodes whose variables are their own. */
const SCOPE = /^((function|class)_definition|lambda|generator_expression|\w+_comprehension)$/;
const ASSIGNING = ["assignment", "augmented_assignment", "for_statement", "for_in_clause"];

/** The names that a statement binds in the scope that it stands in, and the import, if one does. A star is a name. */
export function declarationsOf(node: Node): { name: string; imported?: Import }[] {
  const { type } = node;
  const variables = (target?: Node | null): { name: string }[] =>
    variablesOf(target).map(({ text }) => ({ name: text }));
  if (isImport(node)) return readImports(node).map((imported) => ({ name: boundName(imported), imported }));
  if (SCOPE.test(type)) return isDefinition(node) ? [{ name: nameOf(node) }] : [];
  if (type === "as_pattern_target" || type === "delete_statement") return variables(node);
  if (type === "type_alias_statement") return variables(node.descendantsOfType("identifier")[0]);
  const field = ASSIGNING.includes(type) ? "left" : type === "named_expression" ? "name" : undefined;
  return [
    ...(field ? variables(node.childForFieldName(field)) : []),
    ...node.namedChildren.flatMap(declarationsOf),
  ];
}

export function namesDeclaredBy(node: Node): string[] {
  return declarationsOf(node).map(({ name }) => name);
}

function isPartOfImport(parent: Node | null): boolean {
  if (parent?.type === "dotted_name") return !parent.parent?.type.endsWith("_pattern");
  return parent?.type === "aliased_import";
}

/** A definition's name, its bases, its defaults and a comprehension's first iterable belong to the scope around. */
function isInside(mention: Node, part: Node, scope: Node): boolean {
  const holds = (node: Node | null | undefined): boolean =>
    !!node && node.startIndex <= mention.startIndex && mention.endIndex <= node.endIndex;
  if (part.type.endsWith("parameters"))
    return !part.namedChildren.some((each) =>
      ["value", "type"].some((name) => holds(each.childForFieldName(name))),
    );
  if (isDefinition(scope)) return part.type === "block";
  return !holds(scope.namedChildren.find(({ type }) => type === "for_in_clause")?.childForFieldName("right"));
}

/** The mentions of variables that no function or class around them binds. */
export function globalsIn(root: Node): Node[] {
  const locals = new Map<number, Set<string>>();
  const localsOf = (scope: Node): Set<string> => {
    const parameters = parametersOf(scope).map(({ text }) => text);
    const names = new Set([...parameters, ...scope.namedChildren.flatMap(namesDeclaredBy)]);
    for (const statement of scope.descendantsOfType("global_statement"))
      for (const each of statement.namedChildren) names.delete(each.text);
    return names;
  };
  const binds = (scope: Node, name: string): boolean =>
    getOrInsert(locals, scope.id, () => localsOf(scope)).has(name);
  return root.descendantsOfType("identifier").filter((mention) => {
    // tree-sitter finds a parent by a search from the root, so it is asked once.
    const { id, parent } = mention;
    if (!isMention({ id, parent }) || isPartOfImport(parent)) return false;
    let isInMethod = false;
    for (let [inner, outer] = [mention, parent]; outer; [inner, outer] = [outer, outer.parent]) {
      if (!SCOPE.test(outer.type)) continue;
      // A method does not see its class's names.
      if (!isInside(mention, inner, outer) || (isInMethod && outer.type === "class_definition")) continue;
      if (binds(outer, mention.text)) return false;
      isInMethod = true;
    }
    return true;
  });
}
