import fc from "fast-check";
import { expect, it } from "vitest";
import { sandbox } from "../../test/core";
import { runTests } from "../paths/run/run";
import { bytesOf } from "../project/file-bytes";
import { describeProject } from "../project/project";
import { readDropped } from "./intake";
import { fromFragment, toFragment } from "./links/link";
import { filesDigest, newWorkspace, type Workspace } from "./schema";

const latin1 = (text: string): Uint8Array => Uint8Array.from(Buffer.from(text, "latin1"));

async function droppedAndLinked(files: Record<string, Uint8Array>): Promise<Workspace> {
  const intake = await readDropped(Object.entries(files).map(([path, bytes]) => ({ path, bytes })));
  if (intake.kind !== "files") throw new Error("They were taken for a workspace.");
  return fromFragment(toFragment(newWorkspace(intake.files, intake.files[0]?.path ?? "")));
}

it("keeps any data file's bytes through a drop and a link", async () => {
  const pieces = fc.constantFrom(
    "\xef\xbb\xbf",
    "\r\n",
    "\r",
    "\0",
    "\xc3\xa9",
    "\xe9",
    "\xff\xfe",
    "# coding: cp1252\n",
  );
  const contents = fc.oneof(
    fc.uint8Array(),
    fc.array(pieces).map((each) => latin1(each.join(""))),
  );
  await fc.assert(
    fc.asyncProperty(contents, async (bytes) => {
      expect((await droppedAndLinked({ "data.csv": bytes })).files.map(bytesOf)).toEqual([bytes]);
    }),
    { seed: 1, numRuns: 300 },
  );
});

it("makes results stale when a binary file changes", async () => {
  const digestOf = async (text: string) =>
    filesDigest((await droppedAndLinked({ "a.bin": latin1(text) })).files);
  const [one, other] = [await digestOf("\0a"), await digestOf("\0b")];
  expect(one).not.toBe(other);
});

it("gives Python each data file as it was, and each module as Python reads it", async () => {
  const data = { "crlf.csv": "\xef\xbb\xbfa,b\r\n1,2\r\n", "old.txt": "caf\xe9", "blob.bin": "\0\xff\r\n" };
  const checks = Object.entries(data).map(
    ([path, text]) =>
      `    assert open("${path}", "rb").read().hex() == "${Buffer.from(text, "latin1").toString("hex")}"\n`,
  );
  const texts = {
    "prices.py": '# coding: cp1252\nfrom dos import E\nfrom korean import GA\nSIGNS = "\x80" + E + GA\n',
    "dos.py": '# coding: cp437\nE = "\x82"\n',
    "korean.py": '# coding: johab\nGA = "\x88\x61"\n',
    "test_prices.py": `from prices import SIGNS\n\ndef test_all():\n    assert SIGNS == "\\u20ac\\xe9\\uac00"\n${checks.join("")}`,
    ...data,
  };
  const { files } = await droppedAndLinked(
    Object.fromEntries(Object.entries(texts).map(([path, text]) => [path, latin1(text)])),
  );
  const { tests } = await runTests(sandbox, describeProject(files, "prices.py"), "test_prices.py");
  expect(tests.map(({ outcome, message }) => message ?? outcome)).toEqual(["passed"]);
});
