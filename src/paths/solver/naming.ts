import { withoutControls } from "../../base/text/escapes";
import { describePath, type Path } from "../path";
import type { PythonFunction } from "../syntax/functions";

const LINE_WIDTH = 96;
const OPERATOR_WORDS: [RegExp, string][] = [
  [/\bself\./g, ""],
  [/<=/g, " at most "],
  [/>=/g, " at least "],
  [/==/g, " is "],
  [/!=/g, " is not "],
  [/</g, " below "],
  [/>/g, " above "],
  [/%/g, " mod "],
  [/\+/g, " plus "],
  [/-(?=[\s\d])/g, " minus "],
];

function words(text: string): string[] {
  return (
    text
      .replace(/(?<=[a-z\d])(?=[A-Z])/g, " ")
      .toLowerCase()
      .match(/[a-z\d]+/g) ?? []
  );
}

/** `test_withdraw`, or `test_account_init` where the method's name alone would say little. */
export function testPrefix({ name, shortName }: PythonFunction): string {
  const subject = shortName.startsWith("__")
    ? name.replace(/#.*/, "").split(".").slice(-2).join(" ")
    : shortName;
  return ["test", ...words(subject)].join("_");
}

export function snakeCase(text: string, limit = 6): string {
  return words(text).slice(0, limit).join("_");
}

export function lastConditionInWords({ conditions }: Path): string | undefined {
  return lastInWords(conditions.map(({ text }) => text));
}

/** The last of the conditions as a few words, if they can hold it whole. */
export function lastInWords(conditions: string[]): string | undefined {
  const text = conditions.findLast((each) => !each.endsWith("has no more items")) ?? "";
  const spoken = words(
    OPERATOR_WORDS.reduce((spelt, [operator, word]) => spelt.replace(operator, word), text),
  );
  return spoken.length > 0 && spoken.length <= 6 ? spoken.join("_") : undefined;
}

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

export function indent(lines: string[]): string[] {
  return lines.map((line) => (line ? `    ${line}` : ""));
}
