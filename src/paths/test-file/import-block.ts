import type { Node } from "web-tree-sitter";
import type { Project } from "../../project/project";
import { isStandard } from "../../project/standard-library";
import { isStandInStatement } from "../solver/stand-ins";
import type { Edit } from "../syntax/edit";
import { isDocstring } from "../syntax/functions";
import { boundName, type Import, isImport, readImports, writeImport } from "../syntax/import-statements";
import { namesIn } from "../syntax/imports";
import type { ParsePython } from "../syntax/parser";
import { isDefinition, partsOf } from "../syntax/source";
import { FOOTER_HEADING } from "./blocks";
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

/** The standard library, then pytest and other packages, then the code under test. */
function writeBlock(imports: Import[], isLocal: (module: string) => boolean): string {
  const groupOf = ({ module }: Import): number => (isLocal(module) ? 2 : isStandard(module) ? 0 : 1);
  const groups = [0, 1, 2].map((group) => writeGroup(imports.filter((each) => groupOf(each) === group)));
  return groups
    .filter(({ length }) => length > 0)
    .map((lines) => lines.join("\n"))
    .join("\n\n");
}

export function localModules({ files, module }: Project): (name: string) => boolean {
  const own = new Set([
    module.split(".")[0],
    ...files.flatMap(({ path }) => path.replace(/\.py$/, "").split("/")),
  ]);
  return (name) => own.has(name.split(".")[0]);
}

export interface ImportChange {
  /** Whole statements. One that is no import, such as a call of `import_module`, goes after them. */
  add: string[];
  /** Names whose imports may go, if nothing else uses them. */
  released: Set<string>;
  /** The user began the file, so an unused import may be theirs. Then only imports of the code under test are removed. */
  isUsers?: boolean;
  isLocal: (module: string) => boolean;
}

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
    else if (isDefinition(node)) break;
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

/** Past the comments that open a file and belong to no statement, such as `#!` or a licence. */
function endOfOpening(text: string): number {
  return text.match(/^(#.*\n)*#.*(?=\n\s*\n)|^(#!.*\n)?#.*coding[:=].*|^#!.*/)?.[0].length ?? 0;
}

/**
 * The last of the leading imports that stand just as `writeBlock` would put them, so that it can write them
 * again and lose nothing. The order of any others may matter, and is the user's.
 */
function sortedTail(text: string, leading: Node[], isLocal: ImportChange["isLocal"]): Node[] {
  const end = endOf(text, leading.at(-1));
  const at = leading.findIndex(({ startIndex }, index) => {
    const imports = leading.slice(index).flatMap(readImports);
    const isAlone = /(^|\n)([^#\n].*)?\n$|^$/.test(text.slice(0, startIndex));
    const hasStar = imports.some(({ member }) => member === "*");
    return isAlone && !hasStar && text.slice(startIndex, end) === writeBlock(imports, isLocal);
  });
  return at < 0 ? [] : leading.slice(at);
}

/** Takes names out of an import statement, or the statement out of its line. Comments beside it stay. */
export function withoutImports(text: string, statement: Node, goes: (each: Import) => boolean): Edit[] {
  const all = readImports(statement);
  const kept = all.filter((each) => !goes(each));
  if (kept.length === all.length) return [];
  const comments = statement.descendantsOfType("comment").map((comment) => `${comment.text}\n`);
  const { startIndex: start, endIndex: end } = statement;
  const isAlone = /^\n?$/.test(text.charAt(start - 1)) && /^\n?$/.test(text.charAt(end));
  if (kept.length === 0 && isAlone) return [{ start, end: end + 1, text: comments.join("") }];
  return [{ start, end, text: comments.join("") + (writeGroup(kept).join("\n") || "pass") }];
}

/** Brings the imports at the top of a test file up to date. */
export function updateImports(
  parse: ParsePython,
  text: string,
  { add, released, isUsers, isLocal }: ImportChange,
): string {
  const statements = partsOf(parse(text).root);
  const head = statements.slice(0, headLength(text, statements));
  const rest = statements.slice(head.length);
  const bodyAt = rest.findIndex((node) => !isImport(node));
  const leading = rest.slice(0, bodyAt < 0 ? undefined : bodyAt);
  const body = rest.slice(leading.length);

  // An import below the footer comes too late for a decorator above it.
  const footer = text.indexOf(FOOTER_HEADING);
  const present = new Set(
    statements
      .filter(({ startIndex }) => footer < 0 || startIndex < footer)
      .flatMap((node) => (isImport(node) ? readImports(node).map(writeImport) : [node.text])),
  );
  const missing = partsOf(parse([...new Set(add)].join("\n")).root);
  const added = missing
    .filter(isImport)
    .flatMap(readImports)
    .filter((each) => !present.has(writeImport(each)));
  const others = missing
    .filter((node) => !isImport(node) && !present.has(node.text))
    .map((node) => node.text);

  const used = new Set(released.size > 0 ? [...head, ...body].flatMap((node) => [...namesIn(node)]) : []);
  const isIdle = (each: Import): boolean =>
    released.has(boundName(each)) && !used.has(boundName(each)) && (!isUsers || isLocal(each.module));
  const tail = sortedTail(text, leading, isLocal);
  const old = tail.flatMap(readImports);
  const hasComments = text.slice(leading[0]?.startIndex, endOf(text, leading.at(-1))).includes("#");
  const kept = old.filter((each) => hasComments || !isIdle(each));
  if (added.length + others.length === 0 && kept.length === old.length) return text;

  const last = leading.at(-1) ?? head.at(-1);
  const end = last ? endOf(text, last) : endOfOpening(text);
  const isUnderTheirs = tail.length < leading.length;
  const upper = text.slice(0, tail[0]?.startIndex ?? end);
  const above = isUnderTheirs ? upper : upper.trimEnd();
  const block = [writeBlock([...kept, ...added], isLocal), others.join("\n")].filter(Boolean).join("\n\n");
  const gap = isUnderTheirs ? (tail.length > 0 ? "" : "\n") : above && "\n\n";
  const top = block ? above + gap + block : above.trimEnd();
  const below = leading.length > 0 ? text.slice(end) : text.slice(end).replace(/^\n+/, "");
  const breaks = below.match(/^\n{0,3}/)?.[0].length ?? 0;
  return top ? top + "\n".repeat(3 - breaks) + below : below.slice(breaks);
}
