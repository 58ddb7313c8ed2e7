import { strFromU8, strToU8 } from "fflate";
import { Unreadable } from "../base/errors";
import { decodeAs, wideEncodingOf } from "../base/text/encoding";
import { codecNamed, decodeWith } from "../base/text/python-codecs";
import { withPlainLineEnds } from "../base/text/spaces";

/** As in PEP 263: a comment on the first line, or on the second if the first has no code. */
const CODING_LINE = /^((?:[ \t\f]*(?:#[^\n]*)?\n)??[ \t\f]*#[^\n]*?coding[:=][ \t]*)([-\w.]+)/;
const UTF8_MARK = "\xef\xbb\xbf";

/** What a file's first bytes say of its encoding. */
function declarationOf(bytes: Uint8Array): { hasMark: boolean; name?: string; codec?: string } {
  const start = strFromU8(bytes.subarray(0, 2 ** 16), true);
  const hasMark = start.startsWith(UTF8_MARK);
  const name = withPlainLineEnds(start.slice(hasMark ? UTF8_MARK.length : 0)).match(CODING_LINE)?.[2];
  return { hasMark, name, codec: name && codecNamed(name) };
}

/** Text as editors save it: UTF-8, UTF-16, or what a `coding:` line says. Nothing for a binary file. */
export function tryDecoding(bytes: Uint8Array): string | undefined {
  const wide = wideEncodingOf(bytes);
  const { hasMark, codec = "utf_8" } = declarationOf(bytes);
  const text = wide ? decodeAs(wide, bytes) : decodeWith(hasMark ? "utf_8" : codec, bytes);
  return text === undefined || text.includes("\0") ? undefined : withPlainLineEnds(text);
}

export function decodeText(name: string, bytes: Uint8Array): string {
  const text = tryDecoding(bytes);
  if (text !== undefined) return text;
  if (bytes.includes(0)) throw new Unreadable(`${name} is not a text file.`);
  const { hasMark, name: declared, codec } = declarationOf(bytes);
  const used = (!hasMark && codec) || "utf_8";
  const lines = strFromU8(bytes, true).split(/\r\n?|\n/);
  const line = lines.findIndex((each) => decodeWith(used, strToU8(each, true)) === undefined) + 1 || 1;
  const other = name.endsWith(".py") ? ', or name its encoding in a "# coding:" line' : "";
  const [encoding, remedy] =
    used === "utf_8" ? ["UTF-8", other] : [declared, ', and remove its "# coding:" line'];
  throw new Unreadable(
    `${name}, line ${line}: the text cannot be read as ${encoding}. Save it as UTF-8${remedy}.`,
  );
}

/** What Python would refuse in the encoding of a file that `tryDecoding` reads. */
export function encodingFaultOf(bytes: Uint8Array): string | undefined {
  if (wideEncodingOf(bytes)) return "the encoding UTF-16";
  const { hasMark, name, codec } = declarationOf(bytes);
  if (name && !codec) return `a "coding:" comment that names no encoding`;
  return hasMark && name && codec !== "utf_8"
    ? `a "coding:" comment that its byte order mark belies`
    : undefined;
}

/** All that Pathwise writes is UTF-8, so a `coding:` line from before must say so too. A script may have no ending. */
export function declaringUtf8(name: string, text: string): string {
  if (!/(\.pyw?|(^|[\\/])[^.\\/]+)$/i.test(name)) return text;
  return text.replace(CODING_LINE, (line, start, declared) =>
    codecNamed(declared) === "utf_8" ? line : `${start}utf-8`,
  );
}
