import type { Analysis, Criterion } from "../paths/analysis";
import { type Kills, mutantsOf, runMutants } from "../paths/mutation/run";
import { nodesAlong } from "../paths/path";
import { describeUnknown } from "../paths/run/explain";
import { judgeRequirements } from "../paths/run/requirements";
import type { TestRun } from "../paths/run/run";
import { unjudgedIn } from "../paths/run/unjudged";
import { walk } from "../paths/trace/walk";
import type { Project } from "../project/project";
import type { Sandbox } from "../runtime/sandbox";
import type { GoalOf, Task } from "../workspace/exercise-schema";
import type { Mark, Shortfall, TestGoal } from "./goals";
import { rankOf } from "./independence";
import { type TaskSubject, withPathsOf } from "./subject";

// Marks the goals that a student meets with tests.

export interface Evidence {
  sandbox: Sandbox;
  project: Project;
  testsPath: string;
  /** Only those that count. */
  tests: TestRun[];
  /** Marking adds the names of those that do not pass again on the right code. */
  unsteady: Set<string>;
  signal?: AbortSignal;
}

const DATA_FLOW =
  "Look for an assignment whose value no test carries to a use, by some way through the graph.";

/** Tests can take every way through the graph and still miss these. */
const NUDGES: Partial<Record<Criterion, string>> = {
  mcdc: "For each condition, find two calls in which it alone changes the outcome of its decision.",
  "all-defs": DATA_FLOW,
  "all-uses": DATA_FLOW,
  "all-du-paths": DATA_FLOW,
};

function partly(total: number, shortfalls: Shortfall[], done: string, hint: string | undefined): Mark {
  const met = total - shortfalls.length;
  return {
    share: total === 0 ? 1 : met / total,
    summary: `${met} of ${total} ${done}.`,
    hint: shortfalls.length > 0 ? hint : undefined,
    shortfalls,
  };
}

/** What these tests may have met earns nothing, but is not said to be missing. */
function withUnknown(mark: Mark, tests: string[]): Mark {
  if (tests.length === 0 || mark.share === 1) return mark;
  return { ...mark, summary: `${mark.summary} ${describeUnknown([...new Set(tests)])}`, hint: undefined };
}

/** Each waiver lowers the size of the basis by one, since which paths make it up is the student's choice. */
function markBasis(
  { waived }: GoalOf<"criterion">,
  { graph, focal, paths }: Analysis,
  tests: TestRun[],
): Mark {
  const walks = tests
    .flatMap(({ traces }) => traces.filter((trace) => trace.function === focal.line))
    .map((trace) => walk(graph, trace))
    .filter(({ end }) => end.kind === "exit");
  const reached = rankOf(walks.map(({ edges }) => nodesAlong(graph, edges)));
  const wanted = Array.from({ length: rankOf(paths.map(({ nodes }) => nodes)) }, (_, index) => ({
    key: `independent path ${index + 1}`,
    text: `Independent path ${index + 1}`,
  })).filter(({ key }) => !waived.includes(key));
  const hint = "Take the input of a test that you have, and change it so that just one decision flips.";
  const unjudged = tests.filter((test) => unjudgedIn(test, graph, focal.line)).map(({ name }) => name);
  return withUnknown(
    partly(wanted.length, wanted.slice(reached), "independent paths followed", hint),
    unjudged,
  );
}

function markCriterion(goal: GoalOf<"criterion">, task: Task, analysis: Analysis, tests: TestRun[]): Mark {
  if (goal.criterion === "basis") return markBasis(goal, analysis, tests);
  const wanted = judgeRequirements(analysis, { tests }).filter(({ key }) => !goal.waived.includes(key));
  const missed = wanted
    .filter(({ status }) => status !== "met")
    .map(({ key, text, status }) => ({ key, text: status === "unknown" ? `Unknown: ${text}` : text }));
  const hint = task.hideAnswers
    ? (NUDGES[goal.criterion] ??
      "Pick each test in the results to see its way through the graph, and look for a way that none takes.")
    : `Still missing: ${missed[0]?.text}`;
  return withUnknown(
    partly(wanted.length, missed, "met", hint),
    wanted.flatMap((each) => each.unjudgedIn),
  );
}

function markFollow({ key }: GoalOf<"follow">, analysis: Analysis, tests: TestRun[]): Mark {
  const wanted = judgeRequirements(analysis, { tests }).find((each) => each.key === key);
  if (wanted?.status === "met")
    return { share: 1, summary: `${wanted.metBy[0]} follows it.`, shortfalls: [] };
  const mark = {
    share: 0,
    summary:
      wanted?.status === "unknown" ? "No test is known to follow it." : "No test that counts follows it.",
    hint: "One call must meet all of its conditions, in order. Try an input to see where yours turns off.",
    shortfalls: [{ key, text: wanted?.text ?? "The path is no longer in the code." }],
  };
  return withUnknown(mark, wanted?.unjudgedIn ?? []);
}

function killsOf(variants: { text: string }[], evidence: Evidence): Promise<Kills> {
  const { sandbox, project, testsPath, unsteady, signal } = evidence;
  const tests = evidence.tests.map(({ name }) => name);
  const onKillers = (killers: string[]): void => {
    for (const name of tests) if (!killers.includes(name)) unsteady.add(name);
  };
  return runMutants(sandbox, project, testsPath, variants, { tests, signal, onKillers });
}

async function markMutation(goal: GoalOf<"mutation">, analysis: Analysis, evidence: Evidence): Promise<Mark> {
  const mutants = mutantsOf(analysis.module, analysis.focal).filter(({ key }) => !goal.waived.includes(key));
  const kills = await killsOf(mutants, evidence);
  const left = mutants
    .filter((_, index) => !kills[index])
    .map(({ key, line, before, after }) => ({
      key,
      text: `line ${line}, \`${before.trim()}\` changed to \`${after.trim()}\``,
    }));
  const mark = partly(mutants.length, left, "killed", `No test notices ${left[0]?.text}.`);
  const isEnough = (mutants.length - left.length) * 100 >= goal.percent * mutants.length;
  return isEnough
    ? { ...mark, share: 1, hint: undefined }
    : { ...mark, share: (mark.share * 100) / goal.percent };
}

async function markFaults(faults: NonNullable<Task["faults"]>, evidence: Evidence): Promise<Mark> {
  const kills = await killsOf(faults, evidence);
  const shortfalls = (cause: "import" | undefined, why: string): Shortfall[] =>
    faults
      .filter((_, index) => kills[index]?.cause === cause)
      .map(({ name }) => ({ key: name, text: `Not caught: ${name}${why}` }));
  const noImport = ". The test file cannot be imported with it, and only a test that fails is a catch.";
  return partly(
    faults.length,
    [...shortfalls("import", noImport), ...shortfalls(undefined, "")],
    "caught",
    undefined,
  );
}

export async function markTested(
  goal: TestGoal,
  task: Task,
  subject: TaskSubject,
  evidence: Evidence,
): Promise<Mark> {
  switch (goal.kind) {
    case "criterion":
      return markCriterion(goal, task, subject.code(goal.criterion), evidence.tests);
    case "follow":
      return markFollow(goal, withPathsOf(goal, subject.code(goal.criterion)), evidence.tests);
    case "mutation":
      return markMutation(goal, subject.code("minimal"), evidence);
    case "faults":
      return markFaults(task.faults ?? [], evidence);
  }
}
