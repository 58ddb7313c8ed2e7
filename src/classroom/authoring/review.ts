import { CannotRun } from "../../base/errors";
import { proveMissed } from "../../paths/proof/prover";
import { judgeRequirements } from "../../paths/run/requirements";
import { requireValid } from "../../paths/run/validity";
import type { ParsePython } from "../../paths/syntax/parser";
import type { Sandbox } from "../../runtime/sandbox";
import type { Z3 } from "../../runtime/z3/z3";
import type { ReviewContext, TaskContext } from "../goals/kind";
import { type Goal, kindOf, needsOwnCode, needsTests, suits } from "../goals/kinds";
import type { Cause } from "../marking/causes";
import { markTask, runOnTask } from "../marking/mark-task";
import { type GoalReview, met, reviewOf } from "../marking/marks";
import { firstSourceOf } from "../modes";
import { type Task, withSuite } from "../schema";
import { counts, hasDefaultStarter, isBareGraph, type MarkedWork, sourceOf } from "../task";
import { taskCodeOf } from "../task-code";
import { checkConstants, describeVariant, variantCount, varied, variedCode } from "../variants";
import { filesForSolution, givenFiles } from "./given-files";

// Checks a task against its author's solution, so that no student is set a goal that cannot be met.

export interface TaskReview {
  problem?: string;
  /** In the order of the goals. */
  goals: GoalReview[];
  /** Why some of the solution's tests earn nothing. */
  causes: Cause[];
}

export interface ReviewTools {
  sandbox: Sandbox;
  z3: Z3;
  parse: ParsePython;
  signal?: AbortSignal;
}

const PROOF_SECONDS = 10;
const STARTER = "The test file that students start with";
const FIRST_SOURCE = "The code that students start with";
const LACKS_A_FILE =
  "Your solution needs a file that students would not get. Tick it under What students get.";

export function isReady({ problem, goals }: TaskReview): boolean {
  return !problem && goals.every((goal) => !goal.problem);
}

/** What the work returns, or the message of the `CannotRun` that it throws. */
async function orProblem<T>(work: () => T | Promise<T>): Promise<T | string> {
  try {
    return await work();
  } catch (error) {
    if (error instanceof CannotRun) return error.message;
    throw error;
  }
}

function contextOf({ sandbox, parse, signal }: ReviewTools, task: Task): TaskContext<Task> {
  return { task, code: taskCodeOf(parse, task), sandbox, signal };
}

async function checkGoal(goal: Goal, context: TaskContext): Promise<string | undefined> {
  if (!suits(goal, context.task)) return "This goal does not suit the task. Remove it.";
  const kind = kindOf(goal);
  if (kind.needs === "code" || kind.needs === "graph") context.code.graph();
  return kind.check?.(goal, context);
}

async function reviewGoals(tools: ReviewTools, task: Task, solution: MarkedWork): Promise<TaskReview> {
  const { z3, parse, signal } = tools;
  const context = contextOf(tools, task);
  const problems: (string | undefined)[] = [];
  for (const goal of task.goals) problems.push(await orProblem(() => checkGoal(goal, context)));

  const checked = task.goals.filter((_, index) => !problems[index]);
  const tested = checked.filter((goal) => needsTests(goal) || needsOwnCode(goal));
  const { marks, run, problem, causes } = await markTask(
    { ...context, task: { ...task, goals: tested } },
    { tests: solution.tests, answers: {}, files: task.mode === "code" ? task.files : undefined },
    { alwaysRuns: checked.some((goal) => kindOf(goal).needs === "code") },
  );
  const proveInfeasible: ReviewContext["proveInfeasible"] = async (analysis) => {
    if (!run) return [];
    const counting = { ...run, tests: run.tests.filter(counts) };
    const proofs = await proveMissed(z3, [analysis], counting, parse(""), {
      parse,
      seconds: PROOF_SECONDS,
      signal,
    });
    return judgeRequirements(analysis, counting, proofs).flatMap(({ key, status }) =>
      status === "infeasible" ? key : [],
    );
  };

  const goals: GoalReview[] = [];
  for (const [index, goal] of task.goals.entries()) {
    const mark = marks[tested.indexOf(goal)] ?? met("Ready.");
    const { review = () => reviewOf(mark) } = kindOf(goal);
    const found =
      problems[index] ??
      (await orProblem(() => review(goal, { ...context, solution, run, mark, proveInfeasible })));
    goals.push(typeof found === "string" ? { problem: found, summary: "", shortfalls: [] } : found);
  }
  return { problem, goals, causes };
}

/** Why students cannot begin with the task's first test file: it does not load, or leaves nothing to do. */
async function checkStarter(tools: ReviewTools, task: Task): Promise<string | undefined> {
  const tests = task.starter;
  if (tests.trim() === "" || hasDefaultStarter(task)) return undefined;
  const given = { ...task, files: givenFiles(tools.parse, task), goals: task.goals.filter(needsTests) };
  const context = contextOf(tools, given);
  const run = await orProblem(() => runOnTask(context, tests));
  if (typeof run === "string") return `${STARTER} cannot be run. ${run}`;
  const { marks } = await markTask(context, { tests, answers: {} }, { run });
  return marks.length > 0 && marks.every(({ share }) => share === 1)
    ? `${STARTER} already meets every goal for tests. Leave students something to write.`
    : undefined;
}

/** Why students cannot begin with the task's first code: it does not compile, or already earns a goal. */
async function checkFirstSource(tools: ReviewTools, task: Task): Promise<string | undefined> {
  if (task.mode !== "code") return undefined;
  const invalid = await orProblem(() =>
    requireValid(tools.sandbox, task.source, firstSourceOf(task), tools.signal),
  );
  if (invalid) return `${FIRST_SOURCE} cannot be run. ${invalid}`;
  const goals = task.goals.filter(needsOwnCode);
  const { marks } = await markTask(contextOf(tools, { ...task, goals }), { tests: "", answers: {} });
  const earned = goals.find((_, index) => marks[index]?.share === 1);
  return (
    earned &&
    `${FIRST_SOURCE} already meets the goal "${kindOf(earned).name}". Leave students something to do.`
  );
}

function countProblems({ problem, goals, causes }: TaskReview): number {
  return problem ? Infinity : goals.filter((goal) => goal.problem).length + causes.length;
}

async function reviewVariant(tools: ReviewTools, task: Task, solution: MarkedWork): Promise<TaskReview> {
  const { sandbox, parse, signal } = tools;
  if (task.goals.length === 0) return { problem: "Add a goal.", goals: [], causes: [] };
  if (task.net || isBareGraph(task)) return reviewGoals(tools, task, solution);
  const invalid = await orProblem(() => requireValid(sandbox, task.source, sourceOf(task), signal));
  if (invalid) return { problem: invalid, goals: [], causes: [] };
  // The solution runs with the files that students get, so that one which they would lack is noticed.
  const files = filesForSolution(parse, task, solution.tests);
  const review = await reviewGoals(tools, { ...task, files }, solution);
  if (countProblems(review) > 0 && files.length < task.files.length) {
    const whole = await reviewGoals(tools, task, solution);
    if (countProblems(whole) < countProblems(review)) return { ...review, problem: LACKS_A_FILE };
  }
  if (!isReady(review)) return review;
  return { ...review, problem: (await checkFirstSource(tools, task)) ?? (await checkStarter(tools, task)) };
}

/** Where constants vary, each variant is checked, and the first that fails is named. */
export async function reviewTask(tools: ReviewTools, given: Task, solution: MarkedWork): Promise<TaskReview> {
  const task = withSuite(given, solution);
  const problem = checkConstants(task);
  if (problem) return { problem, goals: [], causes: [] };
  for (let variant = 0; ; variant++) {
    const tests = variedCode(task, variant, solution.tests);
    const review = await reviewVariant(tools, varied(task, variant), { ...solution, tests });
    if (variantCount(task) > 1 && !isReady(review)) {
      const cause = review.problem ?? review.goals.find((goal) => goal.problem)?.problem;
      return { ...review, problem: `With ${describeVariant(task, variant)}: ${cause}` };
    }
    if (variant === variantCount(task) - 1) return review;
  }
}
