import { strToU8, zipSync } from "fflate";
import { expect, it } from "vitest";
import { type Intake, MAX_FILE_BYTES, MAX_FILES, readDropped } from "./intake";
import { newWorkspace, writeWorkspaceFile } from "./schema";

const CODE = strToU8("x = 1\n");
const WORKSPACE = newWorkspace([{ path: "a.py", text: "" }], "a.py");
const drop = (path: string, bytes: Uint8Array): Intake => readDropped([{ path, bytes }]);

it("takes a zip's text, names what it leaves out, and skips clutter", () => {
  const zip = zipSync({
    "lib/a.py": CODE,
    "lib/logo.png": new Uint8Array([0x89, 0x50, 0, 0]),
    "lib/huge.txt": new Uint8Array(MAX_FILE_BYTES + 1),
    "../escape.py": CODE,
    "lib/.env": CODE,
    "lib/__pycache__/a.pyc": CODE,
    "__MACOSX/lib/._a.py": CODE,
    "lib-1.0.dist-info/RECORD": CODE,
  });
  expect(drop("lib.zip", zip)).toEqual({
    kind: "files",
    files: [{ path: "lib/a.py", text: "x = 1\n" }],
    leftOut: ["lib/huge.txt", "lib/logo.png"],
  });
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

it("takes other JSON as data", () => {
  expect(drop("rates.json", strToU8('{"version": 3}'))).toMatchObject({ files: [{ path: "rates.json" }] });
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
  ["photo.png", new Uint8Array([0x89, 0x50, 0, 0]), /no Python file/],
])("refuses %s with the reason", (name, bytes, message) => {
  expect(() => drop(name, bytes)).toThrow(message);
});
