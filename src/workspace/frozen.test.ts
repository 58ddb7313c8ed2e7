import { readdirSync } from "node:fs";
import { expect, it } from "vitest";
import { analysisOf, fixture, parse } from "../../test/core";
import { fieldsUnused } from "../../test/fields";
import { databaseOf, storageOf } from "../../test/storage";
import { judge } from "../paths/run/verdicts";
import { createDrafts } from "./drafts/drafts";
import { readDropped } from "./intake";
import { fromFragment } from "./links/link";
import { asReceived, filesDigest, type Workspace, workspaceSchema } from "./schema";

// These fixtures are never made anew: they stand for links, files and drafts that people already hold.

// A field that was added since the last release has its file in `fixtures/unreleased`.
const FILES = readdirSync("fixtures", { recursive: true, encoding: "utf8" }).filter((path) =>
  /^(version-\d+|unreleased)\W.*\.pathwise\.json$/.test(path),
);
const stored = (path: string): Workspace => JSON.parse(fixture(path));
const frozen = (name: string): string => fixture(`version-1/${name}`);
const asWritten = (name: string): Workspace => stored(`version-1/${name}`);

it.each(FILES)("opens %s with nothing dropped or changed", async (path) => {
  const intake = await readDropped([{ path, bytes: Buffer.from(fixture(path)) }]);
  expect(intake).toEqual({ kind: "workspace", workspace: asReceived(stored(path)) });
});

it("has every field of the schema in some frozen file", () => {
  expect(fieldsUnused(workspaceSchema, FILES.map(stored))).toEqual([]);
  expect(fieldsUnused(workspaceSchema, [asWritten("fees.pathwise.json")])).toContain(".nets.open");
});

it.each([
  ["link.txt", "fees.pathwise.json"],
  ["nets.link.txt", "nets.pathwise.json"],
])("opens %s as %s", (link, file) => {
  expect(fromFragment(frozen(link))).toEqual(asReceived(asWritten(file)));
});

it("opens an autosave, packed or not", async () => {
  const storage = storageOf();
  for (const [key, value] of Object.entries<string>(JSON.parse(frozen("autosave.json"))))
    storage.setItem(key, value);
  const drafts = createDrafts(databaseOf(), { local: storage });
  await drafts.load();
  const plain = asWritten("results.pathwise.json");
  const padded = { ...plain, files: [...plain.files, { path: "padding.txt", text: " ".repeat(200_000) }] };
  expect(drafts.list().map(({ id }) => drafts.open(id))).toEqual([padded, plain]);
});

it("has results that still fit its files and its graph", () => {
  const { files, results, selection } = fromFragment(frozen("link.txt"));
  if (!results) throw new Error("The link has lost its results.");
  expect(selection).toEqual({ kind: "path", id: 2 });
  expect(results).toMatchObject({ fromSender: true, revision: filesDigest(files) });
  const { tests, figures } = judge(
    analysisOf(files[0]?.text ?? ""),
    results.run,
    parse(files[1]?.text ?? ""),
  );
  expect(tests.map(({ followed }) => followed)).toEqual([[1], [2]]);
  expect(figures.branches).toEqual({ covered: 3, total: 4 });
});

it("has proofs that still fit its graph", () => {
  const { files, results } = asWritten("results.pathwise.json");
  const [source = "", tests = ""] = files.map(({ text }) => text);
  const verdicts = results && judge(analysisOf(source), results.run, parse(tests), results.proofs);
  expect([...(verdicts?.proofs.keys() ?? [])]).toEqual([1]);
});

it("passes over a signal that is named like a method of every object", () => {
  const { files, results } = JSON.parse(
    frozen("fees.pathwise.json").replace('"signals": [', '"signals": ["constructor",'),
  );
  expect(results.run.tests[0].traces[0].signals[0]).toBe("constructor");
  expect(judge(analysisOf(files[0].text), results.run, parse(files[1].text)).tests[0]?.followed).toEqual([1]);
});
