// Python's archives take 26 MB unpacked, and are seldom read once it has started. So an idle runtime keeps them packed.

import type { PyodideAPI } from "pyodide";

const BLOCK_BYTES = 2 ** 16;
const READ_ONLY = 0o444;

/** Frees a buffer now, since an idle worker may never collect its garbage. Node 20 cannot, and waits for that. */
export function free({ buffer }: Uint8Array<ArrayBuffer>): void {
  buffer.transfer?.(0);
}

/**
 * Gives a function that drops the file's bytes until they are next read. A block that is needed again after
 * two such drops is kept, so that a module which each run imports is not unpacked for each.
 */
export function droppable(
  { FS }: PyodideAPI,
  path: string,
  unpack: () => Uint8Array<ArrayBuffer>,
): () => void {
  const node = FS.lookupPath(path, {}).node as unknown as { contents: unknown };
  let whole = node.contents as Uint8Array<ArrayBuffer> | undefined;
  let drops = 0;
  const firstRead = new Map<number, number>();
  const kept = new Map<number, Uint8Array>();

  const blockAt = (start: number): Uint8Array => {
    const known = kept.get(start);
    if (known) return known;
    whole ??= unpack();
    const block = whole.subarray(start, start + BLOCK_BYTES);
    if (drops > (firstRead.get(start) ?? drops)) kept.set(start, block.slice());
    else firstRead.set(start, drops);
    return block;
  };

  FS.chmod(path, READ_ONLY);
  // This is all that Emscripten's file system asks of a file that is only read.
  node.contents = {
    subarray(start: number, end: number): Uint8Array {
      const bytes = new Uint8Array(end - start);
      for (let at = start; at < end; at += BLOCK_BYTES - (at % BLOCK_BYTES)) {
        const within = at % BLOCK_BYTES;
        bytes.set(blockAt(at - within).subarray(within, within + end - at), at - start);
      }
      return bytes;
    },
  };
  return () => {
    if (whole) free(whole);
    whole = undefined;
    drops++;
  };
}
