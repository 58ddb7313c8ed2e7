import { afterAll, expect, test } from "vitest";
import { CARGO_CACHE, hasCargo } from "../../../test/cargo";
import { modelOf, rightRustTest, scripted } from "../../../test/scenarios";
import { builtInRace } from "../../examples/races";
import { concretise } from "../../races/llm/concretise/concretise";
import { buildScenario } from "../../races/scenarios/build";
import { openTarget } from "./open-target";

process.env.PATHWISE_CACHE = CARGO_CACHE;

const race = builtInRace("tokio-mpsc");
const model = modelOf(race.netText);
const target = await openTarget(model, "tokio-mpsc", {});
afterAll(() => target.close());

test.skipIf(!hasCargo)(
  "each broken test in Rust goes back, until one passes on Tokio",
  { timeout: 600_000 },
  async () => {
    const steps = ["set_up", "try_send", "close"].map((transition) => ({ transition }));
    const scenario = buildScenario(model, { family: "legal", steps });
    const right = rightRustTest(model, scenario);
    const close = "run.call(3, adapter.close());";
    const broken = [
      ["missing", right.replace(close, "")],
      ["doubled", right.replace(close, close + close)],
      ["invented", right.replace(close, `${close} run.call(4, adapter.close());`)],
      ["relaxed", right.replace(close, "").replace("run.call(2", `${close} run.call(2`)],
      ["weakened", right.replace('(2, ["ok"])', '(2, ["ok", "Full"])')],
      // Only rustc, and only a run, can tell these two.
      ["crashed", right.replace(close, `${close} run.finish();`)],
      ["crashed", right.replace(close, `${close} assert_eq!(1, 2);`)],
    ];
    const faults: (string | undefined)[] = [];
    let lastPrompt = "";
    const admitted = await concretise(target, model, scenario, {
      llm: scripted([...broken.map(([, text]) => text), right]),
      repairs: broken.length,
      onExchange({ prompt }, attempt) {
        lastPrompt = prompt;
        if (attempt?.refusal) faults.push(attempt.refusal.fault);
      },
    });
    expect(faults).toEqual(broken.map(([fault]) => fault));
    expect(lastPrompt).toMatch(
      /It does not compile. Line \d+: .*no method named `finish`.*\nIt had: .*run.finish/,
    );
    expect(admitted?.run).toMatchObject({ verdict: { kind: "pass" }, llmTest: right });
  },
);
