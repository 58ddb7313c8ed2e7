/** UTF-16 shows in the first two bytes, by its mark or by the zero beside an ASCII character. */
export function wideEncodingOf([first, second]: Uint8Array): string | undefined {
  if ((first === 0xff && second === 0xfe) || (first && second === 0)) return "utf-16le";
  return (first === 0xfe && second === 0xff) || (first === 0 && second) ? "utf-16be" : undefined;
}

/** Nothing if the encoding is unknown, or the bytes are not in it. */
export function decodeAs(
  encoding: string,
  bytes: Uint8Array,
  options: { ignoreBOM?: boolean } = {},
): string | undefined {
  try {
    return new TextDecoder(encoding, { ...options, fatal: true }).decode(bytes);
  } catch {
    return undefined;
  }
}
