import type { Node } from "web-tree-sitter";
import { definitionOf } from "./source";

/** One name that an import statement brings in. */
export interface Import {
  /** With its leading dots, if it is relative. */
  module: string;
  /** What is taken from the module; none for `import module`. */
  member?: string;
  alias?: string;
}

export const IMPORT_STATEMENTS = ["import_statement", "import_from_statement"];

export function readImports(statement: Node): Import[] {
  const from = statement.childForFieldName("module_name")?.text;
  const names = statement.childrenForFieldName("name");
  if (from !== undefined && names.length === 0) return [{ module: from, member: "*" }];
  return names.map((node) => {
    const name = (node.childForFieldName("name") ?? node).text;
    const alias = node.childForFieldName("alias")?.text;
    return from === undefined ? { module: name, alias } : { module: from, member: name, alias };
  });
}

export function boundName({ module, member, alias }: Import): string {
  return alias ?? member ?? module.split(".")[0] ?? module;
}

export function writeImport({ module, member, alias }: Import): string {
  return `${member ? `from ${module} import ${member}` : `import ${module}`}${alias ? ` as ${alias}` : ""}`;
}

/** Neither an attribute nor the keyword of a call. */
function isVariable({ parent, id }: Node): boolean {
  if (parent?.type === "attribute") return parent.firstChild?.id === id;
  return parent?.type !== "keyword_argument" || parent.firstChild?.id !== id;
}

/** Every variable that the code mentions. */
export function namesIn(node: Node): Set<string> {
  return new Set(
    node
      .descendantsOfType("identifier")
      .filter(isVariable)
      .map(({ text }) => text),
  );
}

export function mentionsOf(root: Node, name: string): Node[] {
  return root.descendantsOfType("identifier").filter((each) => each.text === name && isVariable(each));
}

/** The names that a top-level statement defines. */
export function namesBoundBy(statement: Node): string[] {
  if (IMPORT_STATEMENTS.includes(statement.type)) return readImports(statement).map(boundName);
  const definition = definitionOf(statement);
  if (definition.type.endsWith("_definition")) return [definition.childForFieldName("name")?.text ?? ""];
  if (statement.type === "assignment") {
    const [target, value] = [statement.childForFieldName("left"), statement.childForFieldName("right")];
    const own = target && !/^(attribute|subscript)$/.test(target.type) ? [...namesIn(target)] : [];
    return value?.type === "assignment" ? [...own, ...namesBoundBy(value)] : own;
  }
  const holdsStatements = ({ type }: Node): boolean =>
    /^(block|assignment)$|_(clause|statement|definition)$/.test(type);
  return statement.namedChildren.filter(holdsStatements).flatMap(namesBoundBy);
}
