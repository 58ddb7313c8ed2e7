/** @module-tag slow */

import fc from "fast-check";
import { strToU8, zipSync } from "fflate";
import { expect, test, vi } from "vitest";
import { fixture, parse } from "../../../test/core";
import {
  FUZZ_TIMEOUT,
  fuzz,
  fuzzAsync,
  mutatedBytes,
  mutatedJson,
  mutatedText,
  samplesIn,
} from "../../../test/fuzz";
import { digest } from "../../base/digest";
import { Unreadable } from "../../base/errors";
import { tryAnalysis } from "../../paths/analysis";
import { CRITERIA, type Criterion } from "../../paths/criteria/names";
import { suitesAsCsv, tableAsCsv } from "../../paths/experiment/csv";
import { judge } from "../../paths/run/verdicts";
import { describeProject, testsPathFor } from "../../project/project";
import { readDropped } from "../intake";
import { fromFragment, pack, toFragment } from "../links/link";
import { workspaceFileName, workspaceTitle } from "../naming";
import { asReceived, readWorkspace, type Workspace } from "../schema";
import { hasExercise, openTask, settle } from "./exercise";
import { readHandIns } from "./hand-ins";

vi.setConfig({ testTimeout: FUZZ_TIMEOUT });

const FILES = samplesIn("fixtures/version-1", ".pathwise.json");
const LINKS = ["link.txt", "nets.link.txt", "hand-in.txt"].map((name) => fixture(`version-1/${name}`));
const files = fc.oneof(mutatedText(FILES), mutatedJson(FILES));

/** What the page derives from a workspace before anything is run. */
function derive(workspace: Workspace, criterion: Criterion): void {
  const { files, source, results, experiment } = workspace;
  const textOf = (path: string): string => files.find((file) => file.path === path)?.text ?? "";
  expect(workspaceFileName(workspace)).toMatch(/^[^/\\\p{Cc}]*\.pathwise\.json$/u);
  workspaceTitle(workspace);
  if (experiment) [tableAsCsv, suitesAsCsv].map((write) => write(experiment));
  if (hasExercise(workspace)) openTask(settle(workspace), 0);
  const module = parse(textOf(source));
  const analysis = module.functions[0] && tryAnalysis(module, module.functions[0], { criterion });
  if (results && typeof analysis === "object")
    judge(analysis, results.run, parse(textOf(testsPathFor(describeProject(files, source)))), results.proofs);
}

test("a workspace file is refused or can be shown, however little sense it makes", () => {
  fuzz(fc.tuple(files, fc.constantFrom(...CRITERIA)), 600, [Unreadable], ([json, criterion]) =>
    derive(readWorkspace(json, "file"), criterion),
  );
});

test("a link is refused, or gives a workspace that survives another link", () => {
  const linkTo = (data: string): string => `#v1.${data.length.toString(36)}.${digest(data)}.${data}`;
  // With its checksum made to match, damage reaches the inflater and the schema.
  const links = fc.oneof(
    mutatedText(LINKS),
    files.map(pack).map(linkTo),
    mutatedText(FILES.map(pack)).map(linkTo),
  );
  fuzz(links, 150, [Unreadable], (link) => {
    const workspace = fromFragment(link);
    expect(fromFragment(toFragment(workspace))).toEqual(asReceived(workspace));
  });
});

const ENTRIES = { "a/hand-in.txt": strToU8(LINKS[2] ?? ""), "b/test_a.py": strToU8("x = 1\n") };
const zips = mutatedBytes(
  [ENTRIES, { "inner.zip": zipSync(ENTRIES, { mtime: 1e12 }) }].map((entries) =>
    zipSync(entries, { mtime: 1e12 }),
  ),
).map((bytes) => ({ path: "a.zip", bytes }));
const dropped = fc.oneof(
  zips,
  fc.record({
    path: fc.constantFrom("a.py", "a.txt", "a.pathwise.json", "a.zip"),
    bytes: fc.oneof(
      fc.oneof(files, mutatedText(LINKS)).map((text) => strToU8(text)),
      fc.uint8Array(),
    ),
  }),
);

test("whatever a student sends gets a row", async () => {
  await fuzzAsync(dropped, 250, [], async (file) => expect(await readHandIns([file])).not.toEqual([]));
});

test("whatever is dropped on the page is taken or refused", async () => {
  await fuzzAsync(dropped, 250, [Unreadable], (file) => readDropped([file]));
});
