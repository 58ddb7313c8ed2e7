import { join } from "node:path";
import { UserError } from "../../base/errors";
import { counted } from "../../base/text/plurals";
import { describeUsage } from "../../llm/meter";
import { admittedOf, type LlmSearchReport, testWithLlm } from "../../races/llm/concretise/llm-search";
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

/** What an LLM adds to a report. */
export interface LlmPart {
  json: object;
  text: string;
  /** To be thrown once all is printed. */
  fault?: Error;
}

function nameOf(index: number): string {
  return `test_scenario_${index + 1}`;
}

function testsAsJson({ tried }: LlmSearchReport, target: CommandTarget): object[] {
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
): Promise<{ report: RaceReport; llm: LlmPart }> {
  const { scenarios: count, seed, repairs, budget: seconds, out } = flags;
  const llm = await openLlm(flags);
  const scenarios = [...own, ...rankedScenarios(model, { count, seed })].slice(0, count);
  if (scenarios.length === 0) throw new UserError(NOTHING_TO_RUN);
  await target.executor([]);
  const result = await testWithLlm({
    target,
    model,
    scenarios,
    llm: llm.model,
    repairs,
    seconds,
    onStatus: console.error,
  });
  const { report, tried, fault } = result;
  if (fault && fault.kind !== "cap" && tried.length === 0) throw fault;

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
    tests: testsAsJson(result, target),
    fault: fault?.message,
  };
  // A cap is the user's own wish, like the budget.
  if (fault?.kind === "cap") report.notes.push(fault.message);
  const none =
    admitted.length === 0
      ? new UserError("No test was admitted, so this says nothing of the subject.")
      : undefined;
  return { report, llm: { json, text, fault: fault && fault.kind !== "cap" ? fault : none } };
}
