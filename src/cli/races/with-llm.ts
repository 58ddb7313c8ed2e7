import { join } from "node:path";
import { UserError } from "../../base/errors";
import { counted } from "../../base/text/plurals";
import { describeUsage } from "../../llm/meter";
import { admittedOf, type Concretised, testWithLlm } from "../../races/llm/concretise/llm-search";
import { printTrace } from "../../races/oracle/trace";
import { NOTHING_TO_RUN, rankedScenarios } from "../../races/scenarios/derive";
import type { ApiModel } from "../../races/scenarios/model";
import { type Scenario, scriptOf } from "../../races/scenarios/scenario";
import type { RaceReport } from "../../races/search/types";
import { type LlmFlags, openLlm } from "../llm-flags";
import type { CommandTarget } from "./open-target";

export interface ConcretiseFlags extends LlmFlags {
  scenarios: number;
  repairs: number;
  budget: number;
  seed: number;
  out?: string;
}

export interface CommandReport extends RaceReport {
  /** What an LLM adds. Its `fault` is to be thrown once all is printed. */
  llm?: { json: object; text: string; fault?: Error };
}

function nameOf(index: number): string {
  return `test_scenario_${index + 1}`;
}

function testsAsJson(tried: Concretised[], target: CommandTarget): object[] {
  return tried.map((each, at) => ({
    scenario: scriptOf(each.scenario),
    test: admittedOf(each) && target.testPath(nameOf(at)),
    attempts: each.attempts.map(({ exchange: { prompt, reply, tokens, changes }, test, refusal, run }) => {
      const verdict = refusal ?? run?.verdict;
      return {
        verdict: verdict?.kind,
        fault: refusal?.fault,
        message: verdict?.kind === "pass" ? undefined : verdict?.message,
        prompt,
        reply,
        tokens,
        changes,
        code: test,
        trace: run && printTrace(run.trace),
      };
    }),
  }));
}

/** `own` are the scenarios that come with the net. */
export async function searchWithLlm(
  model: ApiModel,
  target: CommandTarget,
  own: Scenario[],
  flags: ConcretiseFlags,
): Promise<CommandReport> {
  const { scenarios: count, seed, repairs, budget: seconds, out } = flags;
  const llm = await openLlm(flags);
  const scenarios = [...own, ...rankedScenarios(model, { count, seed })].slice(0, count);
  if (scenarios.length === 0) throw new UserError(NOTHING_TO_RUN);
  await target.executor([]);
  const { report, tried, fault } = await testWithLlm({
    target,
    model,
    scenarios,
    llm: llm.model,
    repairs,
    seconds,
    onStatus: console.error,
  });
  // A cap is the user's own wish, like the budget.
  let failure: Error | undefined = fault?.kind === "cap" ? undefined : fault;
  if (failure && tried.length === 0) throw failure;

  const admitted = tried.flatMap((each, at) => {
    const run = admittedOf(each)?.run;
    return run ? [{ name: nameOf(at), run, isFirst: each.attempts.length === 1 }] : [];
  });
  if (out) for (const { run, name } of admitted) target.write(out, run, name);
  const atFirst = admitted.filter(({ isFirst }) => isFirst).length;
  const text = [
    `${llm.name} was asked for ${counted(tried.length, "test")}: ${atFirst} admitted at once, and ${admitted.length - atFirst} after repair. It took ${describeUsage(llm.usage())}.`,
    ...(out ? admitted.map(({ name }) => `Wrote ${join(out, target.testPath(name))}.`) : []),
  ].join("\n");
  const json = {
    model: llm.name,
    usage: llm.usage(),
    admitted: { beforeRepair: atFirst, afterRepair: admitted.length, total: tried.length },
    tests: testsAsJson(tried, target),
    fault: fault?.message,
  };
  if (fault?.kind === "cap") report.notes.push(fault.message);
  if (admitted.length === 0)
    failure = new UserError(
      `${failure ? `${failure.message} ` : ""}No test was admitted, so this says nothing of the subject.`,
    );
  return { ...report, llm: { json, text, fault: failure } };
}
