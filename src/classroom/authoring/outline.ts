import type { Node } from "web-tree-sitter";
import { IMPORT_STATEMENTS } from "../../paths/syntax/import-statements";
import { namesBoundBy } from "../../paths/syntax/imports";
import type { ParsePython } from "../../paths/syntax/parser";
import { field, nameOf, partsOf } from "../../paths/syntax/source";

const INDENT = "    ";

function isDocstring(node: Node | undefined): node is Node {
  return (
    node?.type === "string" || (node?.type === "expression_statement" && node.firstChild?.type === "string")
  );
}

/** Nothing for a statement that is no definition. */
function definitionOutline(statement: Node, body: string): string | undefined {
  const definition = statement.childForFieldName("definition") ?? statement;
  if (!definition.type.endsWith("_definition")) return undefined;
  const block = field(definition, "body");
  const margin = " ".repeat(statement.startPosition.column) + INDENT;
  const colon = definition.children.findLast((each) => each?.type === ":");
  const heading = statement.text.slice(0, (colon?.endIndex ?? block.startIndex) - statement.startIndex);
  const inner =
    block.startPosition.row > (colon?.endPosition.row ?? 0) ? " ".repeat(block.startPosition.column) : margin;
  const parts = partsOf(block);
  const kept =
    definition.type === "class_definition"
      ? parts.filter(isPublic).map((each) => definitionOutline(each, body) ?? each.text)
      : [...(isDocstring(parts[0]) ? [parts[0].text] : []), body];
  const gap = definition.type === "class_definition" ? "\n\n" : "\n";
  return `${heading}\n${(kept.length > 0 ? kept : ["pass"]).map((text) => inner + text).join(gap)}`;
}

function isPublic(statement: Node): boolean {
  const definition = statement.childForFieldName("definition") ?? statement;
  const names = definition.type.endsWith("_definition") ? [nameOf(definition)] : namesBoundBy(statement);
  return !names.some((name) => /^_(?!_.*__$)/.test(name));
}

/**
 * A module's public signatures and docstrings, each with `body` for its code. Of its imports and constants, only those
 * stay that these name, or that are `wanted`.
 */
export function outlineOf(parse: ParsePython, text: string, body: string, wanted: string[] = []): string {
  const statements = partsOf(parse(text).root);
  const outlines = statements.map((each, at) =>
    at === 0 && isDocstring(each) ? each.text : isPublic(each) ? definitionOutline(each, body) : undefined,
  );
  const namesIn = (code: string): string[] =>
    parse(code)
      .root.descendantsOfType("identifier")
      .map((each) => each.text);
  const needed = new Set([...wanted, ...namesIn(outlines.join("\n"))]);
  for (const [at, statement] of [...statements.entries()].reverse()) {
    const isFuture = statement.type === "future_import_statement";
    if (outlines[at] || !(isFuture || namesBoundBy(statement).some((name) => needed.has(name)))) continue;
    outlines[at] = definitionOutline(statement, body) ?? statement.text;
    if (!IMPORT_STATEMENTS.includes(statement.type))
      for (const name of namesIn(outlines[at])) needed.add(name);
  }
  const kept = outlines.filter((each) => each !== undefined);
  const gapAfter = (each: string, at: number): string =>
    at === kept.length - 1 ? "\n" : `${each}${kept[at + 1]}`.includes("\n") ? "\n\n\n" : "\n";
  return kept.map((each, at) => each + gapAfter(each, at)).join("");
}
