import type { Node } from "web-tree-sitter";
import { isDocstring } from "../paths/syntax/functions";
import {
  boundName,
  IMPORT_STATEMENTS,
  type Import,
  namesIn,
  readImports,
  writeImport,
} from "../paths/syntax/imports";
import type { ParsePython } from "../paths/syntax/parser";
import { partsOf } from "../paths/syntax/source";
import { isStandInStatement } from "./stand-ins";
import { wrapCode } from "./wrap";

function writeGroup(imports: Import[]): string[] {
  const plain = imports.filter(({ member }) => !member).map(writeImport);
  const modules = [...new Set(imports.filter(({ member }) => member).map(({ module }) => module))];
  const taken = modules.sort().flatMap((module) => {
    const members = imports
      .filter((each) => each.module === module && each.member)
      .map((each) => writeImport(each).split(" import ")[1]);
    const list = [...new Set(members)].sort().join(", ");
    const line = `from ${module} import ${list}`;
    return wrapCode(line.length > 100 ? `from ${module} import (${list})` : line);
  });
  return [...new Set(plain.sort()), ...taken];
}

/** The standard library, then pytest, then the code under test. */
function writeBlock(imports: Import[], isLocal: (module: string) => boolean): string {
  const groupOf = ({ module }: Import): number => (isLocal(module) ? 2 : module === "pytest" ? 1 : 0);
  const groups = [0, 1, 2].map((group) => writeGroup(imports.filter((each) => groupOf(each) === group)));
  return groups
    .filter(({ length }) => length > 0)
    .map((lines) => lines.join("\n"))
    .join("\n\n");
}

export interface ImportChange {
  /** Whole statements. One that is no import, such as a call of `import_module`, goes after them. */
  add: string[];
  /** Names whose imports may go, if nothing else uses them. */
  released: Set<string>;
  isLocal: (module: string) => boolean;
}

const isImport = ({ type }: Node): boolean => IMPORT_STATEMENTS.includes(type);

/**
 * How many statements must stay above the imports: the docstring, stand-ins, whatever sets `sys.path`, and
 * whatever follows one of those or an import on its line.
 */
function headLength(text: string, statements: Node[]): number {
  let length = 0;
  for (const [index, node] of statements.entries()) {
    const before = statements[index - 1];
    const isJoined = before && !text.slice(before.endIndex, node.startIndex).includes("\n");
    const opens = (index === 0 && isDocstring(node)) || node.type === "future_import_statement";
    if (opens || (index === length && isStandInStatement(node))) length = index + 1;
    else if (node.type.endsWith("_definition")) break;
    else if (isImport(node)) continue;
    else if (/\bsys\.path\b/.test(node.text) || (isJoined && (index === length || isImport(before))))
      length = index + 1;
  }
  return length;
}

/** Past any semicolon and comment that follow the statement. */
function endOf(text: string, statement: Node | undefined): number {
  if (!statement) return 0;
  return statement.endIndex + (text.slice(statement.endIndex).match(/^[ \t;]*(#.*)?/)?.[0].length ?? 0);
}

/** Brings the imports at the top of a test file up to date. Any with comments among them are only added to. */
export function updateImports(
  parse: ParsePython,
  text: string,
  { add, released, isLocal }: ImportChange,
): string {
  const statements = partsOf(parse(text).root);
  const head = statements.slice(0, headLength(text, statements));
  const rest = statements.slice(head.length);
  const bodyAt = rest.findIndex((node) => !isImport(node));
  const leading = rest.slice(0, bodyAt < 0 ? undefined : bodyAt);
  const body = rest.slice(leading.length);

  const present = new Set(
    statements.flatMap((node) => (isImport(node) ? readImports(node).map(writeImport) : [node.text])),
  );
  const missing = partsOf(parse([...new Set(add)].join("\n")).root);
  const added = missing
    .filter(isImport)
    .flatMap(readImports)
    .filter((each) => !present.has(writeImport(each)));
  const others = missing
    .filter((node) => !isImport(node) && !present.has(node.text))
    .map((node) => node.text);

  const end = endOf(text, leading.at(-1) ?? head.at(-1));
  const start = leading[0]?.startIndex ?? end;
  const old = text.slice(start, end);
  const used = new Set(body.flatMap((node) => [...namesIn(node)]));
  const kept = leading
    .flatMap(readImports)
    .filter((each) => used.has(boundName(each)) || !released.has(boundName(each)));
  const isOurs = !/[#*]/.test(old);
  if (added.length + others.length === 0 && (!isOurs || kept.length === leading.flatMap(readImports).length))
    return text;
  const block = isOurs
    ? writeBlock([...kept, ...added], isLocal)
    : `${old}\n${writeBlock(added, isLocal)}`.trim();
  const top = [text.slice(0, start).trimEnd(), block, others.join("\n")].filter(Boolean).join("\n\n");
  return `${top}\n\n\n${text.slice(end).trimStart()}`.trimStart();
}
