import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, afterEach, describe, expect, test, vi } from "vitest";
import { CARGO_CACHE, hasCargo, hasClippy, NO_CARGO, runCargo } from "../../../test/cargo";
import { inFolder } from "../../../test/native";
import { modelOf } from "../../../test/scenarios";
import { builtInRace } from "../../examples/races";
import { judgePasted } from "../../races/backends/tokio/pasted";
import { scenariosProject } from "../../races/backends/tokio/project";
import { judgeLlmTest } from "../../races/llm/concretise/judge";
import { judgeTrace } from "../../races/oracle/judge";
import { buildScenario } from "../../races/scenarios/build";
import type { ApiModel } from "../../races/scenarios/model";
import { evenly } from "../../races/scenarios/shape";
import { searchRaces } from "../../races/search/search";
import type { TargetFlags } from "./flags";
import { type CommandTarget, openTarget } from "./open-target";
import { loadRustBinding } from "./rust-binding";

const ACCOUNT = "fixtures/races/account.net";
const AWKWARD = "fixtures/races/awkward.net";
const RUST_ADAPTER = "fixtures/races/account_adapter.rs";
const read = (path: string) => readFileSync(path, "utf8");
const opened: CommandTarget[] = [];

process.env.PATHWISE_CACHE = CARGO_CACHE;
if (!hasCargo) console.warn(NO_CARGO);
afterEach(() => void vi.unstubAllEnvs());
afterAll(() => {
  for (const target of opened) target.close();
});

async function open(name: string, flags: TargetFlags = {}) {
  const text = builtInRace(name)?.netText ?? read(name);
  const model = modelOf(text);
  const target = await openTarget(model, name, flags);
  opened.push(target);
  return { model, target };
}

// Runs bound the search, and not time, so that a slow machine finds the same.
async function search({ model, target }: { model: ApiModel; target: CommandTarget }, maxRuns: number) {
  return searchRaces(model, target.executor, { seconds: 1000, secondsAfterFailure: 1000, maxRuns });
}

test.each<[string, TargetFlags, string]>([
  [AWKWARD, {}, "awkward_adapter.rs is Rust, which runs outside the sandbox"],
  ["tokio-mpsc", { subject: "fixtures/races/account.rs" }, "Add --run-native"],
  ["tokio-mpsc", { adapter: RUST_ADAPTER }, "Add --run-native"],
  ["tokio-mpsc", { with: "llm" }, "Add --run-native"],
  ["tokio-mpsc", { subject: 'tokio@1.52.2", path = "/' }, "names no version of Tokio"],
  ["tokio-mpsc", { subject: "fixtures/races/account.py" }, "must be a .rs file"],
  ["channel", { subject: "tokio@1.52.2" }, "The adapter is in Python"],
  [ACCOUNT, { subject: "tokio@1.52.2", runNative: true }, "does not use Tokio"],
])("%s with %j is refused before anything is compiled", async (name, flags, message) => {
  await expect(open(name, flags)).rejects.toThrow(message);
});

test("without cargo, it says so", async () => {
  vi.stubEnv("PATH", CARGO_CACHE);
  await expect((await open("tokio-mpsc")).target.executor([])).rejects.toThrow(
    "needs cargo, which is not on PATH",
  );
});

describe.skipIf(!hasCargo)("with cargo", { timeout: 600_000 }, () => {
  test("the net alone finds the three faults of Tokio 1.52.2, by tests that pass on 1.53.1", async () => {
    const old = await open("tokio-mpsc", { subject: "tokio@1.52.2" });
    const { failures, errors } = await search(old, 1000);
    expect(errors).toEqual([]);
    const titles = failures.map(({ scenario }) => scenario.title.replace(/\(\d\)|try_(?=reserve)/g, ""));
    expect(titles).toEqual([
      expect.stringMatching(/^set_up, reserve(_owned)?, close, try_recv$/),
      "set_up, reserve_owned, close, recv, owned_release",
      expect.stringMatching(/^set_up, reserve(_owned)?, (reserve|send)\w*, \w+_(drop|release), close, recv$/),
    ]);

    await inFolder({}, (folder) => {
      const names = ["test_early_end", "test_lost_wake_up"];
      for (const [at, name] of names.entries()) {
        old.target.write(folder, failures[at], name);
        const { status, output } = runCargo(join(folder, name), "test");
        expect(status).not.toBe(0);
        expect(output).toContain("the net does not allow the run to end in");
        expect(judgePasted(old.model, output).shown.verdict).toEqual(failures[at].verdict);
      }
      const manifest = join(folder, names[1], "Cargo.toml");
      writeFileSync(manifest, read(manifest).replace("1.52.2", "1.53.1"));
      expect(runCargo(join(folder, names[1]), "test")).toMatchObject({
        status: 0,
        output: expect.stringContaining("1 passed"),
      });
      // The harness compiles only as a part of a project, so this is where it is linted.
      if (!hasClippy) return;
      const linted = runCargo(join(folder, names[1]), "clippy", "--all-targets", "--", "--deny=warnings");
      expect(linted.status, linted.output).toBe(0);
    });
  });

  test("the net alone finds that the Semaphore of Tokio 1.51.0 opens again", async () => {
    const { failures } = await search(await open("tokio-semaphore", { subject: "tokio@1.51.0" }), 50);
    expect(failures[0].scenario.title).toMatch(/^set_up\(.*\), close, forget_permits\(\d\)$/);
  });

  test.each(["mpsc", "semaphore", "broadcast", "watch"])(
    "the %s of Tokio 1.53.1 raises no alarm",
    async (name) => {
      const opened = await open(`tokio-${name}`);
      const fired = new Set();
      const executor = (trials, signal) => {
        for (const { scenario } of trials) for (const { transition } of scenario.steps) fired.add(transition);
        return opened.target.executor(trials, signal);
      };
      const { verdicts, notes } = await search({ ...opened, target: { executor } }, 300);
      expect(verdicts).toEqual({ pass: 300, semanticFailure: 0, concretizationError: 0 });
      expect(notes).toEqual([]);
      const planned = [...opened.model.roles].filter(
        ([, role]) => role.kind !== "observe" && !role.isOptional,
      );
      expect(planned.map(([each]) => each).filter((each) => !fired.has(each))).toEqual([]);
    },
  );

  test("text stays text, the key stays out, and each fault goes to whoever made it", async () => {
    vi.stubEnv("PATHWISE_API_KEY", "sk-made-up");
    const { model, target } = await open(AWKWARD, { runNative: true });
    const { executor } = target;
    const trialOf = (transition: string, binding = {}) => ({
      scenario: buildScenario(model, { family: "legal", steps: [{ transition, binding }] }),
      schedule: evenly([1], "idle"),
    });
    const [role] = model.roles.values();
    const echoes = model.space.moves(model.space.initial, role);
    expect(echoes).toHaveLength(4);
    const trials = [...echoes.map(({ step }) => trialOf(step.transition, step.binding)), trialOf("self")];
    const traces = await executor(trials);
    expect(trials.map(({ scenario }, at) => judgeTrace(model, scenario, traces[at]).kind)).toEqual(
      Array(5).fill("pass"),
    );
    expect(traces[0].at(-1)).toMatchObject({ operation: "fn", text: "None" });

    for (const [how, verdict] of [
      ["panic", { layer: "outcome", seen: "Panic" }],
      ["library", { layer: "outcome", seen: "Panic" }],
      ["spin", { layer: "liveness", message: expect.stringContaining("never gave control back") }],
      ["abort", { fault: "crashed", message: expect.stringContaining("ended in mid-run (status 3)") }],
      ["adapter", { fault: "crashed", message: "misbehave panicked at src/adapter.rs:21: a slip" }],
      ["adapter's library", { fault: "crashed" }],
      ["moved", { fault: "crashed", message: expect.stringContaining("moved or borrowed") }],
      ["unoffered", { fault: "crashed", message: expect.stringContaining("does not offer") }],
    ] as const) {
      const trial = trialOf("misbehave", { how: JSON.stringify(how) });
      const [trace] = await executor([trial]);
      expect(judgeTrace(model, trial.scenario, trace), how).toMatchObject(verdict);
    }

    vi.unstubAllEnvs();
    const files = scenariosProject(
      model,
      loadRustBinding(AWKWARD, { runNative: true }),
      trials.map(({ scenario }) => scenario),
    );
    const { output } = await inFolder(
      Object.fromEntries(files.map(({ path, text }) => [path, text])),
      (folder) => runCargo(folder, "run"),
    );
    expect(output).not.toContain("warning");
    expect(judgePasted(model, output).report).toMatchObject({ runs: 5, verdicts: { pass: 5 }, notes: [] });
  });

  test("a test that an LLM wrote is run, or gets the compiler's words", async () => {
    const { model, target } = await open(ACCOUNT, { adapter: RUST_ADAPTER, runNative: true });
    const steps = [{ transition: "deposit", binding: { amount: "1" } }];
    const scenario = buildScenario(model, { family: "legal", steps });
    const verdictOf = async (more: string) => {
      const body = `run.expect(1, &["ok"]);\n${more}\nrun.call(1, adapter.deposit(1));`;
      const text = `fn scenario(run: &mut Run, adapter: &Api) {\n${body}\n}`;
      return judgeLlmTest(model, scenario, await target.run(scenario, text)).verdict;
    };
    expect(await verdictOf("")).toMatchObject({ kind: "pass" });
    expect(await verdictOf("run.pause();")).toMatchObject({
      fault: "crashed",
      message: expect.stringMatching(/Line 3: error\[E0599\]: no method named `pause`/),
    });
    expect(await verdictOf("run.call(1, adapter.deposit(1));")).toMatchObject({ fault: "doubled" });
  });

  test.each([
    [
      "amount: i64) -> Outcome<impl Shown> {\n        Ok(self.api.deposit",
      "amount: i64) -> Outcome {\n Ok(self.api.put",
      /The adapter, line 14: error\[E0599\]/,
    ],
    [
      "pub fn balance",
      "pub fn total",
      /does not fit the net.\n {2}The net needs a method pub fn balance\(&self\)/,
    ],
  ])("an adapter that does not compile is explained", async (right, wrong, message) => {
    const files = {
      "a.rs": read(RUST_ADAPTER).replace(right, wrong),
      "account.rs": read("fixtures/races/account.rs"),
    };
    await inFolder(files, async (folder) => {
      const { target } = await open(ACCOUNT, { adapter: join(folder, "a.rs"), runNative: true });
      await expect(target.executor([])).rejects.toThrow(message);
    });
  });
});
