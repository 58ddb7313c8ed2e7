import { expect, test } from "vitest";
import { fixture, sandbox } from "../../../test/core";
import { inFolder, nativePython, runNative } from "../../../test/native";
import { randomSchedule } from "../../../test/random-schedule";
import { modelOf } from "../../../test/scenarios";
import { seededRandom } from "../../base/random";
import { BUILT_IN_RACES, builtInRace } from "../../examples/races";
import { exportTest, scheduleLines } from "../backends/tasks/export";
import { pythonRig } from "../backends/tasks/llm/dialect";
import { pythonExecutor } from "../backends/tasks/python";
import { allowedOutcomes } from "../oracle/allowed";
import { judgeRun, judgeTrace } from "../oracle/judge";
import { isLine, storyOf } from "../oracle/story";
import { printTrace, withoutStory } from "../oracle/trace";
import { buildScenario } from "../scenarios/build";
import { rankedScenarios } from "../scenarios/derive";
import { evenly } from "../scenarios/shape";
import { searchRaces } from "./search";
import type { SearchOptions, SubjectBinding } from "./types";

function open(name: string, text?: string) {
  const race = builtInRace(name) ?? BUILT_IN_RACES[0];
  const standIn = text && { files: [{ path: "tested.py", text }], subject: "tested.py" };
  return { model: modelOf(race.netText), binding: { ...race.binding, ...standIn }, race };
}

function search(
  { model, binding }: { model: ReturnType<typeof modelOf>; binding: SubjectBinding },
  options: Partial<SearchOptions> = {},
) {
  // Runs bound the search, and not time, so that a slow machine finds the same.
  return searchRaces(model, pythonExecutor(sandbox, model, binding), {
    seconds: 1000,
    secondsAfterFailure: 0,
    maxRuns: 1500,
    ...options,
  });
}

const REWRITES = fixture("races/rewrites.py");
const account = {
  model: modelOf(fixture("races/account.net")),
  binding: {
    adapter: fixture("races/account_adapter.py"),
    files: [{ path: "account.py", text: fixture("races/account.py") }],
  },
};

test("the net alone finds the duplicate index of Python's own Barrier, and the exported test shows it", async () => {
  const barrier = open("asyncio-barrier");
  const { failures } = await search(barrier);
  const [failure] = failures;
  expect(failure.verdict).toMatchObject({ layer: "outcome", operation: "wait" });
  expect(failure.scenario.title).toMatch(/^set_up\(3, \w+\)(, wait|, cancel A){5}$/);
  expect(
    failure.trace.flatMap(({ kind, text }) => (kind === "end" && /^\d/.test(text) ? text : [])).sort(),
  ).toEqual(["1", "1", "2"]);

  const watched = await pythonRig(sandbox, barrier.model, barrier.binding).traceLines([failure]);
  const source = watched.subject.text.split("\n");
  const linesOf = (lines: number[]) => lines.map((line) => source[line - 1].trim());
  expect(watched.subject.path).toBe("asyncio/locks.py");
  expect(watched.traces.map(withoutStory)).toEqual([failure.trace]);
  const story = storyOf(barrier.model, judgeRun(barrier.model, failure, watched.traces[0]));
  const ofSecondCall = story.moments.filter(isLine).filter(({ lane }) => lane === story.laneOf("2"));
  expect(linesOf(ofSecondCall.map(({ line }) => line))).toContain("index = self._count");
  expect(linesOf(watched.coverage.missed)).toContain("self._state = _BarrierState.BROKEN");
  expect(linesOf(watched.coverage.missed)).not.toContain("index = self._count");

  if (!nativePython) return;
  const files = {
    "test_stock.py": exportTest(barrier.model, barrier.binding, failure),
    "test_mended.py": exportTest(barrier.model, open("asyncio-barrier", REWRITES).binding, failure),
    "tested.py": REWRITES,
  };
  const { output } = await inFolder(files, (folder) => runNative(folder, ["pytest", "-v"]));
  expect(output).toMatch(/test_stock.py::\w+ FAILED/);
  expect(output).toMatch(/test_mended.py::\w+ PASSED/);
  expect(output).toContain("the net does not allow the run to end in");
});

const PYTHON_NETS = BUILT_IN_RACES.flatMap(({ name, language }) => (language ? [] : name));

test.each(PYTHON_NETS)("%s raises no false alarm", async (name) => {
  const subjects = [
    ...(name === "asyncio-barrier" ? [] : [undefined]),
    ...(name === "channel" ? [] : [REWRITES]),
  ];
  for (const text of subjects) {
    const { verdicts, runs, notes } = await search(open(name, text), { maxRuns: 240 });
    expect(verdicts).toEqual({ pass: runs, semanticFailure: 0, concretizationError: 0 });
    expect(runs).toBeGreaterThan(200);
    expect(notes).toEqual(
      name === "asyncio-queue" && text ? [expect.stringContaining("does not offer shutdown")] : [],
    );
  }
});

test("every variant of the channel is caught, by a test that passes on the right one", async () => {
  const { model, race } = open("channel");
  const files: Record<string, string> = { "channel.py": race.binding.files[0].text };
  for (const [at, { name, text }] of race.variants.entries()) {
    const [failure] = (await search({ ...open("channel", text), model })).failures;
    expect(failure?.schedule.length, name).toBeLessThanOrEqual(7);
    const faulty = { ...race.binding, files: [{ path: `faulty${at}.py`, text }], subject: `faulty${at}.py` };
    files[faulty.subject] = text;
    files[`test_faulty${at}.py`] = exportTest(model, faulty, failure);
    files[`test_right${at}.py`] = exportTest(model, race.binding, failure);
  }
  if (!nativePython) return;
  const { output } = await inFolder(files, (folder) => runNative(folder, ["pytest", "-v"]));
  expect(output.match(/test_faulty\d.py::\w+ FAILED/g)).toHaveLength(race.variants.length);
  expect(output.match(/test_right\d.py::\w+ PASSED/g)).toHaveLength(race.variants.length);
});

test("one scenario's search is exhaustive: random schedules show no trace that it has not", async () => {
  const { model, binding, race } = open("channel");
  const scenario = buildScenario(model, {
    family: "legal",
    steps: ["set_up", "send", "send_blocks", "receive", "grant", "send_cancelled", "try_send"].map(
      (transition) => ({ transition }),
    ),
  });
  const executor = pythonExecutor(sandbox, model, binding);
  const orderOf = (trace: Parameters<typeof printTrace>[0]) =>
    printTrace(trace.filter(({ kind }) => kind !== "idle" && kind !== "look")).replace(/@\d+/g, "");
  const seen = new Set<string>();
  const noting: typeof executor = async (trials) => {
    const traces = await executor(trials);
    for (const trace of traces) seen.add(orderOf(trace));
    return traces;
  };
  const report = await searchRaces(model, noting, { seconds: 1000, scenarios: [scenario] });
  expect(report.isExhaustive).toBe(true);
  const random = seededRandom(1);
  const traces = await executor(
    Array.from({ length: 100 }, () => ({ scenario, schedule: randomSchedule(scenario, random) })),
  );
  expect(new Set(traces.map(orderOf))).toEqual(seen);
  expect(seen.size).toBeGreaterThan(2);

  const paper = await search({ model, binding }, { scenarios: [buildScenario(model, race.scripts[0])] });
  expect(paper).toMatchObject({ isExhaustive: true, conflicts: { covered: 1, total: 1 }, failures: [] });
});

test("a written test takes the same steps as the search", async () => {
  const { model, binding } = open("asyncio-condition");
  const random = seededRandom(2);
  const scenarios = rankedScenarios(model, { count: 60 }).filter(({ events }) =>
    events.some(({ awaits }) => awaits.length > 0),
  );
  expect(scenarios.length).toBeGreaterThan(2);
  for (const scenario of scenarios.slice(0, 8)) {
    const schedule = randomSchedule(scenario, random);
    const text = ["async def scenario(run, adapter):", ...scheduleLines(scenario, schedule)].join("\n    ");
    const [trace] = await pythonExecutor(sandbox, model, binding)([{ scenario, schedule }]);
    expect(await pythonRig(sandbox, model, binding).run(scenario, text)).toEqual(trace);
  }
});

test("each kind of broken test is a concretization error", async () => {
  const { model, binding, race } = open("channel");
  const scenario = buildScenario(model, race.scripts[0]);
  const expectations = [...allowedOutcomes(model, scenario)].map(
    ([id, outcomes]) => `run.expect(${id}, *${JSON.stringify(outcomes)})`,
  );
  const lines = scheduleLines(scenario, evenly([1, 2, 3, 4, 5, 6, 7, 8], "idle"));
  const right = ["async def scenario(run, adapter):", ...expectations, ...lines].join("\n    ");
  const close = 'run.call(5, "close", adapter.close)';
  const faultOf = async (text: string) => {
    const verdict = judgeTrace(
      model,
      scenario,
      await pythonRig(sandbox, model, binding).run(scenario, text),
      {
        isLlmTest: true,
      },
    );
    return verdict.kind === "concretizationError" ? verdict.fault : verdict.kind;
  };
  const broken = [
    ["pass", right],
    ["missing", right.replace(close, "pass")],
    ["doubled", right.replace(close, `${close}; ${close}`)],
    ["invented", right.replace(close, `${close}; run.call(9, "close", adapter.close)`)],
    ["invented", right.replace(close, 'run.call(5, "receive", adapter.receive)')],
    ["relaxed", `${right.replace(close, "pass")}\n    ${close}`],
    ["weakened", right.replace('["Closed"]', '["Closed", "ok"]')],
    ["weakened", right.replace(expectations[6], "pass")],
    ["crashed", right.replace("adapter.close", "lambda: adapter.shut()")],
    ["crashed", right.replace(close, "while True: pass")],
    ["invented", right.replace(close, "await adapter.receive(); await adapter.receive()")],
    ["crashed", "def scenario(:"],
  ];
  for (const [fault, text] of broken) expect(await faultOf(text), text).toBe(fault);
});

test("a user's own class is tested from a net and an adapter", async () => {
  const [failure] = (await search(account)).failures;
  expect(failure.scenario.title).toMatch(/^deposit\(\d\)(, \w+\(\d\)){2,3}$/);
  const mended = account.binding.files.map((file) => ({
    ...file,
    text: file.text.replace(/ +await asyncio.*\n/, ""),
  }));
  const report = await search(
    { ...account, binding: { ...account.binding, files: mended } },
    { maxRuns: 200 },
  );
  expect(report.verdicts.pass).toBe(200);
});

test("a broken adapter is never the subject's fault", async () => {
  const edited = (from: string, to: string) =>
    search(
      { ...account, binding: { ...account.binding, adapter: account.binding.adapter.replace(from, to) } },
      { maxRuns: 60 },
    );
  for (const [from, to, message] of [
    [".deposit(amount)", ".deposits(amount)", "deposit raised AttributeError on line 9"],
    [".deposit(amount)", ".deposit()", "deposit raised TypeError"],
    ["account.balance", "account.funds", "balance raised AttributeError"],
    ["return self.account.deposit(amount)", "raise subject.Overdrawn", "deposit raised Overdrawn"],
    ["subject.Account", "subject.Acount", "set_up raised AttributeError"],
  ]) {
    const { failures, errors } = await edited(from, to);
    expect(failures).toEqual([]);
    expect(errors[0].verdict.message).toContain(message);
  }
  await expect(edited("def deposit", "def pay")).rejects.toThrow("needs a method deposit(self, amount)");
  await expect(edited("deposit(self, amount)", "deposit(self)")).rejects.toThrow(
    "must take the net's arguments",
  );
  await expect(edited("class Adapter:", "class Adapter")).rejects.toThrow(
    "The adapter cannot be loaded. Line 4",
  );
  await expect(edited(" as subject", "")).rejects.toThrow("import asyncio as subject");
});

test("a subject that never gives control back fails in liveness", async () => {
  const { failures } = await search(
    open("asyncio-event", REWRITES.replace("await asyncio.sleep(0.5)", "pass")),
    { skipsShrinking: true },
  );
  expect(failures[0].verdict).toMatchObject({
    layer: "liveness",
    message: expect.stringContaining("Event.wait loops"),
  });
});

/** A net, and a module whose class `Api` serves as its own adapter. */
function own(net: string, code: string) {
  const adapter = "import api as subject\nclass Adapter(subject.Api): pass";
  const files = [{ path: "api.py", text: `import asyncio\nclass Api:\n${code.replaceAll(/^/gm, "  ")}` }];
  return { model: modelOf(net.replaceAll("; ", "\n")), binding: { adapter, files } };
}

test.each([
  [
    "returns None, as the net says",
    "transition get; api call get returns None; transition peek; api observe peek returns None",
    "def get(self): pass\ndef peek(self): pass",
  ],
  [
    "returns a long text",
    'transition get; api call get returns s; with s = "x" * 300',
    'def get(self): return "x" * 300',
  ],
  [
    "returns one of many values",
    "transition draw; api call draw returns n; with n in range(300)",
    "def draw(self): return 299",
  ],
  [
    "raises a subclass that another call names",
    "transition a; api call a raises LookupError; transition b; api call b raises KeyError",
    "def a(self): raise KeyError\ndef b(self): raise KeyError",
  ],
  [
    "sleeps often in a call that never blocks",
    "transition work",
    "async def work(self):\n  for _ in range(40): await asyncio.sleep(0.01)",
  ],
  [
    "takes a tick to be made",
    "place p = 1; transition set_up; input p; transition get; api call get returns 1",
    "n = 0\nasync def set_up(self):\n  await asyncio.sleep(0)\n  self.n = 1\ndef get(self): return self.n",
  ],
])("a subject that %s raises no alarm", async (_, net, code) => {
  const { verdicts, runs, notes } = await search(own(net, code), { maxRuns: 12 });
  expect([verdicts, notes]).toEqual([{ pass: runs, semanticFailure: 0, concretizationError: 0 }, []]);
  expect(runs).toBeGreaterThan(3);
});

test("a call that never blocks, and polls for ever, fails in liveness", async () => {
  const polling = own("transition work", "async def work(self):\n  while True: await asyncio.sleep(0)");
  const { failures } = await search(polling, { maxRuns: 1, skipsShrinking: true });
  expect(failures[0].verdict).toMatchObject({ layer: "liveness", operation: "work" });
});
