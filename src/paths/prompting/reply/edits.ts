import type { Node } from "web-tree-sitter";
import { docstring } from "../../solver/naming";
import { isDocstring, nameOf } from "../../syntax/functions";
import type { ParsePython, PythonModule } from "../../syntax/parser";
import { definitionOf, endLineOf, field, lineOf, linesOf, partsOf } from "../../syntax/source";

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

export function isFixture(statement: Node): boolean {
  return statement.children.some(({ type, text }) => type === "decorator" && /\bfixture\b/.test(text));
}

/** The test functions of a top-level statement: itself, or its methods. */
export function testsIn(statement: Node): Node[] {
  const definition = definitionOf(statement);
  if (definition.type === "class_definition")
    return partsOf(field(definition, "body"))
      .filter((member) => definitionOf(member).type === "function_definition")
      .flatMap(testsIn);
  const isTest = definition.type === "function_definition" && nameOf(definition).startsWith("test");
  return isTest && !isFixture(statement) ? [definition] : [];
}

/** Gives a function's body lines of its own, so that more can be put before it. */
function withOpenBody(file: PythonModule, test: Node): string {
  const body = field(test, "body");
  if (!marginOf(file, partsOf(body)[0] ?? body).trim()) return file.text;
  const start = file.text.lastIndexOf(":", body.startIndex) + 1;
  return applyEdits(file.text, [{ start, end: body.startIndex, text: `\n${marginOf(file, test)}    ` }]);
}

/** Gives a statement's first test this docstring in place of its own. */
export function withDocstring(parse: ParsePython, source: string, paragraphs: string[]): string {
  const firstTest = (file: PythonModule): Node | undefined => partsOf(file.root).flatMap(testsIn)[0];
  const given = parse(source);
  const closed = firstTest(given);
  const file = closed ? parse(withOpenBody(given, closed)) : given;
  const test = firstTest(file);
  const first = test && partsOf(field(test, "body"))[0];
  if (!test || !first) return source;
  const margin = marginOf(file, first);
  const lines = docstring(...paragraphs).map((line) => line && margin + line);
  if (isDocstring(first)) return applyEdits(file.text, [replacing(first, lines.join("\n").trimStart())]);
  const colon = test.children.find(({ type }) => type === ":") ?? first;
  const at = file.lineStarts[lineOf(file, colon)] ?? 0;
  return applyEdits(file.text, [{ start: at, end: at, text: `${lines.join("\n")}\n` }]);
}
