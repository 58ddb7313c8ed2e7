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

/** Brings the imports at the top of a test file up to date. Any with comments among them are only added to. */
export function updateImports(
  parse: ParsePython,
  text: string,
  { add, released, isLocal }: ImportChange,
): string {
  const statements = partsOf(parse(text).root);
  const opening = statements.findIndex(
    (node, index) =>
      !(index === 0 && isDocstring(node)) &&
      node.type !== "future_import_statement" &&
      !isStandInStatement(node),
  );
  const head = statements.slice(0, opening < 0 ? undefined : opening);
  const rest = statements.slice(head.length);
  const bodyAt = rest.findIndex(({ type }) => !IMPORT_STATEMENTS.includes(type));
  const leading = rest.slice(0, bodyAt < 0 ? undefined : bodyAt);
  const body = rest.slice(leading.length);

  const present = new Set(
    rest.flatMap((node) =>
      IMPORT_STATEMENTS.includes(node.type) ? readImports(node).map(writeImport) : [node.text],
    ),
  );
  const missing = partsOf(parse([...new Set(add)].join("\n")).root);
  const added = missing
    .filter(({ type }) => IMPORT_STATEMENTS.includes(type))
    .flatMap(readImports)
    .filter((each) => !present.has(writeImport(each)));
  const others = missing
    .filter((node) => !IMPORT_STATEMENTS.includes(node.type) && !present.has(node.text))
    .map((node) => node.text);

  const start = leading[0]?.startIndex ?? head.at(-1)?.endIndex ?? 0;
  const lastEnd = leading.at(-1)?.endIndex ?? start;
  const end =
    start === 0 && leading.length === 0
      ? 0
      : lastEnd + (text.slice(lastEnd).match(/^[ \t]*#.*/)?.[0].length ?? 0);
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
