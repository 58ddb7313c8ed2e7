import { Unreadable } from "./schema";

const CODING_LINE = /^(?:[^\n]*\n)??[ \t\f]*#[^\n]*?coding[:=][ \t]*([-\w.]+)/;

function encodingOf(bytes: Uint8Array): string | undefined {
  const [first, second] = bytes;
  if ((first === 0xff && second === 0xfe) || (first && second === 0)) return "utf-16le";
  if ((first === 0xfe && second === 0xff) || (first === 0 && second)) return "utf-16be";
  if (first === 0xef && second === 0xbb) return "utf-8";
  const declared = String.fromCharCode(...bytes.subarray(0, 400)).match(CODING_LINE)?.[1];
  return declared
    ?.replaceAll("_", "-")
    .replace(/^latin-1$/i, "latin1")
    .replace(/^cp932$/i, "shift_jis")
    .replace(/^(utf-?8).*/i, "utf-8");
}

function decodeAs(encoding: string, bytes: Uint8Array): string | undefined {
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch {
    return undefined;
  }
}

/** Text as editors save it: UTF-8, UTF-16, or what a `coding:` line says. Nothing for a binary file. */
export function tryDecoding(bytes: Uint8Array): string | undefined {
  const text = decodeAs(encodingOf(bytes) ?? "utf-8", bytes);
  return text === undefined || text.includes("\0") ? undefined : text.replace(/\r\n?/g, "\n");
}

export function decodeText(name: string, bytes: Uint8Array): string {
  const text = tryDecoding(bytes);
  if (text !== undefined) return text;
  const lines = new TextDecoder().decode(bytes).split("\n");
  if (lines.some((line) => line.includes("\0"))) throw new Unreadable(`${name} is not a text file.`);
  const line = lines.findIndex((each) => each.includes("\uFFFD")) + 1 || 1;
  throw new Unreadable(
    `${name}, line ${line}: the text is not in ${encodingOf(bytes) ?? "UTF-8"}. Save it as UTF-8, or name its encoding in a "# coding:" line.`,
  );
}
