import { inflateSync } from "fflate";
import { decodeAs } from "../base/text/encoding";

// fflate's own reader checks no checksum and does not give it out, so the directory is read here.

export interface ZipEntry {
  /** With slashes, though some Windows tools write backslashes. */
  path: string;
  /** Once inflated. */
  size: number;
  /** Inflates it. Nothing if it is damaged, encrypted, or packed by another method than deflate. */
  read(): Uint8Array | undefined;
}

const SIGNATURES = { entry: 0x02014b50, end: 0x06054b50, wideEnd: 0x06064b50, wideLocator: 0x07064b50 };
const METHODS = { stored: 0, deflated: 8 };
/** The end record's own length, and that of the longest comment after it. */
const [END_BYTES, MAX_COMMENT_BYTES] = [22, 0xffff];
/** It stands for a number that zip64 keeps elsewhere. */
const WIDE = 0xffffffff;

const CRC_TABLE = Uint32Array.from({ length: 256 }, (_, byte) => {
  let crc = byte;
  for (let bit = 0; bit < 8; bit++) crc = (crc >>> 1) ^ (crc & 1 ? 0xedb88320 : 0);
  return crc;
});

function crc32(bytes: Uint8Array): number {
  let crc = -1;
  for (let at = 0; at < bytes.length; at++)
    crc = (crc >>> 8) ^ (CRC_TABLE[(crc ^ (bytes[at] ?? 0)) & 0xff] ?? 0);
  return ~crc >>> 0;
}

/** Each reader throws a RangeError past the end. */
function fieldsOf(bytes: Uint8Array) {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  return {
    short: (at: number) => view.getUint16(at, true),
    long: (at: number) => view.getUint32(at, true),
    wide: (at: number) => Number(view.getBigUint64(at, true)),
  };
}

function findDirectory(bytes: Uint8Array): { start: number; count: number } | undefined {
  const { short, long, wide } = fieldsOf(bytes);
  let end = bytes.length - END_BYTES;
  while (long(end) !== SIGNATURES.end)
    if (--end < bytes.length - END_BYTES - MAX_COMMENT_BYTES) return undefined;
  const wideEnd = end >= 20 && long(end - 20) === SIGNATURES.wideLocator ? wide(end - 12) : undefined;
  return wideEnd !== undefined && long(wideEnd) === SIGNATURES.wideEnd
    ? { start: wide(wideEnd + 48), count: wide(wideEnd + 32) }
    : { start: long(end + 16), count: short(end + 10) };
}

/** Those of the numbers that are `WIDE` stand in zip64's extra field, in order. */
function widened(numbers: number[], extra: Uint8Array): number[] {
  if (!numbers.includes(WIDE)) return numbers;
  const { short, wide } = fieldsOf(extra);
  let field = 0;
  while (short(field) !== 1) field += 4 + short(field + 2);
  let taken = 0;
  return numbers.map((number) => (number === WIDE ? wide(field + 4 + 8 * taken++) : number));
}

/** A Mac writes UTF-8 without the flag that says so. */
function nameOf(bytes: Uint8Array): string {
  return decodeAs("utf-8", bytes) ?? new TextDecoder("latin1").decode(bytes);
}

function entryAt(bytes: Uint8Array, at: number): { entry: ZipEntry; next: number } {
  const { short, long } = fieldsOf(bytes);
  if (long(at) !== SIGNATURES.entry) throw new RangeError("The zip's directory is damaged.");
  const [method, checksum] = [short(at + 10), long(at + 16)];
  const nameEnd = at + 46 + short(at + 28);
  const extraEnd = nameEnd + short(at + 30);
  const [size = 0, packedSize = 0, header = 0] = widened(
    [long(at + 24), long(at + 20), long(at + 42)],
    bytes.subarray(nameEnd, extraEnd),
  );
  const read = (): Uint8Array | undefined => {
    try {
      const start = header + 30 + short(header + 26) + short(header + 28);
      const packed = bytes.subarray(start, start + packedSize);
      if (method !== METHODS.stored && method !== METHODS.deflated) return undefined;
      const content = method === METHODS.stored ? packed : inflateSync(packed, { out: new Uint8Array(size) });
      return content.length === size && crc32(content) === checksum ? content : undefined;
    } catch {
      return undefined;
    }
  };
  const path = nameOf(bytes.subarray(at + 46, nameEnd))
    .replaceAll("\\", "/")
    .replace(/^(\.\/)+/, "");
  // No file grows by much when it is deflated, so one that claims to has a false size.
  const isFalse = packedSize > 1.25 * size + 1024;
  return { entry: { path, size: isFalse ? Infinity : size, read }, next: extraEnd + short(at + 32) };
}

/** The files, without inflating any. Nothing if the archive is damaged. */
export function listZip(bytes: Uint8Array): ZipEntry[] | undefined {
  try {
    const directory = findDirectory(bytes);
    if (!directory) return undefined;
    const entries: ZipEntry[] = [];
    let at = directory.start;
    // Some tools let a count of over 65,535 wrap, and a damaged one would hide the last files.
    while (entries.length < directory.count || fieldsOf(bytes).long(at) === SIGNATURES.entry) {
      const { entry, next } = entryAt(bytes, at);
      entries.push(entry);
      at = next;
    }
    return entries.filter(({ path }) => path !== "" && !path.endsWith("/"));
  } catch (error) {
    if (error instanceof RangeError) return undefined;
    throw error;
  }
}
