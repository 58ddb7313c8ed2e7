import { randomBytes } from "node:crypto";
import fc from "fast-check";
import type { PyodideAPI } from "pyodide";
import { expect, test, vi } from "vitest";
import { droppable } from "./archives";

const FILE = new Uint8Array(randomBytes(300_000));

function open() {
  const node = { contents: FILE.slice() };
  const unpack = vi.fn(() => FILE.slice());
  const pyodide = { FS: { lookupPath: () => ({ node }), chmod() {} } } as unknown as PyodideAPI;
  return { node, unpack, drop: droppable(pyodide, "/lib/a.zip", unpack) };
}

test("every read gives the file's own bytes, whenever they were dropped", () => {
  const offset = fc.nat(FILE.length);
  const steps = fc.array(fc.tuple(offset, offset, fc.boolean()));
  const property = fc.property(steps, (reads) => {
    const { node, drop } = open();
    for (const [one, other, drops] of reads) {
      const [start, end] = [Math.min(one, other), Math.max(one, other)];
      expect(Buffer.compare(node.contents.subarray(start, end), FILE.subarray(start, end))).toBe(0);
      if (drops) drop();
    }
  });
  fc.assert(property, { seed: 1, numRuns: 40 });
});

test("what each run reads is unpacked for the first two only", () => {
  const { node, unpack, drop } = open();
  for (let run = 0; run < 5; run++) {
    drop();
    node.contents.subarray(60_000, 140_000);
  }
  expect(unpack).toHaveBeenCalledTimes(2);
});
