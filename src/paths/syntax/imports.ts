import type { Node } from "web-tree-sitter";
import { boundName, isImport, readImports } from "./import-statements";
import { definitionOf, isDefinition, nameOf, partsOf } from "./source";

/** Whether an identifier is a variable: `a` in `a.b` and `c` in `f(b=c)` are, and `b` is not. */
export function isMention({ parent, id }: Pick<Node, "parent" | "id">): boolean {
  if (parent?.type === "attribute") return parent.firstChild?.id === id;
  return parent?.type !== "keyword_argument" || parent.firstChild?.id !== id;
}

/** Every variable that the code mentions. */
export function namesIn(node: Node): Set<string> {
  return new Set(
    node
      .descendantsOfType("identifier")
      .filter(isMention)
      .map(({ text }) => text),
  );
}

export function mentionsOf(root: Node, name: string): Node[] {
  return root.descendantsOfType("identifier").filter((each) => each.text === name && isMention(each));
}

/** The names that a top-level statement defines, assigns or imports. `namesDeclaredBy` has its other names too. */
export function namesBoundBy(statement: Node): string[] {
  if (isImport(statement)) return readImports(statement).map(boundName);
  const definition = definitionOf(statement);
  if (isDefinition(definition)) return [nameOf(definition)];
  if (statement.type === "assignment") {
    const [target, value] = [statement.childForFieldName("left"), statement.childForFieldName("right")];
    const own = target && !/^(attribute|subscript)$/.test(target.type) ? [...namesIn(target)] : [];
    return value?.type === "assignment" ? [...own, ...namesBoundBy(value)] : own;
  }
  const holdsStatements = ({ type }: Node): boolean =>
    /^(block|assignment)$|_(clause|statement|definition)$/.test(type);
  return statement.namedChildren.filter(holdsStatements).flatMap(namesBoundBy);
}

/** The top-level statements that define a name which `roots` use, and those that they use in turn. */
export function statementsUsedBy(module: { root: Node }, roots: Node[], also: string[] = []): Node[] {
  const statements = partsOf(module.root).map((node) => ({ node, names: namesBoundBy(node) }));
  const wanted = new Set([...also, ...roots.flatMap((root) => [...namesIn(root)])]);
  const used = new Set<Node>();
  for (const name of wanted) {
    for (const { node, names } of statements) {
      if (used.has(node) || !names.includes(name)) continue;
      used.add(node);
      for (const each of namesIn(node)) wanted.add(each);
    }
  }
  return statements.map(({ node }) => node).filter((node) => used.has(node));
}

/** An identifier as Python reads it, for which `ﬁ` and `fi` are one name. */
export function nameAt(identifier: Node): string {
  return identifier.text.normalize("NFKC");
}

/** Every word of a target or a pattern that may be a name which it binds. It errs towards more. */
export function targetNames(target: Node | null): string[] {
  if (!target || target.type === "attribute" || target.type === "subscript") return [];
  return target.namedChildCount === 0 ? [nameAt(target)] : partsOf(target).flatMap(targetNames);
}

/** The identifiers that a target such as `a, (b, *c)` binds, or that a list of parameters declares. */
export function variablesOf(target: Node | null | undefined): Node[] {
  if (!target || /^(attribute|subscript|type)$/.test(target.type)) return [];
  if (target.type === "identifier") return [target];
  if (target.type.endsWith("default_parameter")) return variablesOf(target.childForFieldName("name"));
  return target.namedChildren.flatMap(variablesOf);
}

/** The identifiers of the parameters of a function or a lambda. */
export function parametersOf(definition: Node): Node[] {
  return variablesOf(definition.childForFieldName("parameters"));
}

/** The stem, or else the first of `stem_2`, `stem_3` and so on that is free. */
export function firstFreeName(stem: string, isFree: (name: string) => boolean): string {
  let name = stem;
  for (let number = 2; !isFree(name); number++) name = `${stem}_${number}`;
  return name;
}
