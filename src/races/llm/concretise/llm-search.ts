import { CannotRun } from "../../../base/errors";
import type { Exchange } from "../../../llm/exchange";
import { type Llm, LlmError } from "../../../llm/llm";
import type { RunningTarget } from "../../backends/backend";
import type { ApiModel } from "../../scenarios/model";
import type { Scenario } from "../../scenarios/scenario";
import { adapterFault } from "../../search/adapter-run";
import { kindOf, untried } from "../../search/findings";
import { searchRaces } from "../../search/search";
import type { RaceReport } from "../../search/types";
import { concretise, describeAttempt, type ScenarioTestAttempt } from "./concretise";

export const DEFAULT_SCENARIOS = 12;
export const DEFAULT_LLM_SECONDS = 600;
/** The budget for the other schedules of the scenarios whose tests were admitted. */
const SCHEDULE_SEARCH = { seconds: 10, runsEach: 200 };

export interface LlmSearch {
  target: RunningTarget;
  model: ApiModel;
  scenarios: Scenario[];
  llm: Llm;
  repairs: number;
  seconds: number;
  onStatus?: (status: string) => void;
}

export interface Concretised {
  scenario: Scenario;
  attempts: (ScenarioTestAttempt & { exchange: Exchange })[];
}

export interface LlmSearchReport {
  /** Each attempt counts as a run. */
  report: RaceReport;
  /** The scenarios that got at least one reply. */
  tried: Concretised[];
  /** What stopped it early. */
  fault?: LlmError;
}

export function admittedOf({ attempts }: Concretised): ScenarioTestAttempt | undefined {
  return attempts.find(({ refusal }) => !refusal);
}

/** An admitted test does just what the adapter would, so the adapter runs its scenario's other schedules. */
async function searchSchedules({ target, model }: LlmSearch, tried: Concretised[]): Promise<RaceReport> {
  const runs = tried.flatMap((each) => admittedOf(each)?.run ?? []);
  const report = await searchRaces(model, target.executor, {
    scenarios: runs.map(({ scenario }) => scenario),
    seconds: SCHEDULE_SEARCH.seconds,
    maxRuns: SCHEDULE_SEARCH.runsEach * runs.length,
  });
  const kinds = new Set(report.failures.map((failure) => kindOf(model, failure)));
  for (const { verdict, ...run } of runs) {
    if (verdict.kind !== "semanticFailure") continue;
    const failure = { ...run, llmTest: undefined, verdict, foundAt: 1 };
    const kind = kindOf(model, failure);
    if (!kinds.has(kind)) report.failures.push(failure);
    kinds.add(kind);
  }
  for (const { scenario, attempts } of tried) {
    for (const { run } of attempts) report.verdicts[run?.verdict.kind ?? "concretizationError"]++;
    report.runs += attempts.length;
    if (report.scenarios.some((each) => each.scenario === scenario)) continue;
    const verdict = attempts.at(-1)?.run?.verdict.kind ?? "concretizationError";
    report.scenarios.push({ ...untried(scenario), runs: attempts.length, verdict });
  }
  return report;
}

/** Has the LLM write each scenario's test, for as long as the budget, the caps and the provider let it. */
export async function testWithLlm(search: LlmSearch): Promise<LlmSearchReport> {
  const { target, model, scenarios, llm, repairs, seconds, onStatus } = search;
  const all: Concretised[] = [];
  const notes: string[] = [];
  const signal = AbortSignal.timeout(Math.min(Math.ceil(seconds * 1000), 2 ** 31 - 1));
  let fault: LlmError | undefined;
  try {
    let problem: string | undefined;
    for (const [at, scenario] of scenarios.entries()) {
      problem = await adapterFault(model, target.executor, scenario);
      if (problem) {
        notes.push(`The adapter cannot perform scenario ${at + 1}, so the LLM was not asked. ${problem}`);
        continue;
      }
      const attempts: Concretised["attempts"] = [];
      all.push({ scenario, attempts });
      onStatus?.(`Scenario ${at + 1} of ${scenarios.length}: ${scenario.title}`);
      await concretise(target, model, scenario, {
        llm,
        repairs,
        signal,
        onExchange(exchange, attempt) {
          if (!attempt) return;
          attempts.push({ ...attempt, exchange });
          onStatus?.(`  ${exchange.title}: ${describeAttempt(attempt).split("\n")[0]}`);
        },
      });
    }
    if (problem && all.length === 0)
      throw new CannotRun(`The adapter could not drive the subject. ${problem}`);
    llm.patience?.checkAtEnd();
  } catch (error) {
    if (signal.aborted) notes.push(`The budget of ${seconds} s ran out. Raise it with --budget.`);
    else if (error instanceof LlmError) fault = error;
    else throw error;
  }
  const tried = all.filter(({ attempts }) => attempts.length > 0);
  const report = await searchSchedules(search, tried);
  report.notes.push(...notes);
  return { report, tried, fault };
}
