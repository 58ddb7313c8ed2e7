import { beforeEach, expect, it } from "vitest";
import { app, firstVisit, setUpPage } from "../../../../test/page";
import { linkPartsOf } from "../../../workspace/links/contents";
import { defaultParts, withParts } from "../../../workspace/links/parts";
import { MAX_KEPT_CHARACTERS, withResults } from "../../../workspace/results";
import {
  asReceived,
  newWorkspace,
  readWorkspace,
  type Workspace,
  writeWorkspaceFile,
} from "../../../workspace/schema";
import { wholeWorkspace } from "../../app/sharing/share";
import { messagesAtom } from "../../kit/messages";
import { addEmptyFile, openFile, removeSource, renameSource } from "../../workspace/files";
import { currentWorkspace, writeFile } from "../../workspace/workspace";
import { stepThrough, tryInput } from "../stepping/recording";
import { callProgressAtom, replayAtom } from "../stepping/state";
import { areResultsStaleAtom, focusAtom, resultsAtom } from "./focus";
import { generate } from "./generating";
import { run } from "./running";

setUpPage();

const A = "def f(x: int):\n    if x > 0:\n        if x < 0:\n            return 0\n    return 1\n";
const B = "def g(x):\n    return x\n";
const TEST_B = "from b import g\n\ndef test_g():\n    assert g(1) == 1\n";

const proofCount = () => app.get(focusAtom).verdicts?.proofs.size;
const reopened = () => readWorkspace(writeWorkspaceFile(currentWorkspace(app)), "file");

async function runB(tests = TEST_B): Promise<void> {
  openFile(app, "b.py");
  writeFile(app, "test_b.py", tests);
  await run(app);
}

let bothRun: Workspace | undefined;
beforeEach(async () => {
  if (!bothRun) {
    const files = [
      { path: "a.py", text: A },
      { path: "b.py", text: B },
    ];
    firstVisit(newWorkspace(files, "a.py"));
    await generate(app);
    await runB();
    bothRun = currentWorkspace(app);
  }
  firstVisit(bothRun);
}, 120_000);

it("keeps a file's results and proofs when another is run, and over a reload", () => {
  expect(currentWorkspace(app).results?.source).toBe("b.py");
  firstVisit(reopened());
  openFile(app, "a.py");
  expect([app.get(areResultsStaleAtom), proofCount()]).toEqual([false, 1]);
  writeFile(app, "b.py", `${B}# a.py could import this\n`);
  expect([app.get(areResultsStaleAtom), proofCount()]).toEqual([true, undefined]);
});

it("counts another file's tests if they are imported", async () => {
  await runB(`import test_a\n${TEST_B}`);
  writeFile(app, "test_a.py", "");
  expect(app.get(areResultsStaleAtom)).toBe(true);
});

it("takes every file's results in a received file as the sender's", () => {
  expect(asReceived(reopened()).otherResults).toMatchObject([{ source: "a.py", fromSender: true }]);
});

it("keeps other files' results out of a link, and lists them where they are", () => {
  const whole = currentWorkspace(app);
  expect(withParts(app.parse, whole, defaultParts(app.parse, whole).needed).otherResults).toBeUndefined();
  expect(linkPartsOf(whole).at(-1)?.name).toBe("The test results of a.py");
  openFile(app, "a.py");
  const shared = wholeWorkspace(app);
  expect([shared.results?.source, shared.otherResults]).toEqual(["a.py", undefined]);
});

it("keeps results and proofs through a rename", async () => {
  openFile(app, "a.py");
  renameSource(app, "c");
  expect([app.get(resultsAtom)?.source, app.get(areResultsStaleAtom)]).toEqual(["c.py", true]);
  await run(app);
  expect(proofCount()).toBe(1);
});

it("brings a removed file's results back with it, and downloads none meanwhile", () => {
  openFile(app, "a.py");
  removeSource(app);
  expect(reopened().otherResults).toEqual([]);
  app.get(messagesAtom).notices.at(-1)?.action?.run();
  openFile(app, "a.py");
  expect(proofCount()).toBe(1);
});

it("gives a new file none of the results of a removed one of its name", () => {
  renameSource(app, "untitled");
  removeSource(app);
  addEmptyFile(app);
  expect([currentWorkspace(app).source, app.get(resultsAtom)]).toEqual(["untitled.py", undefined]);
});

it("shows a test's steps only while the test is as it was", async () => {
  await stepThrough(app, "test_g");
  expect([app.get(replayAtom)?.call, app.get(callProgressAtom)]).toMatchObject([
    { outcome: "passed" },
    { line: 2 },
  ]);
  await runB(TEST_B.replace("== 1", "== 2"));
  expect([app.get(replayAtom), app.get(callProgressAtom)]).toEqual([undefined, undefined]);
  writeFile(app, "test_b.py", TEST_B);
  expect(app.get(replayAtom)?.call).toMatchObject({ outcome: "passed" });
});

it("keeps a typed call through an edit of the tests", async () => {
  await tryInput(app, { setUp: "", arguments: "3" });
  writeFile(app, "test_b.py", "");
  expect(app.get(replayAtom)?.call).toMatchObject({ ending: { text: "3" } });
});

it("leaves a removed file's latest results out of the workspace file", () => {
  expect(reopened().results?.source).toBe("b.py");
  removeSource(app);
  expect(reopened().results).toBeUndefined();
});

it("drops the oldest results once they would slow each save", () => {
  const { results } = currentWorkspace(app);
  const large = (source: string) => ({ ...results, source, revision: "x".repeat(0.6 * MAX_KEPT_CHARACTERS) });
  const workspace = { ...currentWorkspace(app), otherResults: [large("1.py"), large("2.py")] };
  const { otherResults } = withResults(workspace, large("3.py"));
  expect(otherResults.map(({ source }) => source)).toEqual(["2.py", "b.py"]);
});
