import { expose } from "comlink";
import { beforeAll, beforeEach, expect, test, vi } from "vitest";
import { app, firstVisit, setUpPage } from "../../../../test/page";
import { builtInRace } from "../../../examples/races";
import { pythonExecutor } from "../../../races/backends/tasks/python";
import { buildScenario } from "../../../races/scenarios/build";
import { runFromAdapter, scheduleOf } from "../../../races/search/adapter-run";
import { Findings } from "../../../races/search/findings";
import { newWorkspace } from "../../../workspace/schema";
import { messagesAtom } from "../../kit/messages";
import { openDocument, updateDocument } from "../../nets/state/documents";
import { keepSearch, searchAtom } from "./results";
import { findRaces, openRun, runOnTarget, searchSecondsAtom } from "./searching";
import { setupAtom, updateRaces } from "./setup";
import { recordingAtom } from "./shown";

setUpPage();

// Node has no web workers, so the worker's code answers on a channel in this thread.
beforeAll(async () => {
  vi.stubGlobal("addEventListener", () => {});
  const { search } = await import("./search-worker");
  vi.stubGlobal("Worker", function startInThread() {
    const { port1, port2 } = new MessageChannel();
    expose(search, port2);
    return Object.assign(port1, { terminate: () => port1.close() });
  });
  app.set(searchSecondsAtom, 0);
});

const { netText: text, binding, scripts } = builtInRace("channel");
const lock = builtInRace("asyncio-lock");

beforeEach(() => {
  const documents = [
    { text, races: binding },
    { text: lock.netText, races: lock.binding },
  ];
  firstVisit({ ...newWorkspace([{ path: "a.py", text: "" }], "a.py"), nets: { documents, open: 0 } });
});

async function search() {
  await findRaces(app);
  const found = app.get(searchAtom);
  expect(found?.isFinished).toBe(true);
  expect(found.report.scenarios.at(-1).scenario.events).not.toEqual([]);
  return found;
}

test("a report is hidden by an edit to the net or the adapter, and comes back with its undo", async () => {
  const found = await search();
  updateDocument(app, { text: text.replace("place new = 1", "place new = 2") });
  expect(app.get(searchAtom)).toBeUndefined();
  updateDocument(app, { text });
  expect(app.get(searchAtom)).toBe(found);
  updateRaces(app, { adapter: `${binding.adapter}\n` });
  expect(app.get(searchAtom)).toBeUndefined();
  updateRaces(app, { adapter: binding.adapter });
  expect(app.get(searchAtom)).toBe(found);
});

test("each net keeps its own report", async () => {
  const ofChannel = await search();
  openDocument(app, 1);
  expect(app.get(searchAtom)).toBeUndefined();
  const ofLock = await search();
  openDocument(app, 0);
  expect(app.get(searchAtom)).toBe(ofChannel);
  openDocument(app, 1);
  expect(app.get(searchAtom)).toBe(ofLock);
});

test("a search that cannot start does not cost the report before", async () => {
  const found = await search();
  updateRaces(app, { adapter: "class Adapter: pass" });
  await findRaces(app);
  expect(app.get(messagesAtom).error).toMatch(/^The adapter must import/);
  updateRaces(app, { adapter: binding.adapter });
  expect(app.get(searchAtom)).toBe(found);
});

test.each([
  ["another net was opened", () => openDocument(app, 1)],
  ["the net, the adapter or the subject has changed", () => updateRaces(app, { adapter: "" })],
])("work on the subject stops when %s", async (why, change) => {
  await runOnTarget(app, async ({ signal }) => {
    change();
    signal.throwIfAborted();
  });
  expect(app.get(messagesAtom).notices).toMatchObject([{ text: `Stopped, since ${why}.` }]);
});

test("a run in Python is not stamped with the revision of an output that was pasted for Rust", async () => {
  const setup = app.get(setupAtom);
  const { model, revision } = setup;
  const { report } = new Findings(model);
  keepSearch(app, { ...setup, inputs: "rust" }, { recorded: "pasted", report, isFinished: true });
  const scenario = buildScenario(model, scripts[0]);
  const executor = pythonExecutor(app.sandbox, model, binding);
  const opening = openRun(app, await runFromAdapter(model, executor, scenario, scheduleOf(scenario, [])));
  const stamp = app.get(recordingAtom)?.revision;
  await opening;
  expect(stamp).toBe(revision);
});
