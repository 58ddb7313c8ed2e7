import { afterAll, beforeAll, expect, test } from "vitest";
import { startIndex, wheelOf } from "../../test/wheels";
import { loadSources } from "../cli/assets";
import type { Sandbox } from "../runtime/sandbox";
import { packageNameFor } from "./catalogue";
import { pinOf } from "./package";
import { resolve, type Sources } from "./resolve";
import { hashOf, readWheel } from "./wheel";

const FRAMES = wheelOf("frames==3.0");
const WHEELS = [
  wheelOf("top==1.0", [
    "middle>=1",
    "attrs",
    "pytest>=8",
    'legacy; python_version < "3"',
    'fancy; extra == "all"',
  ]),
  wheelOf("middle==1.0"),
  wheelOf("middle==2.0"),
  wheelOf("fancy==1.0"),
  wheelOf("old==1.0", ["middle<2"]),
  wheelOf("new==1.0", ["middle>=2"]),
  wheelOf("native==1.0", [], { "native/fast.so": "" }, "cp314-cp314-manylinux_2_28_x86_64"),
  { ...wheelOf("forged==1.0"), sha256: "0".repeat(64) },
  FRAMES,
];

let index: Awaited<ReturnType<typeof startIndex>>;
let sources: Sources;
let shared: Sandbox | undefined;

beforeAll(async () => {
  index = await startIndex(WHEELS);
  const real = loadSources();
  const { read, ...info } = readWheel(FRAMES.file, FRAMES.bytes);
  const distribution = [{ ...info, file: FRAMES.file, requires: ["python-dateutil"] }];
  sources = {
    ...real,
    catalogue: { ...real.catalogue, distribution, distributionUrl: `${index.url}/files/` },
    index: `${index.url}/simple`,
    newSandbox: (supply) => {
      shared ??= real.newSandbox(supply);
      return { ...shared, close() {} };
    },
  };
});

afterAll(() => {
  shared?.close();
  index.close();
});

const namesFor = async (...requirements: string[]) =>
  (await resolve(sources, requirements))
    .map((each) => (each.size && each.size < 2000 ? pinOf(each) : each.name))
    .sort();

test("a package of the shelf comes with what it needs, and no index is asked", async () => {
  expect(await namesFor("Requests")).toEqual([
    "certifi",
    "charset-normalizer",
    "idna",
    "requests",
    "urllib3",
  ]);
  expect(index.asked).toEqual([]);
});

test.each([
  [["top"], ["attrs", "middle==2.0", "top==1.0"]],
  [["top[all]"], ["attrs", "fancy==1.0", "middle==2.0", "top==1.0"]],
  [
    ["middle", "old"],
    ["middle==1.0", "old==1.0"],
  ],
  [["frames"], ["frames==3.0", "python-dateutil", "tzdata"]],
])("%j comes with its dependencies", async (requirements, pins) => {
  expect(await namesFor(...requirements)).toEqual(pins);
});

test("a package of Pyodide's distribution is fetched from there, and checked", async () => {
  const [frames] = await resolve(sources, ["frames"], { isAlone: true });
  expect(hashOf((await frames?.read()) ?? new Uint8Array())).toBe(hashOf(FRAMES.bytes));
  expect(index.asked).not.toContain("/simple/frames/");
});

test.each([
  [["nothing"], /no package named nothing\. Check its spelling/],
  [["top[none]"], /top has no extra none/],
  [["native"], /native has no wheel that can run here/],
  [["old", "new"], /versions conflict.*middle<2 and middle>=2/],
  [["forged"], /forged-1\.0.*does not have the hash/],
  [["x @ http://127.0.0.1:1/x.whl"], /is not a package's name/],
])("%j is refused with its cause", async (requirements, message) => {
  await expect(resolve(sources, requirements)).rejects.toThrow(message);
});

test("an installed package is not replaced unasked", async () => {
  const installed = await resolve(sources, ["middle==2.0"]);
  await expect(resolve(sources, ["old"], { installed })).rejects.toThrow(
    /middle<2 is needed, but middle 2\.0 is installed/,
  );
});

test("a lost connection is named, and an index's password is not", async () => {
  const gone = await startIndex([]);
  gone.close();
  const failure = await resolve({ ...sources, index: gone.url.replace("//", "//ann:hunter2@") }, [
    "top",
  ]).catch(String);
  expect(failure).toMatch(/Cannot reach 127\.0\.0\.1:\d+ for top\. Check the connection/);
  expect(failure).not.toContain("hunter2");
});

test("a wheel for another platform, or a damaged one, is refused with the way out", () => {
  const { file, bytes } = WHEELS.find((each) => each.file.startsWith("native")) ?? FRAMES;
  expect(() => readWheel(file, bytes)).toThrow(/another platform.*pip download .* native$/);
  expect(() => readWheel(FRAMES.file, FRAMES.bytes.slice(0, 100))).toThrow("is damaged");
});

test("a module's name leads to its package's", () => {
  const names = ["yaml", "dateutil", "attr", "sklearn", "dotenv", "my_lib", "constructor"];
  expect(names.map((name) => packageNameFor(loadSources().catalogue, name))).toEqual([
    "pyyaml",
    "python-dateutil",
    "attrs",
    "scikit-learn",
    "python-dotenv",
    "my-lib",
    "constructor",
  ]);
});
