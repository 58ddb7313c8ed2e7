/** @module-tag slow */

import { strToU8, zipSync } from "fflate";
import { describe, expect, it } from "vitest";
import { parse } from "../../test/core";
import { readNetFile } from "../nets/file";
import { tryAnalysis, tryBareAnalysis } from "../paths/analysis";
import type { Criterion } from "../paths/criteria/names";
import { tidySource } from "../project/tidy/tidy";
import { parseTrace } from "../races/oracle/trace";
import { readDropped } from "./intake";
import { readWorkspace } from "./schema";

// Nothing here is timed. The longest inputs are so large that quadratic work on them would outlast the timeout.

const lines = (count: number, each: (index: number) => string): string =>
  Array.from({ length: count }, (_, index) => each(index)).join("");

/** The number of paths, or the refusal. */
function outcomeOf(body: string, criterion: Criterion = "minimal"): number | string {
  const module = parse(tidySource(`def f(x):\n${body}`));
  const [focal] = module.functions;
  if (module.problem || !focal) return module.problem?.message ?? "no function";
  const analysis = tryAnalysis(module, focal, { criterion, split: true });
  return typeof analysis === "string" ? analysis : analysis.paths.length;
}

const elifs = (count: number): string =>
  `    if x:\n        pass\n${lines(count, (n) => `    elif x == ${n}:\n        x = 0\n`)}`;
const ifs = (count: number): string => lines(count, (n) => `    if x == ${n}:\n        x += 1\n`);

describe("Python", () => {
  it.each([
    ["500 elifs", elifs(500), 502],
    ["200 ifs in a row", ifs(200), 201],
    ["an or of 300", `    if x${" or x".repeat(299)}:\n        return 1\n`, 301],
    ["a sum of 1,000", `    return x${" + x".repeat(1000)}\n`, 1],
    ["a line of spaces", `    return (x${" ".repeat(1e6)}+ 1,\n 2)\n`, 1],
  ])("with %s is analysed", (_, body, count) => {
    expect(outcomeOf(body)).toBe(count);
  });

  it.each([
    ["too many nodes", elifs(7000), /too large to analyse/],
    ["paths that are too long together", elifs(3000), /3 million edges/],
    ["too many ifs in a row", ifs(900), /decisions follow one another/],
    [
      "too deep an expression",
      `    if ${"not ".repeat(50_000)}x and x:\n        return 1\n`,
      /nested too deeply/,
    ],
    [
      "a mistake deep in brackets",
      `    return ${"[".repeat(30_000)}x y${"]".repeat(30_000)}`,
      /invalid syntax/,
    ],
    ["an open string full of quotes", `    x = "${'\\"'.repeat(200_000)}`, /invalid syntax|expected/],
    ["pages of prose", "It was (so they say: a $ day? ]\n".repeat(5000), /invalid syntax/],
    ["too many comments", "    # why\n".repeat(100_000), /comments in a row/],
    ["too many characters", " ".repeat(3e6), /larger than 2 MB/],
  ])("with %s is refused", (_, body, message) => {
    expect(outcomeOf(body)).toMatch(message);
  });
});

it.each([
  ["too many edges", lines(5001, (n) => `${n} ${n + 1}\n`), /more than 5000 edges/],
  ["loops within loops", lines(2400, (n) => `${n} ${n + 1}\n${n + 1} ${n}\n`), /loops overlap/],
  ["one long rule", "-".repeat(1e6), /Line 1: An edge is two node names/],
])("an edge list with %s is refused", (_, text, message) => {
  expect(tryBareAnalysis(text, "minimal")).toMatch(message);
});

it.each([
  ["deep brackets", `place p = ${"(".repeat(1e5)}`, /nested too deeply/],
  ["a long sum", `place p = 1${" + 1".repeat(1e4)}`, /too long/],
  ["deep XML", `<pnml>${"<page>".repeat(1e5)}`, /nested too deeply/],
  ["a mistake on every line", lines(20_000, (n) => `const c${n} = d\n`), /And 19990 more/],
])("a net with %s is refused", (_, text, message) => {
  expect(() => readNetFile("a", strToU8(text))).toThrow(message);
});

it.each([
  ["deep JSON", "[".repeat(1e5) + "]".repeat(1e5), /not a Pathwise workspace/],
  [
    "a million wrong files",
    JSON.stringify({ version: 1, files: Array(1e6).fill(0) }),
    /files\.0 is missing or wrong/,
  ],
  ["too many bytes", " ".repeat(33 * 2 ** 20), /larger than 32 MB/],
])("a workspace file with %s is refused", (_, json, message) => {
  expect(() => readWorkspace(json, "file")).toThrow(message);
});

it("leaves out a zip's entry that understates its size, and counts several zips together", async () => {
  const lying = Buffer.from(
    zipSync({ "bomb.py": new Uint8Array(2 ** 21).fill(32), "a.py": strToU8("x = 1\n") }),
  );
  lying.writeUInt32LE(10, lying.indexOf("PK\x01\x02") + 24);
  expect(await readDropped([{ path: "a.zip", bytes: lying }])).toMatchObject({ leftOut: ["bomb.py"] });
  const bytes = zipSync({ "a.bin": new Uint8Array(2 ** 21) });
  const many = Array.from({ length: 13 }, (_, index) => ({ path: `${index}.zip`, bytes }));
  await expect(readDropped(many)).rejects.toThrow(/more than Pathwise takes/);
});

it("reads a trace with a very long line", () => {
  expect(parseTrace(`@1 error a${" ".repeat(1e6)}b \n`)).toMatchObject([
    { text: expect.stringMatching(/b$/) },
  ]);
});
