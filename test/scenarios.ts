import type { Llm } from "../src/llm/llm";
import { readNetFile } from "../src/nets/file";
import { scheduleLines } from "../src/races/backends/tasks/export";
import { RUST_HEADER } from "../src/races/backends/tokio/llm/read";
import { scenarioLines } from "../src/races/backends/tokio/source";
import { allowedOutcomes } from "../src/races/oracle/allowed";
import { type ApiModel, readApiModel } from "../src/races/scenarios/model";
import type { Scenario } from "../src/races/scenarios/scenario";
import { scheduleOf } from "../src/races/search/adapter-run";

export function modelOf(text: string): ApiModel {
  return readApiModel(readNetFile("a.net", new TextEncoder().encode(text)).net);
}

/** What a faultless LLM would write. */
export function rightPythonTest(
  model: ApiModel,
  scenario: Scenario,
  schedule = scheduleOf(scenario, []),
): string {
  const expectations = [...allowedOutcomes(model, scenario)].map(
    ([id, outcomes]) => `run.expect(${id}, ${outcomes.map((each) => JSON.stringify(each)).join(", ")})`,
  );
  return ["async def scenario(run, adapter):", ...expectations, ...scheduleLines(scenario, schedule)].join(
    "\n    ",
  );
}

export function rightRustTest(
  model: ApiModel,
  scenario: Scenario,
  schedule = scheduleOf(scenario, []),
): string {
  const expectations = [...allowedOutcomes(model, scenario)].map(
    ([id, outcomes]) => `run.expect(${id}, ${JSON.stringify(outcomes)});`,
  );
  return `${[RUST_HEADER, ...expectations, ...scenarioLines(scenario, schedule)].join("\n    ")}\n}`;
}

/** Gives these replies, or throws these errors, in turn. */
export function scripted(steps: (string | Error)[]): Llm {
  const left = [...steps];
  return {
    async complete() {
      const text = left.shift() ?? "";
      if (text instanceof Error) throw text;
      return { text, reasoning: "", isCut: false, tokens: { input: 1, output: 1 } };
    },
  };
}
