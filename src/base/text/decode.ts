// Every file that Pathwise reads as text is decoded here: strictly, in the encoding that the file declares, or
// else in UTF-8. No second encoding is tried, since a wrong guess would silently change the user's strings.

import { strFromU8, strToU8 } from "fflate";
import { Unreadable } from "../errors";
import { codecNamed, decodeWith } from "./python-codecs";
import { withPlainLineEnds } from "./spaces";

/** As in PEP 263: a comment on the first line, or on the second if the first has no code. */
const CODING_LINE = /^((?:[ \t\f]*(?:#[^\n]*)?\n)??[ \t\f]*#[^\n]*?coding[:=][ \t]*)([-\w.]+)/;
/** A declaration that can be read a byte at a time is not in UTF-16, whatever it says, and UTF-8 includes ASCII. */
const XML_DECLARATION = /^\s*<\?xml[^>]*encoding\s*=\s*["'](?!utf|(?:us-)?ascii)([-\w.]+)/i;
const UTF8_BOM = "\xef\xbb\xbf";

/** The codec that a file's first bytes call for, and the name that its text declares, which a BOM overrules. */
function encodingOf(bytes: Uint8Array): { codec: string; declared?: string } {
  // UTF-16 shows in the first two bytes, by its BOM or by the zero beside an ASCII character.
  const [first, second] = bytes;
  if ((first === 0xff && second === 0xfe) || (first && second === 0)) return { codec: "utf-16le" };
  if ((first === 0xfe && second === 0xff) || (first === 0 && second)) return { codec: "utf-16be" };
  const start = withPlainLineEnds(strFromU8(bytes.subarray(0, 2 ** 16), true));
  const hasBom = start.startsWith(UTF8_BOM);
  const text = hasBom ? start.slice(UTF8_BOM.length) : start;
  const declared = text.match(CODING_LINE)?.[2] ?? text.match(XML_DECLARATION)?.[1];
  return { codec: (declared && !hasBom && codecNamed(declared)) || "utf_8", declared };
}

/** The text, with `\n` for each line end. Nothing if the bytes are not text in the file's encoding. */
export function tryDecoding(bytes: Uint8Array): string | undefined {
  const text = decodeWith(encodingOf(bytes).codec, bytes);
  return text === undefined || text.includes("\0") ? undefined : withPlainLineEnds(text);
}

/** The same, but it refuses the file with a message that names the line at fault. */
export function decodeText(name: string, bytes: Uint8Array): string {
  const text = tryDecoding(bytes);
  if (text !== undefined) return text;
  if (bytes.includes(0)) throw new Unreadable(`${name} is not a text file.`);
  const { codec, declared } = encodingOf(bytes);
  const lines = strFromU8(bytes, true).split(/\r\n?|\n/);
  const line = lines.findIndex((each) => decodeWith(codec, strToU8(each, true)) === undefined) + 1 || 1;
  const [encoding, more] =
    codec === "utf_8" ? ["UTF-8", ""] : [declared, `, and remove "${declared}" from its top`];
  throw new Unreadable(
    `${name}, line ${line}: the text cannot be read as ${encoding}. Save it as UTF-8${more}.`,
  );
}

/** What Python would refuse in the encoding of a file that `tryDecoding` reads. */
export function encodingFaultOf(bytes: Uint8Array): string | undefined {
  const { codec, declared } = encodingOf(bytes);
  if (codec.startsWith("utf-16")) return "the encoding UTF-16";
  if (!declared || codecNamed(declared) === codec) return undefined;
  return `a "coding:" comment that ${codecNamed(declared) ? "its byte order mark belies" : "names no encoding"}`;
}

/** All that Pathwise writes is UTF-8, so a `coding:` line from before must say so too. A script may have no ending. */
export function declaringUtf8(name: string, text: string): string {
  if (!/(\.pyw?|(^|[\\/])[^.\\/]+)$/i.test(name)) return text;
  return text.replace(CODING_LINE, (line, start, declared) =>
    codecNamed(declared) === "utf_8" ? line : `${start}utf-8`,
  );
}
