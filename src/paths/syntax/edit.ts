import type { Node } from "web-tree-sitter";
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

/** The file without some of its top-level statements, their comments, and the blank lines after them. */
export function removeStatements(file: PythonModule, goes: (statement: Node) => boolean): { text: string } {
  const lines: (string | undefined)[] = file.text.split("\n");
  for (const statement of partsOf(file.root).filter(goes)) {
    const { first, last } = blockOf(file, statement);
    let end = last;
    while (lines[end]?.trim() === "") end++;
    lines.fill(undefined, first - 1, end);
  }
  const kept = lines.filter((line) => line !== undefined);
  return { text: kept.join("\n").trimEnd() };
}

export interface Edit {
  start: number;
  end: number;
  text: string;
}

export function replacing(node: Node, text: string): Edit {
  return { start: node.startIndex, end: node.endIndex, text };
}

/** The edits must not overlap. */
export function applyEdits(text: string, edits: Edit[]): string {
  return edits
    .toSorted((a, b) => b.start - a.start)
    .reduce((result, edit) => result.slice(0, edit.start) + edit.text + result.slice(edit.end), text);
}

/** Takes away the statement's lines, and the blank ones after them. */
export function deleting(file: PythonModule, node: Node): Edit {
  const start = file.lineStarts[lineOf(file, node) - 1] ?? 0;
  const next = file.lineStarts[endLineOf(file, node)] ?? file.text.length;
  return { start, end: next + (file.text.slice(next).match(/^([ \t]*\n)*/)?.[0].length ?? 0), text: "" };
}

export function sourceOf(file: PythonModule, node: Node): string {
  return linesOf(file, lineOf(file, node), endLineOf(file, node));
}

/** What stands before the node on its line. */
export function marginOf(file: PythonModule, node: Node): string {
  return file.text.slice(file.lineStarts[lineOf(file, node) - 1], node.startIndex);
}

export function hasOwnLines(file: PythonModule, node: Node): boolean {
  return !marginOf(file, node).trim() && /^[ \t]*(#.*)?(\n|$)/.test(file.text.slice(node.endIndex));
}

/** The statement's lines, indented further. The lines inside a string stay as they are. */
export function indented(file: PythonModule, node: Node, by: string): string {
  const strings = node.descendantsOfType("string").map((each) => [lineOf(file, each), endLineOf(file, each)]);
  const isInString = (line: number): boolean =>
    strings.some(([first = 0, last = 0]) => first < line && line <= last);
  return sourceOf(file, node)
    .split("\n")
    .map((text, index) => (text && !isInString(lineOf(file, node) + index) ? by + text : text))
    .join("\n");
}
