import { readFileSync } from "node:fs";
import { strToU8, zipSync } from "fflate";
import { expect, it } from "vitest";
import { newWorkspace, writeWorkspaceFile } from "../workspace/schema";
import { type Intake, MAX_FILES, readDropped } from "./intake";
import { MAX_FILE_BYTES } from "./text-file";

const CODE = strToU8("x = 1\n");
/** By Python's zipfile, with its ZIP64_LIMIT at 0. */
const ZIP64 =
  "UEsDBC0AAAAIAHKcml07ifaL//////////8HABQAem/Dqy5weQEAEAAGAAAAAAAAAAgAAAAAAAAAq1CwVTDkAgBQSwECLQMtAAAACABynJpdO4n2i///////////BwAUAAAAAAAAAAAAgAEAAAAAem/Dqy5weQEAEAAGAAAAAAAAAAgAAAAAAAAAUEsGBiwAAAAAAAAALQAtAAAAAAAAAAAAAQAAAAAAAAABAAAAAAAAAEkAAAAAAAAAQQAAAAAAAABQSwYHAAAAAIoAAAAAAAAAAQAAAFBLBQYAAAAAAQABAEkAAABBAAAAAAA=";
const WORKSPACE = newWorkspace([{ path: "a.py", text: "" }], "a.py");
const drop = (path: string, bytes: Uint8Array): Intake => readDropped([{ path, bytes }]);

it("takes a zip's files, names what it leaves out, and skips clutter", () => {
  const zip = zipSync({
    "lib/a.py": CODE,
    "lib/logo.png": new Uint8Array([0x89, 0x50, 0, 0]),
    "lib/huge.txt": new Uint8Array(MAX_FILE_BYTES + 1),
    "lib/fast.so": CODE,
    "../escape.py": CODE,
    "lib/.env": CODE,
    "lib/__pycache__/a.pyc": CODE,
    "__MACOSX/lib/._a.py": CODE,
    "lib-1.0.dist-info/RECORD": CODE,
  });
  expect(drop("lib.zip", zip)).toEqual({
    kind: "files",
    files: [
      { path: "lib/a.py", text: "x = 1\n" },
      { path: "lib/logo.png", text: "", base64: "iVAAAA==" },
    ],
    leftOut: ["lib/huge.txt", "lib/fast.so"],
  });
});

it.each([0, 6] as const)("refuses a zip of level %i with any bit of its content changed", (level) => {
  const zip = zipSync({ "a.py": CODE }, { level });
  const start = 30 + "a.py".length;
  // The last byte of a deflated stream has bits to spare.
  for (let at = start; at < Buffer.from(zip).indexOf("PK\x01\x02") - 1; at++)
    expect(() => drop("a.zip", zip.with(at, zip[at] ^ 2))).toThrow(/a\.zip is damaged/);
});

it("reads zip64, and a name in UTF-8 that is not flagged as such", () => {
  const zip = Buffer.from(ZIP64, "base64");
  expect(drop("a.zip", zip)).toMatchObject({ files: [{ path: "zoë.py", text: "x = 1\n" }] });
});

it("takes a file once that comes both loose and in a zip", () => {
  const both = [
    { path: "a.py", bytes: CODE },
    { path: "a.zip", bytes: zipSync({ "a.py": CODE }) },
  ];
  expect(readDropped(both)).toMatchObject({ files: [{ path: "a.py" }] });
});

it("reads a zip with backslashes as one with slashes", () => {
  const zip = zipSync({
    "lib\\": new Uint8Array(),
    "lib\\a.py": CODE,
    "lib\\.git\\big": new Uint8Array(MAX_FILE_BYTES + 1),
  });
  expect(drop("lib.zip", zip)).toMatchObject({ files: [{ path: "lib/a.py" }], leftOut: [] });
});

it.each(["a.pathwise.json", "a.pathwise (1).json", "homework.json", "a.pathwise.json.txt"])(
  "knows %s for a workspace file",
  (name) => {
    expect(drop(name, strToU8(writeWorkspaceFile(WORKSPACE)))).toEqual({
      kind: "workspace",
      workspace: WORKSPACE,
    });
  },
);

it("knows Python by a name in capitals", () => {
  expect(drop("A.PY", CODE)).toMatchObject({ files: [{ path: "A.py" }] });
});

it("takes other JSON as data", () => {
  expect(drop("rates.json", strToU8('{"version": 3}'))).toMatchObject({ files: [{ path: "rates.json" }] });
});

it("leaves out and names the largest binary files, where not all would fit", () => {
  const photos = Array.from({ length: 10 }, (_, at) => ({
    path: `${at}.png`,
    bytes: new Uint8Array(2e6 - at * 9),
  }));
  expect(readDropped([...photos, { path: "a.py", bytes: CODE }])).toMatchObject({ leftOut: ["0.png"] });
});

const manyFiles = Object.fromEntries(
  Array.from({ length: MAX_FILES + 1 }, (_, index) => [`${index}.py`, CODE]),
);

it.each([
  ["a.pathwise.json", strToU8(writeWorkspaceFile(WORKSPACE).slice(0, 40)), /cut short/],
  ["cut.zip", zipSync({ "a.py": CODE }).slice(0, 40), /damaged/],
  ["many.zip", zipSync(manyFiles), /more than Pathwise takes/],
  ["fast.whl", zipSync({ "fast/core.pyd": CODE }), /compiled package/],
  ["big.py", new Uint8Array(MAX_FILE_BYTES + 1), /larger than 2 MB/],
  ["work.ipynb", strToU8("{}"), /is a notebook/],
  ["a.pathwise.json", strToU8('{\n"version": 1\n"files": []}'), /not valid JSON at line 3/],
  ["a.pathwise.json", strToU8("{\n “version”: 1}"), /quotes are curly/],
  [
    "a.pathwise.json",
    strToU8(JSON.stringify({ ...WORKSPACE, criterion: "novel" })),
    /criterion.*newer Pathwise/,
  ],
  ["photo.png", new Uint8Array(MAX_FILE_BYTES + 1), /photo.png is larger than 2 MB/],
  ["fast.so", CODE, /no Python file/],
])("refuses %s with the reason", (name, bytes, message) => {
  expect(() => drop(name, bytes)).toThrow(message);
});

it("refuses a goal whose id every object has as a property", () => {
  const json = readFileSync("fixtures/version-1/student.pathwise.json", "utf8");
  const bytes = strToU8(json.replace('"id": "infeasible"', '"id": "constructor"'));
  expect(() => drop("a.pathwise.json", bytes)).toThrow("reserved id");
});
