import { STRING_OR_COMMENT } from "./source";

const FENCED = /^\s*(`{3,}|~{3,})[^\n]*\n([\s\S]*?)\n[ \t]*\1\s*$/;

function isCode(line: string): boolean {
  return !/^\s*(#|$)/.test(line);
}

/** Removes the indentation of the first line of code, as a method has when it leaves its class. */
export function dedent(text: string): string {
  const lines = text.split("\n");
  const margin = lines.find(isCode)?.match(/^[ \t]*/)?.[0];
  if (!margin) return text;
  return lines.map((line) => (line.startsWith(margin) ? line.slice(margin.length) : line)).join("\n");
}

const STARTS_DEFINITION = /^[ \t]*(@\w|(async )?def )/;

/** A selection that starts at `def` or `@` leaves the first line's indentation behind. This puts it back. */
function withFirstMargin(text: string): string {
  const code = text
    .replace(STRING_OR_COMMENT, (token) => (token.startsWith("#") ? "" : '""'))
    .split("\n")
    .filter(isCode);
  const margins = code.map((line) => line.match(/^[ \t]*/)?.[0] ?? "");
  if (!/^(@|(async )?def )/.test(code[0] ?? "") || margins.lastIndexOf("") > 0) return text;
  // The first of the shallowest lines is a neighbour, and not the body, if no header opens it.
  const least = margins.slice(1).reduce((min, { length }) => Math.min(min, length), Infinity);
  const index = code.findIndex((line, at) => margins[at]?.length === least && !/^\s*\)/.test(line));
  const isNeighbour = STARTS_DEFINITION.test(code[index] ?? "") && !code[index - 1]?.trimEnd().endsWith(":");
  return isNeighbour ? text.replace(/^(?=@|async def |def )/m, margins[index] ?? "") : text;
}

/** Web pages and slides indent with non-breaking spaces, which Python takes only in strings and comments. */
function withPlainSpaces(text: string): string {
  const textOrSpace = new RegExp(`(${STRING_OR_COMMENT.source})|\u00A0`, "g");
  return text.includes("\u00A0") ? text.replace(textOrSpace, (_, kept?: string) => kept ?? " ") : text;
}

/** Keeps what was typed at `>>>` and `...`, and blanks the interpreter's answers. */
function withoutPrompts(text: string): string {
  if (!/^\s*>>> /.test(text)) return text;
  return text
    .split("\n")
    .map((line) => line.match(/^\s*(?:>>>|\.\.\.)(?: (.*))?$/)?.[1] ?? "")
    .join("\n");
}

/** Python as people save or paste it, made into what the interpreter would read. */
export function tidySource(text: string): string {
  const plain = text.replace(/^\uFEFF/, "").replace(/\r\n?/g, "\n");
  return dedent(withFirstMargin(withoutPrompts(withPlainSpaces(plain).replace(FENCED, "$2\n"))));
}
