import { readFileSync } from "node:fs";
import { strToU8, unzipSync, zipSync } from "fflate";
import { expect, it } from "vitest";
import { readZip, writeZip } from "../project/archive";
import { MAX_FILES } from "../project/intake";
import { MAX_FILE_BYTES } from "../project/text-file";
import { type Intake, readDropped } from "./intake";
import { newWorkspace, writeWorkspaceFile } from "./schema";

const CODE = strToU8("x = 1\n");
/** By Python's zipfile, with its ZIP64_LIMIT at 0. */
const ZIP64 =
  "UEsDBC0AAAAIAHKcml07ifaL//////////8HABQAem/Dqy5weQEAEAAGAAAAAAAAAAgAAAAAAAAAq1CwVTDkAgBQSwECLQMtAAAACABynJpdO4n2i///////////BwAUAAAAAAAAAAAAgAEAAAAAem/Dqy5weQEAEAAGAAAAAAAAAAgAAAAAAAAAUEsGBiwAAAAAAAAALQAtAAAAAAAAAAAAAQAAAAAAAAABAAAAAAAAAEkAAAAAAAAAQQAAAAAAAABQSwYHAAAAAIoAAAAAAAAAAQAAAFBLBQYAAAAAAQABAEkAAABBAAAAAAA=";
const WORKSPACE = newWorkspace([{ path: "a.py", text: "" }], "a.py");
const drop = (path: string, bytes: Uint8Array): Promise<Intake> => readDropped([{ path, bytes }]);

it("takes a zip's files, names what it leaves out, and skips clutter", async () => {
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
  expect(await drop("lib.zip", zip)).toEqual({
    kind: "files",
    files: [
      { path: "lib/a.py", text: "x = 1\n" },
      { path: "lib/logo.png", text: "", base64: "iVAAAA==" },
    ],
    leftOut: ["lib/huge.txt", "lib/fast.so"],
  });
});

it.each([0, 6] as const)("refuses a zip of level %i with any bit of its content changed", async (level) => {
  const zip = zipSync({ "a.py": CODE }, { level });
  const start = 30 + "a.py".length;
  // The last byte of a deflated stream has bits to spare.
  for (let at = start; at < Buffer.from(zip).indexOf("PK\x01\x02") - 1; at++)
    await expect(drop("a.zip", zip.with(at, zip[at] ^ 2))).rejects.toThrow(/a\.zip is damaged/);
});

it("reads zip64, and a name in UTF-8 that is not flagged as such", async () => {
  const zip = Buffer.from(ZIP64, "base64");
  expect(await drop("a.zip", zip)).toMatchObject({ files: [{ path: "zoë.py", text: "x = 1\n" }] });
});

it("takes a file once that comes both loose and in a zip", async () => {
  const both = [
    { path: "a.py", bytes: CODE },
    { path: "a.zip", bytes: zipSync({ "a.py": CODE }) },
  ];
  expect(await readDropped(both)).toMatchObject({ files: [{ path: "a.py" }] });
});

it("reads a zip with backslashes as one with slashes", async () => {
  const zip = zipSync({
    "lib\\": new Uint8Array(),
    "lib\\a.py": CODE,
    "lib\\.git\\big": new Uint8Array(MAX_FILE_BYTES + 1),
  });
  expect(await drop("lib.zip", zip)).toMatchObject({ files: [{ path: "lib/a.py" }], leftOut: [] });
});

it.each(["a.pathwise.json", "a.pathwise (1).json", "homework.json", "a.pathwise.json.txt"])(
  "knows %s for a workspace file",
  async (name) => {
    expect(await drop(name, strToU8(writeWorkspaceFile(WORKSPACE)))).toEqual({
      kind: "workspace",
      workspace: WORKSPACE,
    });
  },
);

it("knows Python by a name in capitals", async () => {
  expect(await drop("A.PY", CODE)).toMatchObject({ files: [{ path: "A.py" }] });
});

it("takes other JSON as data", async () => {
  expect(await drop("rates.json", strToU8('{"version": 3}'))).toMatchObject({
    files: [{ path: "rates.json" }],
  });
});

it("leaves out and names the largest binary files, where not all would fit", async () => {
  const photos = Array.from({ length: 10 }, (_, at) => ({
    path: `${at}.png`,
    bytes: new Uint8Array(2e6 - at * 9),
  }));
  expect(await readDropped([...photos, { path: "a.py", bytes: CODE }])).toMatchObject({ leftOut: ["0.png"] });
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
  ["work.ipynb", strToU8("{}"), /is not a notebook of format 4/],
  ["a.pathwise.json", strToU8('{\n"version": 1\n"files": []}'), /not valid JSON at line 3/],
  ["a.pathwise.json", strToU8("{\n “version”: 1}"), /quotes are curly/],
  [
    "a.pathwise.json",
    strToU8(JSON.stringify({ ...WORKSPACE, criterion: "novel" })),
    /criterion.*newer Pathwise/,
  ],
  ["photo.png", new Uint8Array(MAX_FILE_BYTES + 1), /photo.png is larger than 2 MB/],
  ["fast.so", CODE, /no Python file/],
])("refuses %s with the reason", async (name, bytes, message) => {
  await expect(drop(name, bytes)).rejects.toThrow(message);
});

it("refuses a goal whose id every object has as a property", async () => {
  const json = readFileSync("fixtures/version-1/student.pathwise.json", "utf8");
  const bytes = strToU8(json.replace('"id": "infeasible"', '"id": "constructor"'));
  await expect(drop("a.pathwise.json", bytes)).rejects.toThrow("reserved id");
});

it("reads a name in the zip format's own old encoding", async () => {
  const zip = Buffer.from(
    Buffer.from(zipSync({ "zoX.py": CODE }))
      .toString("latin1")
      .replaceAll("zoX", "zo\x89"),
    "latin1",
  );
  expect(await drop("a.zip", zip)).toMatchObject({ files: [{ path: "zoë.py" }] });
});

it("inflates no more of an entry than its stated size", async () => {
  const zip = Buffer.from(zipSync({ "a.py": new Uint8Array(2 ** 24) }));
  for (const at of [22, zip.indexOf("PK\x01\x02") + 24]) zip.writeUInt32LE(2 ** 16, at);
  await expect(drop("a.zip", zip)).rejects.toThrow(/damaged/);
});

it("writes a zip that another library reads", async () => {
  const zip = await writeZip([{ path: "zoë/a.py", text: "x = 1\n" }]);
  expect(unzipSync(zip)).toEqual({ "zoë/a.py": CODE });
  expect(await (await readZip(zip))?.[0]?.read()).toEqual(CODE);
});
