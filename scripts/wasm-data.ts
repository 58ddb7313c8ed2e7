// A browser keeps all of a WebAssembly module's bytes for as long as it runs, though it needs the data only to start.

const HEADER_BYTES = 8;
const [DATA, DATA_COUNT] = [11, 12];
const [ACTIVE, I32_CONST] = [0x00, 0x41];

/** Gives the module without its data, and the bytes that its memory must then be given, from address 0. */
export function withoutData(module: Uint8Array): { code: Uint8Array; memory: Uint8Array } {
  let at = HEADER_BYTES;
  /** LEB128. A signed number that is not negative reads the same. */
  const number = (): number => {
    const byte = module[at++] ?? 0;
    return byte < 0x80 ? byte : byte - 0x80 + 0x80 * number();
  };
  const take = (length: number): Uint8Array => {
    at += length;
    return module.subarray(at - length, at);
  };
  const segment = (): { address: number; bytes: Uint8Array } => {
    if (number() !== ACTIVE || number() !== I32_CONST)
      throw new Error("A data segment has no fixed address.");
    const address = number();
    take(1);
    return { address, bytes: take(number()) };
  };

  const kept = [module.subarray(0, HEADER_BYTES)];
  let segments: ReturnType<typeof segment>[] = [];
  while (at < module.length) {
    const [start, section, size] = [at, number(), number()];
    if (section === DATA) segments = Array.from({ length: number() }, segment);
    else take(size);
    if (section !== DATA && section !== DATA_COUNT) kept.push(module.subarray(start, at));
  }
  const memory = new Uint8Array(Math.max(0, ...segments.map(({ address, bytes }) => address + bytes.length)));
  for (const { address, bytes } of segments) memory.set(bytes, address);
  return { code: Buffer.concat(kept), memory };
}
