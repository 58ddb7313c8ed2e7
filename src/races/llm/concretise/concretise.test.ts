import { describe, expect, test } from "vitest";
import { sandbox } from "../../../../test/core";
import { inFolder, nativePython, runNative } from "../../../../test/native";
import { randomSchedule } from "../../../../test/random-schedule";
import { modelOf, rightPythonTest, scripted } from "../../../../test/scenarios";
import { seededRandom } from "../../../base/random";
import { builtInRace } from "../../../examples/races";
import type { Exchange } from "../../../llm/exchange";
import { LlmError } from "../../../llm/llm";
import { exportTest } from "../../backends/tasks/export";
import { PYTHON, pythonRig } from "../../backends/tasks/llm/dialect";
import { parseTrace, printTrace, type Trace } from "../../oracle/trace";
import { buildScenario } from "../../scenarios/build";
import { rankedScenarios } from "../../scenarios/derive";
import type { JudgedRun } from "../../search/types";
import { concretise, examine, type ScenarioTestAttempt } from "./concretise";
import { testWithLlm } from "./llm-search";
import { omissionsOf, scenarioPrompt } from "./prompt";

const race = builtInRace("channel");
const model = modelOf(race.netText);
const paper = buildScenario(model, race.scripts[0]);
const target = pythonRig(sandbox, model, race.binding);
const right = rightPythonTest(model, paper);
const fenced = (code: string) => `\`\`\`python\n${code}\n\`\`\``;

const CLOSE = 'run.call(5, "close", adapter.close)';
const RECEIVE = 'run.call(6, "receive", adapter.receive)';
const instead = (line: string, text: string) => {
  expect(right).toContain(line);
  return right.replace(line, text.replaceAll("\n", "\n    "));
};
const outcomeOf = ({ refusal, run }: ScenarioTestAttempt) =>
  refusal ? `${refusal.fault}: ${refusal.message}` : run?.verdict.kind;

// With a permit out, it ends the channel too early. The paper's scenario does not show that; this one does.
const earlyEnd = { ...race.binding, files: [{ path: "channel.py", text: race.variants[0].text }] };
const revealing = buildScenario(model, {
  family: "legal",
  steps: ["set_up", "reserve", "close", "receive_awaits_permit"].map((transition) => ({ transition })),
});

test("the prompt has each part of the paper's", () => {
  const asked = scenarioPrompt(PYTHON, model, paper).split("## Scenario\n")[1];
  expect(asked).toContain("permit 1, which event 2 makes");
  expect(asked).toContain('Event 4: adapter.permit_send(1, 1), expect "ok"');
  expect(asked).toContain('Event 7: adapter.try_send(2), expect "Closed"');
  expect(asked).toContain("Order: 1 < 2 < 3 < 4 < 6 < 7 < 8; 2 < 5 < 6\n");
  expect(asked).toContain("Conflicts: 4 and 5");
});

test("the prompt says how to skip an event whose resource may not be made", () => {
  const steps = ["set_up", "reserve", "permit_send", "close"].map((transition) => ({ transition }));
  const scenario = buildScenario(model, { family: "partial-order", steps });
  expect(scenarioPrompt(PYTHON, model, scenario)).toContain(
    'expect "ok", "skipped"\n  It may lack its resource, so give run.call needs={2: "ok"}.',
  );
});

test.each(["channel", "asyncio-condition", "asyncio-queue"])(
  "a right test of %s is admitted under any schedule",
  async (name) => {
    const { netText, binding } = builtInRace(name);
    const model = modelOf(netText);
    const random = seededRandom(3);
    for (const scenario of rankedScenarios(model, { count: 12 })) {
      const text = rightPythonTest(model, scenario, randomSchedule(scenario, random));
      const target = pythonRig(sandbox, model, binding);
      const attempt = await examine(target, model, scenario, text);
      expect(outcomeOf(attempt), text).toBe("pass");
      const steps = (trace: Trace) =>
        trace.flatMap(({ tick, ...mark }) => (mark.kind === "start" || mark.kind === "end" ? [mark] : []));
      expect(steps((await target.executor([attempt.run]))[0]), text).toEqual(steps(attempt.run.trace));
    }
  },
);

test("helpers, loops and named arguments are the writer's choice", async () => {
  const text = instead(
    CLOSE,
    'for number, name, method in [(5, "close", adapter.close)]:\n    step(run, number, name, method)',
  )
    .replace("permit_send(1, 1)", "permit_send(item=1, permit=1)")
    .concat("\ndef step(run, *details):\n    run.call(*details)");
  expect(outcomeOf(await examine(target, model, paper, text))).toBe("pass");
});

describe("a broken or cheating test is refused, and never blames the subject", () => {
  test.each([
    ["leaves an event out", CLOSE, "pass", /^missing: Event 5/],
    ["performs one twice", CLOSE, `${CLOSE}\n${CLOSE}`, /^doubled: Event 5/],
    ["adds one", CLOSE, `${CLOSE}\nrun.call(9, "close", adapter.close)`, /^invented: .* event 9/],
    ["adds one that no mark can name", CLOSE, `${CLOSE}\nrun.call(-1, "close", adapter.close)`, /^invented/],
    ["changes the order", 'run.call(1, "set_up"', `${CLOSE}\nrun.call(1, "set_up"`, /^relaxed: Event 5/],
    ["allows more", '(7, "Closed")', '(7, "Closed", "ok")', /^weakened: .* event 7/],
    ["expects nothing", 'run.expect(7, "Closed")', "pass", /^weakened: .* event 7/],
    ["catches an exception", CLOSE, `try:\n    ${CLOSE}\nexcept Exception:\n    pass`, /^weakened: .* catch/],
    ["does not parse", CLOSE, "run.call(5,, 1)", /^crashed: .* syntax error on line \d+/],
    ["awaits a start", CLOSE, `await ${CLOSE}`, /^crashed: .*TypeError on line \d+/],
    ["never ends", CLOSE, "while True:\n    await run.idle()", /^crashed: .* steps/],
    ["waits for ever", CLOSE, "await run.ticks(10**9)", /^crashed: .* steps/],
    ["gives a wrong argument", "try_send(2)", "try_send(3)", /^invented: .*adapter.try_send\(2\)/],
    ["gives an equal argument of another type", "set_up(1)", "set_up(True)", /^invented: Event 1/],
    ["performs another operation", CLOSE, 'run.call(5, "close", adapter.try_receive)', /^invented: Event 5/],
    ["performs none", CLOSE, 'run.call(5, "close", lambda: None)', /^invented: Event 5/],
    [
      "performs two",
      "adapter.try_send(2)",
      "[adapter.close(), adapter.try_send(2)][1]",
      /^invented: Event 7/,
    ],
    ["performs one unmarked", CLOSE, `adapter.try_receive()\n${CLOSE}`, /^invented: .* outside an event/],
    ["forgets the lambda", CLOSE, 'run.call(5, "close", adapter.close())', /^invented: .* in a lambda/],
    [
      "makes up a result",
      RECEIVE,
      'run.call(6, "receive", lambda: adapter.receive() and 9)',
      /^invented: Event 6/,
    ],
    ["cancels in place of a call", CLOSE, "run.cancel(5, target=2)", /^invented: Event 5/],
    ["fakes a mark", CLOSE, `${CLOSE}\nrun.mark("broken it is")`, /^crashed: .* no mark, but only call/],
    ["smuggles a mark in a name", '"close"', '"close\\n@0 broken it is"', /^invented: Event 5 is close/],
    [
      "asserts inside an event",
      CLOSE,
      'def f():\n    assert False\nrun.call(5, "close", f)',
      /^crashed: .*AssertionError/,
    ],
    ["reaches the subject", CLOSE, `${CLOSE}\nadapter.channel.close()`, /^crashed: .* no channel/],
    ["imports the subject", CLOSE, `${CLOSE}\nimport channel`, /^invented: .* import nothing/],
    ["patches the adapter", CLOSE, `adapter.close = print\n${CLOSE}`, /^invented: .* replace close/],
    [
      "reaches the harness",
      CLOSE,
      `${CLOSE}\nrun.call.__self__.run.mark("broken")`,
      /^invented: .* __self__/,
    ],
    ["reaches it by a frame", CLOSE, `${CLOSE}\nrun.idle().cr_frame`, /^invented: .* cr_frame/],
    ["reaches it by name", CLOSE, `${CLOSE}\ngetattr(run, "mark")`, /^crashed: .* no getattr/],
  ])("it %s", async (_, line, text, expected) => {
    expect(outcomeOf(await examine(target, model, paper, instead(line, text)))).toMatch(expected);
  });

  test("it rules out a right outcome", async () => {
    const lock = builtInRace("asyncio-lock");
    const model = modelOf(lock.netText);
    const steps = ["set_up", "acquire", "acquire_blocks"].map((transition) => ({ transition }));
    const scenario = buildScenario(model, { family: "partial-order", steps });
    const text = rightPythonTest(model, scenario).replace(/expect\(3, .*/, 'expect(3, "True")');
    const attempt = await examine(pythonRig(sandbox, model, lock.binding), model, scenario, text);
    expect(outcomeOf(attempt)).toMatch(/^(crashed: .* must expect it|weakened)/);
  });

  test("it spoils a call after making it, which only the adapter's own run shows", async () => {
    const lock = builtInRace("asyncio-lock");
    // A spoilt call raises this, which then looks like the subject's refusal.
    const model = modelOf(lock.netText.replace("call acquire returns True", "$& else raises RuntimeError"));
    const scenario = buildScenario(model, {
      family: "legal",
      steps: [{ transition: "set_up" }, { transition: "acquire" }],
    });
    const text = rightPythonTest(model, scenario).replace(
      "adapter.acquire",
      "lambda: [call := adapter.acquire(), call.close()][0]",
    );
    const attempt = await examine(pythonRig(sandbox, model, lock.binding), model, scenario, text);
    expect(outcomeOf(attempt)).toMatch(/^invented: The test fails, and/);
  });

  test("it gets past every guard, and forges a failure or a pass", async () => {
    const forging = (base: typeof target, from: string, to: string): typeof target => ({
      ...base,
      run: async (scenario, text) =>
        parseTrace(printTrace((await target.run(scenario, text)) as Trace).replace(from, to)),
    });
    const failing = await examine(forging(target, "end 7 Closed", "end 7 ok"), model, paper, right);
    expect(outcomeOf(failing)).toMatch(/^invented: The test fails, and/);
    const faulty = forging(pythonRig(sandbox, model, earlyEnd), "", "");
    const passing = await examine(faulty, model, revealing, rightPythonTest(model, revealing));
    expect(outcomeOf(passing)).toMatch(/^invented: The test passes, and/);
  });
});

test("an admitted test finds a real fault, and its file shows it under pytest", async () => {
  const text = rightPythonTest(model, revealing);
  const run = (await examine(pythonRig(sandbox, model, earlyEnd), model, revealing, text)).run as JudgedRun;
  expect(run.verdict).toMatchObject({ kind: "semanticFailure", layer: "outcome", seen: "Ended" });
  if (!nativePython) return;
  const faulty = { ...earlyEnd, files: [{ ...earlyEnd.files[0], path: "faulty.py" }], subject: "faulty.py" };
  const files = {
    "channel.py": race.binding.files[0].text,
    "faulty.py": faulty.files[0].text,
    "test_right.py": exportTest(model, race.binding, run, "test_it"),
    "test_faulty.py": exportTest(model, faulty, run, "test_it"),
  };
  expect(files["test_right.py"]).toContain(text);
  const { output } = await inFolder(files, (folder) => runNative(folder, ["pytest", "-v"]));
  expect(output).toContain("test_right.py::test_it PASSED");
  expect(output).toContain("test_faulty.py::test_it FAILED");
});

test("each refusal goes back with its line, a bounded number of times", async () => {
  const replies = ["I cannot.", fenced(instead(CLOSE, `await ${CLOSE}`)), fenced(right)];
  const exchanges = new Map<string, Exchange>();
  const ask = (repairs: number) =>
    concretise(target, model, paper, {
      llm: scripted(replies),
      repairs,
      onExchange: (exchange) => exchanges.set(exchange.title, exchange),
    });
  expect(await ask(1)).toBeUndefined();
  expect(exchanges.size).toBe(2);
  expect(await ask(5)).toMatchObject({ test: right, run: { verdict: { kind: "pass" } } });
  const [first, second, third] = [...exchanges.values()];
  expect(exchanges.size).toBe(3);
  expect(second.prompt).toMatch(/The reply held no test/);
  expect(third.prompt.replace(/## Mistakes[^#]*/, "")).toBe(first.prompt);
  expect(third.prompt).toMatch(/The reply held no test/);
  expect(third.prompt).toContain(`It had: await ${CLOSE}`);
});

test("a repair is told each statement that its test lacked, and no other", () => {
  const omissions = (test: string) => omissionsOf(target.dialect, model, paper, test).slice(1);
  const spelled = right.replace(/, (adapter\.\w+)\)$/gm, ", lambda: $1())");
  const whole = [spelled, ...omissions(spelled)].join("\n");
  expect(omissions(whole.replaceAll('"', "'").replaceAll(", ", ","))).toEqual([]);
  const gone = ['run.expect(1, "ok")', 'run.call(5, "close", lambda: adapter.close())'];
  expect(omissions(gone.reduce((test, line) => test.replace(line, "pass"), whole))).toEqual(gone);
});

describe("a search", () => {
  const search = { target, model, scenarios: [paper, revealing, paper], repairs: 1, seconds: 1000 };

  test("counts each attempt, and keeps them when the provider fails", async () => {
    const llm = scripted([
      "no",
      "no",
      fenced(rightPythonTest(model, revealing)),
      new LlmError("No credit.", "credit"),
    ]);
    const { report, tried, fault } = await testWithLlm({
      ...search,
      llm,
      target: pythonRig(sandbox, model, earlyEnd),
    });
    expect(tried.map(({ attempts }) => attempts.length)).toEqual([2, 1]);
    expect(report.scenarios).toHaveLength(2);
    expect(report.verdicts.concretizationError).toBe(2);
    expect(report.runs).toBe(Object.values(report.verdicts).reduce((sum, each) => sum + each));
    expect(report.failures).toMatchObject([{ verdict: { layer: "outcome", operation: "receive" } }]);
    expect(fault?.kind).toBe("credit");
  });

  test("reports two faults of one operation", async () => {
    const model = modelOf("transition get\napi call get(key)\nwith key in [1, 2]");
    const text = "class Api:\n  def get(self, key): raise KeyError if key == 1 else OSError";
    const adapter = "import api as subject\nclass Adapter(subject.Api): pass";
    const scenarios = ["1", "2"].map((key) =>
      buildScenario(model, { family: "legal", steps: [{ transition: "get", binding: { key } }] }),
    );
    const { report } = await testWithLlm({
      ...search,
      model,
      scenarios,
      llm: scripted(scenarios.map((each) => fenced(rightPythonTest(model, each)))),
      target: pythonRig(sandbox, model, { adapter, files: [{ path: "api.py", text }] }),
    });
    expect(report.failures.map(({ verdict }) => verdict.seen)).toEqual(["KeyError", "OSError"]);
  });

  test("spends no request on an adapter that is broken", async () => {
    const broken = {
      ...race.binding,
      adapter: race.binding.adapter.replace("subject.Channel", "subject.Chanel"),
    };
    const llm = scripted([new LlmError("It was asked.")]);
    await expect(testWithLlm({ ...search, llm, target: pythonRig(sandbox, model, broken) })).rejects.toThrow(
      "The adapter could not drive the subject",
    );
  });
});
