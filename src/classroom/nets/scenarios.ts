import { CannotRun } from "../../base/errors";
import { counted } from "../../base/text/plurals";
import { NetError } from "../../nets/net";
import { backendOf } from "../../races/backends/backends";
import { pythonExecutor } from "../../races/backends/tasks/python";
import { buildScenario } from "../../races/scenarios/build";
import { type ApiModel, readApiModel } from "../../races/scenarios/model";
import type { Scenario, Script } from "../../races/scenarios/scenario";
import { runFromAdapter } from "../../races/search/adapter-run";
import { searchRaces } from "../../races/search/search";
import type { Executor, Failure } from "../../races/search/types";
import { checkVersions } from "../authoring/version-check";
import type { MarkingContext, ReviewContext, TaskContext } from "../goals/kind";
import { type GoalMark, type GoalReview, met, ready, unmet } from "../marking/marks";
import type { BaseTask, TaskNet } from "../task";
import { checkedNetOf } from "./checked";
import { type SubjectFault, withFault } from "./documents";

// Marks and reviews a goal of the kind `expose`. Only scenarios are taken from a student's work, and the net and all
// code are the task's. The limits are counts and not times, so that a mark is the same on any machine.

const MOST_SCENARIOS = 10;
const RUNS_PER_SCENARIO = 300;
/** More than the longest scenario has pairs of events. */
const MOST_ORDERED_PAIRS = 2000;

/** The author's check searches with this many runs. */
const MOST_RUNS = 3000;
/** The first failure may need a schedule that no played run gives, so that search goes on to this many. */
const LEAST_RUNS = 300;

/** A task's adapter on its right subject, and on a goal's faulty one. */
interface Subjects {
  model: ApiModel;
  right: Executor;
  faulty: Executor;
  usesThreads?: boolean;
  signal?: AbortSignal;
}

function modelOf(task: BaseTask): ApiModel {
  try {
    return readApiModel(checkedNetOf(task));
  } catch (error) {
    if (!(error instanceof NetError)) throw error;
    throw new CannotRun(`The net does not describe an API. ${error.message}`);
  }
}

function subjectsOf(goal: SubjectFault, { task, sandbox, signal }: TaskContext): Subjects {
  const [model, net] = [modelOf(task), task.net ?? ({ text: "" } as TaskNet)];
  const { usesThreads } = backendOf(net.races);
  const executorOf = ({ races: { adapter = "", files = [], subject } = {} }: TaskNet): Executor =>
    pythonExecutor(sandbox, model, { adapter, files, subject }, usesThreads);
  return { model, right: executorOf(net), faulty: executorOf(withFault(net, goal)), usesThreads, signal };
}

/** Throws `CannotRun` if the adapter or either subject cannot be loaded. */
async function load({ right, faulty, signal }: Subjects): Promise<void> {
  for (const executor of [right, faulty]) await executor([], signal);
}

async function firstFailure(
  { model, usesThreads, signal }: Subjects,
  executor: Executor,
  scenario: Scenario,
): Promise<{ failure?: Failure; error?: string }> {
  const { failures, errors } = await searchRaces(model, executor, {
    scenarios: [scenario],
    maxRuns: RUNS_PER_SCENARIO,
    seconds: Infinity,
    secondsAfterFailure: 0,
    skipsShrinking: true,
    usesThreads,
    signal,
  });
  const [failure] = failures.toSorted((one, other) => one.foundAt - other.foundAt);
  return { failure, error: errors[0]?.verdict.message };
}

/** The scenario must pass in the schedule that failed on the faulty subject, and in all that a search tries. */
async function passesOnRight(subjects: Subjects, { scenario, schedule }: Failure): Promise<boolean> {
  const { model, right, signal } = subjects;
  const { verdict } = await runFromAdapter(model, right, scenario, schedule, signal);
  if (verdict.kind !== "pass") return false;
  return !(await firstFailure(subjects, right, scenario)).failure;
}

async function markScript(
  { within = Infinity }: SubjectFault,
  subjects: Subjects,
  script: Script,
): Promise<GoalMark> {
  let scenario: Scenario;
  try {
    // The title is made anew, since it goes into the feedback.
    scenario = buildScenario(subjects.model, {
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
  const { failure, error } = await firstFailure(subjects, subjects.faulty, scenario);
  if (!failure && error) return unmet(`${named} could not be carried out on the faulty version.`, error);
  if (!failure)
    return unmet(
      `${named} passes on the faulty version.`,
      "Bring about the state in which the fault matters, and go on until a call would end in the wrong way.",
    );
  return (await passesOnRight(subjects, failure))
    ? met(`${named} exposes it. ${failure.verdict.message}`)
    : unmet(
        `${named} does not pass on the right version either.`,
        "So it shows nothing of this fault. Try another.",
      );
}

/** Tries the newest scenarios. If none exposes the fault, the mark says what became of the very newest. */
async function markScripts(goal: SubjectFault, subjects: Subjects, scripts: Script[]): Promise<GoalMark> {
  let newest: GoalMark | undefined;
  for (const script of scripts.slice(-MOST_SCENARIOS).reverse()) {
    const mark = await markScript(goal, subjects, script);
    if (mark.share === 1) return mark;
    newest ??= mark;
  }
  if (!newest)
    return unmet("There is no scenario yet.", "Play a run, and press Make a scenario in the Run tab.");
  if (scripts.length === 1) return newest;
  const tried = scripts.length > MOST_SCENARIOS ? `newest ${MOST_SCENARIOS}` : scripts.length;
  return { ...newest, summary: `None of your ${tried} scenarios exposes it. The last: ${newest.summary}` };
}

export function markExpose(goal: SubjectFault, context: MarkingContext): Promise<GoalMark> {
  return markScripts(goal, subjectsOf(goal, context), context.work.net?.races?.scripts ?? []);
}

export async function checkForGrading(goal: SubjectFault, context: TaskContext): Promise<string | undefined> {
  const subjects = subjectsOf(goal, context);
  if (goal.text === undefined) return undefined;
  return checkVersions(context, goal.id) ?? void (await load(subjects));
}

/** Shows that the goal can be met: by the author's own scenario, or else by one that a search finds. */
export async function reviewExpose(goal: SubjectFault, context: ReviewContext): Promise<GoalReview> {
  const subjects = subjectsOf(goal, context);
  const { model, faulty, usesThreads, signal } = subjects;
  await load(subjects);
  const own = await markScripts(goal, subjects, context.solution.net?.races?.scripts ?? []);
  if (own.share === 1) return ready(`Your scenario ${own.summary}`);
  const { failures, errors } = await searchRaces(model, faulty, {
    maxRuns: MOST_RUNS,
    leastRuns: LEAST_RUNS,
    usesThreads,
    seconds: Infinity,
    secondsAfterFailure: 0,
    signal,
  });
  let why = errors[0]
    ? `The adapter needs mending. ${errors[0].verdict.message}`
    : "A search found no failure.";
  for (const { scenario } of failures) {
    // A student can only make a scenario by playing a run.
    const mark = await markScripts(goal, subjects, [{ family: "partial-order", steps: scenario.steps }]);
    if (mark.share === 1)
      return ready(`A scenario of ${counted(scenario.steps.length, "event")} exposes it: ${scenario.title}.`);
    why = `A search found a failure, but not as a scenario that counts. ${mark.summary}`;
  }
  throw new CannotRun(`${why} Change the goal, or make a scenario that exposes the fault.`);
}

/** What the author must fill in or mend before a search is worth trying. */
export function checkDraft(goal: SubjectFault, context: TaskContext): string | undefined {
  const { adapter = "", files = [] } = context.task.net?.races ?? {};
  const problem = checkVersions(context, goal.id);
  if (problem) return problem;
  if (!adapter.trim()) return "Write the adapter first, in the Adapter tab.";
  if (goal.text === undefined || !files.some(({ path }) => path === goal.path))
    return "Write the faulty version.";
  return goal.name.trim() ? undefined : "Say what goes wrong.";
}
