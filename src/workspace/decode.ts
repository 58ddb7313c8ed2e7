import { decodeAs, wideEncodingOf } from "../text/encoding";
import { withPlainLineEnds } from "../text/spaces";
import { Unreadable } from "./schema";

const CODING_LINE = /^((?:[^\n]*\n)??[ \t\f]*#[^\n]*?coding[:=][ \t]*)([-\w.]+)/;

/** Python's names for the encodings that browsers know by another. */
const LABELS: [RegExp, string][] = [
  [/^utf-?8.*/, "utf-8"],
  [/^(iso-)?latin-?1\b.*/, "latin1"],
  [/^latin-?9$/, "iso-8859-15"],
  [/^latin-(\d)$/, "latin$1"],
  [/^mac-?roman$/, "macintosh"],
  [/^cp932$/, "shift_jis"],
  [/^cp936$/, "gbk"],
  [/^cp949$/, "euc-kr"],
  [/^cp950$/, "big5"],
];

function declaredEncoding(bytes: Uint8Array): string | undefined {
  const start = withPlainLineEnds(String.fromCharCode(...bytes.subarray(0, 2000)));
  const name = start.match(CODING_LINE)?.[2]?.toLowerCase().replaceAll("_", "-");
  return name && LABELS.reduce((label, [pattern, better]) => label.replace(pattern, better), name);
}

function encodingOf(bytes: Uint8Array): string {
  const wide = wideEncodingOf(bytes);
  if (wide) return wide;
  const declared = declaredEncoding(bytes);
  // ASCII reads alike whatever is declared, even where browsers lack the encoding.
  return !declared || declared.startsWith("utf") || bytes.every((byte) => byte < 0x80) ? "utf-8" : declared;
}

/** Text as editors save it: UTF-8, UTF-16, or what a `coding:` line says. Nothing for a binary file. */
export function tryDecoding(bytes: Uint8Array): string | undefined {
  const text = decodeAs(encodingOf(bytes), bytes);
  return text === undefined || text.includes("\0") ? undefined : withPlainLineEnds(text);
}

export function decodeText(name: string, bytes: Uint8Array): string {
  const text = tryDecoding(bytes);
  if (text !== undefined) return text;
  const lines = withPlainLineEnds(new TextDecoder().decode(bytes)).split("\n");
  if (lines.some((line) => line.includes("\0"))) throw new Unreadable(`${name} is not a text file.`);
  const line = lines.findIndex((each) => each.includes("\uFFFD")) + 1 || 1;
  const encoding = encodingOf(bytes).toUpperCase();
  const other =
    name.endsWith(".py") && encoding === "UTF-8" ? ', or name its encoding in a "# coding:" line' : "";
  throw new Unreadable(
    `${name}, line ${line}: the text cannot be read as ${encoding}. Save it as UTF-8${other}.`,
  );
}

/** All that Pathwise writes is UTF-8, so a `coding:` line from before must say so too. */
export function declaringUtf8(name: string, text: string): string {
  return name.endsWith(".py") ? text.replace(CODING_LINE, "$1utf-8") : text;
}
