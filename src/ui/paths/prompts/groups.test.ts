import { beforeEach, expect, it } from "vitest";
import { app, firstVisit, setUpPage } from "../../../../test/page";
import { linkPartsOf, partIds } from "../../../workspace/links/contents";
import { defaultParts, withParts } from "../../../workspace/links/parts";
import { MAX_KEPT_CHARACTERS } from "../../../workspace/results";
import { newWorkspace, readWorkspace, writeWorkspaceFile } from "../../../workspace/schema";
import { wholeWorkspace } from "../../app/sharing/share";
import { addEmptyFile, removeSource, renameSource } from "../../workspace/files";
import { runJob } from "../../workspace/jobs";
import { settingsAtom } from "../../workspace/settings";
import { chooseFunction, currentWorkspace, writeFile } from "../../workspace/workspace";
import { focusAtom } from "../state/focus";
import { groupsAtom } from "./groups";
import { transcriptRecorder } from "./transcripts";

setUpPage();

const SOURCE = "def f(x):\n    if x:\n        return 1\n    return 2\n";
const tokens = { input: 1, output: 1 };

/** One job, which is told of these states of its exchanges. */
function receive(...states: object[]): Promise<void> {
  return runJob(app, { owner: "paths", status: "" }, async (signal) => {
    const [{ analysis }, { strategy }] = [app.get(focusAtom), app.get(settingsAtom)];
    const record = transcriptRecorder(app, { workspace: currentWorkspace(app), signal }, analysis, strategy);
    for (const { path, ...state } of states)
      record({
        title: `Path ${path}`,
        path,
        prompt: "?",
        marks: [],
        reply: "",
        changes: [],
        tests: [],
        ...state,
      });
  });
}

const replies = (kind: "current" | "stale") =>
  app.get(groupsAtom).flatMap((group) => group[kind].flatMap(({ reply }) => reply || []));

beforeEach(async () => {
  firstVisit(newWorkspace([{ path: "a.py", text: SOURCE }], "a.py"));
  await receive({ path: 1, reply: "one", tokens }, { path: 2, reply: "two", tokens });
});

it.each([
  ["an edit", `${SOURCE}# more\n`],
  ["a syntax error", SOURCE.replace("return 1", "return (")],
  ["a new name for the function", SOURCE.replace("def f", "def g")],
  ["the loss of a path", "def f(x):\n    return 2\n"],
])("marks replies as stale after %s, until it is undone", (_, edited) => {
  expect(replies("current")).toEqual(["one", "two"]);
  writeFile(app, "a.py", edited);
  expect([replies("stale"), replies("current")]).toEqual([["one", "two"], []]);
  writeFile(app, "a.py", SOURCE);
  expect([replies("stale"), replies("current")]).toEqual([[], ["one", "two"]]);
});

it("gives a renamed function's replies to no other, and prefers those under its new name", async () => {
  writeFile(app, "a.py", SOURCE.replace("def f", "def g") + SOURCE.replace("def f", "def other"));
  await receive({ path: 1, reply: "new", tokens });
  expect([replies("stale"), replies("current")]).toEqual([["two"], ["new"]]);
  chooseFunction(app, "other");
  expect([replies("stale"), replies("current")]).toEqual([[], []]);
});

it("gives a new file none of the replies about a removed one of its name", () => {
  renameSource(app, "untitled");
  writeFile(app, "b.py", SOURCE);
  removeSource(app);
  addEmptyFile(app);
  expect(currentWorkspace(app)).toMatchObject({ source: "untitled.py", transcripts: [] });
});

it("replaces a reply only with a whole one", async () => {
  await receive({ path: 1, reply: "new", tokens }, { path: 2 }, { path: 2, reply: "cut sh" });
  expect(replies("current")).toEqual(["new", "two"]);
});

it("keeps replies over a reload", () => {
  firstVisit(readWorkspace(writeWorkspaceFile(currentWorkspace(app)), "file"));
  expect(replies("current")).toEqual(["one", "two"]);
});

it("drops the oldest when they grow too long", async () => {
  await receive({ path: 1, reply: "x".repeat(MAX_KEPT_CHARACTERS), tokens });
  expect(replies("current").map(({ length }) => length)).toEqual([MAX_KEPT_CHARACTERS]);
});

it("puts replies into a link only if they are chosen, and then lists them", () => {
  const whole = currentWorkspace(app);
  const { needed } = defaultParts(app.parse, whole);
  expect([wholeWorkspace(app).transcripts, withParts(app.parse, whole, needed).transcripts]).toEqual([
    undefined,
    undefined,
  ]);
  const shared = withParts(app.parse, whole, needed.add(partIds.transcripts));
  expect(linkPartsOf(shared).map(({ name }) => name)).toEqual(["a.py", "The LLM's prompts and replies"]);
});
