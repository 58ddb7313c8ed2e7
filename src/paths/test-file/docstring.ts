import type { Node } from "web-tree-sitter";
import { withoutControls } from "../../base/text/escapes";
import { describePath, type Path } from "../path";
import { applyEdits, marginOf, replacing } from "../syntax/edit";
import { docstringOf, isDocstring } from "../syntax/functions";
import type { ParsePython, PythonModule } from "../syntax/parser";
import { field, lineOf, partsOf } from "../syntax/source";
import { testsIn } from "./test-functions";

const LINE_WIDTH = 96;

function wrap(text: string): string[] {
  const lines = [""];
  for (const piece of text.split(/(?<=,) (?![^([{]*[)\]}])| (?=-> )/)) {
    const last = lines.length - 1;
    if (lines[last] && `${lines[last]} ${piece}`.length > LINE_WIDTH - 10) lines.push(piece);
    else lines[last] = lines[last] ? `${lines[last]} ${piece}` : piece;
  }
  return lines;
}

/** The lines of a docstring, not yet indented. Source text in it stays text. */
export function docstring(...paragraphs: string[]): string[] {
  const escaped = paragraphs.map((text) =>
    withoutControls(text).replaceAll("\\", "\\\\").replaceAll('"""', '\\"\\"\\"'),
  );
  const [first = "", ...rest] = escaped.flatMap((text, index) =>
    index > 0 ? ["", ...wrap(text)] : wrap(text),
  );
  if (rest.length > 0) return [`"""${first}`, ...rest, '"""'];
  return [`"""${first}${first.endsWith('"') ? " " : ""}"""`];
}

/** What `judge` reads back as the path that a test is meant for. */
export function pathClaim(path: Path): string {
  return `Path ${path.id}: ${describePath(path)}`;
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

/** The first paragraph of the test's docstring, if that names a path. */
export function claimIn(parse: ParsePython, source: string): string | undefined {
  const test = parse(source).functions.find(({ shortName }) => shortName.startsWith("test"));
  return test && docstringOf(test)?.match(/^\s*(Path \d+:[\s\S]*?)\s*(\n\s*\n|$)/)?.[1];
}

/** Whether two claims describe one path. Its number changes with the criterion, and layout with length. */
export function isSameClaim(a: string | undefined, b: string | undefined): boolean {
  const essence = (claim: string): string => claim.replace(/^Path \d+|\s+/g, "");
  return a !== undefined && b !== undefined && essence(a) === essence(b);
}
