import type { Node } from "web-tree-sitter";
import { namesIn } from "./imports";
import type { PythonModule } from "./parser";
import { endLineOf, lineOf, linesOf, partsOf } from "./source";

/** A statement with the comments that are indented under it or stand right above it. */
export function blockOf(file: PythonModule, statement: Node): { first: number; last: number; text: string } {
  const line = (number: number): string =>
    number < 1 || number > file.lineStarts.length ? "" : linesOf(file, number, number);
  let [first, last] = [lineOf(file, statement), endLineOf(file, statement)];
  while (line(first - 1).startsWith("#")) first--;
  for (let next = last + 1; next <= file.lineStarts.length && /^(\s+#|\s*$)/.test(line(next)); next++) {
    if (line(next).trim()) last = next;
  }
  return { first, last, text: linesOf(file, first, last) };
}

/** The file without some of its top-level statements, and the names that those mentioned. */
export function removeStatements(
  file: PythonModule,
  goes: (statement: Node, text: string) => boolean,
): { text: string; released: Set<string> } {
  const lines: (string | undefined)[] = file.text.split("\n");
  const released = new Set<string>();
  for (const statement of partsOf(file.root)) {
    const { first, last, text } = blockOf(file, statement);
    if (!goes(statement, text)) continue;
    let end = last;
    while (lines[end]?.trim() === "") end++;
    lines.fill(undefined, first - 1, end);
    for (const name of namesIn(statement)) released.add(name);
  }
  return {
    text: lines
      .filter((line) => line !== undefined)
      .join("\n")
      .trimEnd(),
    released,
  };
}
