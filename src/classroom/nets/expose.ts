import { counted } from "../../base/text/plurals";
import { NetError } from "../../nets/net";
import { pythonExecutor } from "../../races/backends/tasks/python";
import { buildScenario } from "../../races/scenarios/build";
import type { ApiModel } from "../../races/scenarios/model";
import type { Scenario, Script } from "../../races/scenarios/scenario";
import { runFromAdapter } from "../../races/search/foreign";
import { searchRaces } from "../../races/search/search";
import type { Executor, Failure } from "../../races/search/types";
import type { Sandbox } from "../../runtime/sandbox";
import type { GoalOf, TaskNet } from "../../workspace/exercise-schema";
import { type Mark, unmet } from "../goals";
import { withFault } from "./documents";

// Both are counts and not times, so that a mark is the same on any machine.
const MOST_SCENARIOS = 10;
const RUNS_PER_SCENARIO = 300;
/** More than the longest scenario has pairs of events. */
const MOST_ORDERED_PAIRS = 2000;

/** A task's adapter on its right subject, and on a goal's faulty one. */
export interface Bench {
  model: ApiModel;
  right: Executor;
  faulty: Executor;
  signal?: AbortSignal;
}

export function benchFor(
  sandbox: Sandbox,
  model: ApiModel,
  net: TaskNet,
  goal: GoalOf<"expose">,
  signal?: AbortSignal,
): Bench {
  const executorOf = ({ races: { adapter = "", files = [], subject } = {} }: TaskNet): Executor =>
    pythonExecutor(sandbox, model, { adapter, files, subject });
  return { model, right: executorOf(net), faulty: executorOf(withFault(net, goal)), signal };
}

/** An adapter or a subject that cannot be loaded says so here. */
export async function loadSubjects({ right, faulty, signal }: Bench): Promise<void> {
  for (const executor of [right, faulty]) await executor([], signal);
}

async function firstFailure(
  { model, signal }: Bench,
  executor: Executor,
  scenario: Scenario,
): Promise<{ failure?: Failure; error?: string }> {
  const { failures, errors } = await searchRaces(model, executor, {
    scenarios: [scenario],
    maxRuns: RUNS_PER_SCENARIO,
    seconds: Infinity,
    secondsAfterFailure: 0,
    skipsShrinking: true,
    signal,
  });
  const [failure] = failures.toSorted((one, other) => one.foundAt - other.foundAt);
  return { failure, error: errors[0]?.verdict.message };
}

/** In the schedule that failed on the faulty subject, and in those that its own search tries. */
async function passesOnRight(bench: Bench, { scenario, schedule }: Failure): Promise<boolean> {
  const { verdict } = await runFromAdapter(bench.model, bench.right, scenario, schedule, bench.signal);
  if (verdict.kind !== "pass") return false;
  return !(await firstFailure(bench, bench.right, scenario)).failure;
}

async function markScript(
  { within = Infinity }: GoalOf<"expose">,
  bench: Bench,
  script: Script,
): Promise<Mark> {
  let scenario: Scenario;
  try {
    // The title is made anew, since it goes into the feedback.
    scenario = buildScenario(bench.model, {
      ...script,
      title: undefined,
      order: script.order?.slice(0, MOST_ORDERED_PAIRS),
    });
  } catch (error) {
    if (!(error instanceof NetError)) throw error;
    return unmet("It does not fit the exercise's own net.", error.message);
  }
  const named = `"${scenario.title}"`;
  if (scenario.events.length > within)
    return unmet(
      `${named} has ${counted(scenario.events.length, "event")}.`,
      "That is too many. Leave some out.",
    );
  const { failure, error } = await firstFailure(bench, bench.faulty, scenario);
  if (!failure && error) return unmet(`${named} could not be carried out on the faulty version.`, error);
  if (!failure)
    return unmet(
      `${named} passes on the faulty version.`,
      "Bring about the state in which the fault matters, and go on until a call would end in the wrong way.",
    );
  return (await passesOnRight(bench, failure))
    ? { share: 1, summary: `${named} exposes it. ${failure.verdict.message}`, shortfalls: [] }
    : unmet(
        `${named} does not pass on the right version either.`,
        "So it shows nothing of this fault. Try another.",
      );
}

/** Tries the newest scenarios. If none exposes the fault, the mark says what became of the very newest. */
export async function markExpose(goal: GoalOf<"expose">, bench: Bench, scripts: Script[]): Promise<Mark> {
  let newest: Mark | undefined;
  for (const script of scripts.slice(-MOST_SCENARIOS).reverse()) {
    const mark = await markScript(goal, bench, script);
    if (mark.share === 1) return mark;
    newest ??= mark;
  }
  if (!newest)
    return unmet("There is no scenario yet.", "Play a run, and press Make a scenario in the Run tab.");
  if (scripts.length === 1) return newest;
  const tried = scripts.length > MOST_SCENARIOS ? `newest ${MOST_SCENARIOS}` : scripts.length;
  return { ...newest, summary: `None of your ${tried} scenarios exposes it. The last: ${newest.summary}` };
}
