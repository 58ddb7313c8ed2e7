import { expect, test } from "vitest";
import { withoutData } from "./wasm-data";

const section = (id: number, ...body: number[]) => [id, body.length, ...body];
const HEADER = [0, 0x61, 0x73, 0x6d, 1, 0, 0, 0];
const MEMORY = [...section(5, 1, 0, 1), ...section(7, 1, 1, "m".charCodeAt(0), 2, 0)];

function memoryOf(module: Uint8Array) {
  const { exports } = new WebAssembly.Instance(new WebAssembly.Module(new Uint8Array(module)));
  return new Uint8Array((exports.m as WebAssembly.Memory).buffer);
}

test("the code and the memory together are what the module was", () => {
  const [at3, at300] = [
    [0, 0x41, 3, 0x0b, 2, 7, 8],
    [0, 0x41, 0xac, 2, 0x0b, 1, 9],
  ];
  const whole = Uint8Array.from([
    ...HEADER,
    ...MEMORY,
    ...section(12, 2),
    ...section(11, 2, ...at3, ...at300),
  ]);
  const { code, memory } = withoutData(whole);
  expect([...code]).toEqual([...HEADER, ...MEMORY]);
  expect(memory).toEqual(memoryOf(whole).slice(0, 301));
  expect(memory[300]).toBe(9);
});

test("data that the code places itself is refused", () => {
  const passive = Uint8Array.from([...HEADER, ...MEMORY, ...section(11, 1, 1, 1, 9)]);
  expect(() => withoutData(passive)).toThrow("no fixed address");
});
