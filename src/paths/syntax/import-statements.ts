import type { Node } from "web-tree-sitter";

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

export function isImport({ type }: Node): boolean {
  return IMPORT_STATEMENTS.includes(type);
}

/** Every import in the code, however deeply it is nested. */
export function importsWithin(node: Node): Import[] {
  return node.descendantsOfType(IMPORT_STATEMENTS).flatMap(readImports);
}

/** What an import statement makes its name mean. `import os` and `import os.path` give `os` the same meaning. */
export function meaningOf(statement: string): string {
  return statement.replace(/^(import [^.\s]+)\.\S+$/, "$1");
}
