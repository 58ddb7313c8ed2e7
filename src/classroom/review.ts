import { CannotRun } from "../base/errors";
import { at } from "../paths/graph/types";
import { proveMissed } from "../paths/proof/prover";
import { judgeRequirements } from "../paths/run/requirements";
import type { Run } from "../paths/run/run";
import { requireValid } from "../paths/run/source";
import type { ParsePython } from "../paths/syntax/parser";
import type { Sandbox } from "../runtime/sandbox";
import type { Z3 } from "../runtime/z3/z3";
import type { Goal, GoalOf, Task, TaskNet } from "../workspace/exercise-schema";
import type { Cause } from "./causes";
import { counts } from "./exercise";
import { filesForSolution } from "./given-files";
import { type GoalReview, isOnNet, type Mark, needsTests, suits } from "./goals";
import { type MarkedWork, markTask } from "./marking";
import { reviewOnNet } from "./nets/review";
import { flawOfStarter } from "./starter";
import { isBareGraph, sourceOf, subjectOf, type TaskSubject, withPathsOf } from "./subject";
import { flawOfVersions, requireLoadable } from "./version-check";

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

const MOST_TO_WRITE = 60;
const PROOF_SECONDS = 10;
const LACKS_A_FILE =
  "Your solution needs a file that students would not get. Tick it under What students get.";

export function isSound({ problem, goals }: TaskReview): boolean {
  return !problem && goals.every((goal) => !goal.problem);
}

function flawOfQuestion({ question, options, right }: GoalOf<"choice">): string | undefined {
  const texts = options.map(({ text }) => text.trim());
  if (!question.trim() || texts.includes("")) return "Fill in the question and each option.";
  if (new Set(texts).size < texts.length) return "Two options are the same, and only one can be right.";
  return options[right] ? undefined : "Choose the right option.";
}

function flawOf(goal: Goal, task: Task, subject: TaskSubject): string | undefined {
  if (!suits(goal, task)) return "This goal does not suit the task. Remove it.";
  if (goal.kind === "choice") return flawOfQuestion(goal);
  if (needsTests(goal) || goal.kind === "infeasible") subject.code("minimal");
  if (goal.kind === "faults") return flawOfVersions(subject.parse, task, goal);
  if (!("criterion" in goal)) return void subject.graph("minimal");
  const { requirements, caveat } = withPathsOf(goal, subject.graph(goal.criterion));
  const has = (key: string): boolean => requirements.some((each) => each.key === key);
  if (goal.kind === "follow") return has(goal.key) ? undefined : "Choose the path.";
  if (caveat) return `${caveat} Choose another criterion.`;
  if (requirements.length === 0) return "This code has no requirement under that criterion.";
  if (goal.kind !== "criterion" && requirements.length > MOST_TO_WRITE)
    return `There are ${requirements.length}, which is too many to do by hand.`;
  if (goal.kind === "infeasible" && !goal.keys.some(has)) return "Tick the paths that are infeasible.";
  if (goal.kind === "criterion" && goal.criterion === "minimal" && task.hideAnswers)
    return "Students cannot know the minimal set while the answers are hidden. Ask for every edge instead.";
  return undefined;
}

function tryFlaw(goal: Goal, task: Task, subject: TaskSubject): string | undefined {
  try {
    return flawOf(goal, task, subject);
  } catch (error) {
    if (error instanceof CannotRun) return error.message;
    throw error;
  }
}

async function provedKeys(
  { z3, parse, signal }: ReviewTools,
  analysis: ReturnType<TaskSubject["code"]>,
  run: Run,
): Promise<string[]> {
  const proofs = await proveMissed(z3, [analysis], run, parse(""), { seconds: PROOF_SECONDS, signal });
  return judgeRequirements(analysis, run, proofs)
    .filter(({ status }) => status === "infeasible")
    .map(({ key }) => key);
}

/** The solution must follow every path that is not ticked, which shows that it is feasible. */
function reviewInfeasible(
  goal: GoalOf<"infeasible">,
  subject: TaskSubject,
  run: Run | undefined,
): GoalReview {
  const verdicts = judgeRequirements(withPathsOf(goal, subject.code(goal.criterion)), {
    tests: run?.tests ?? [],
  });
  const wrong = verdicts.filter(({ key, status }) => goal.keys.includes(key) === (status === "met"));
  const followed = wrong.find(({ status }) => status === "met");
  const problem = followed
    ? `${followed.metBy[0]} follows a path that is ticked as infeasible.`
    : "Your tests must follow each path that is not ticked, to show that it is feasible.";
  return wrong.length > 0
    ? { problem, summary: "", shortfalls: wrong }
    : { summary: "Your tests follow all the others.", shortfalls: [] };
}

function reviewMark({ share, summary, shortfalls }: Mark, proved: string[]): GoalReview {
  return {
    problem: share < 1 ? "Your solution falls short." : undefined,
    summary,
    shortfalls: shortfalls.map((each) => ({ ...each, isProved: proved.includes(each.key) })),
  };
}

function reviewAnswer(problem: string | undefined): GoalReview {
  return { problem, summary: problem ? "" : "Ready.", shortfalls: [] };
}

async function reviewNetTask(
  { sandbox, parse, signal }: ReviewTools,
  task: Task,
  net: TaskNet,
  solution: MarkedWork,
): Promise<TaskReview> {
  const goals: GoalReview[] = [];
  for (const goal of task.goals) {
    const flaw = goal.kind === "expose" ? flawOfVersions(parse, task, goal) : undefined;
    if (!isOnNet(goal)) goals.push(reviewAnswer(tryFlaw(goal, task, subjectOf(parse, task))));
    else goals.push(flaw ? reviewAnswer(flaw) : await reviewOnNet(sandbox, goal, net, solution.net, signal));
  }
  return { goals, causes: [] };
}

export async function reviewTask(tools: ReviewTools, task: Task, solution: MarkedWork): Promise<TaskReview> {
  if (task.goals.length === 0) return { problem: "Add a goal.", goals: [], causes: [] };
  return task.net
    ? reviewNetTask(tools, task, task.net, solution)
    : reviewCodeTask(tools, task, solution.tests);
}

async function problemIn(work: Promise<void>): Promise<string | undefined> {
  try {
    return void (await work);
  } catch (error) {
    if (error instanceof CannotRun) return error.message;
    throw error;
  }
}

function troublesIn({ problem, goals, causes }: TaskReview): number {
  return problem ? Infinity : goals.filter((goal) => goal.problem).length + causes.length;
}

/** The solution runs with the files that students get, so that one which they would lack is noticed. */
async function reviewCodeTask(tools: ReviewTools, task: Task, tests: string): Promise<TaskReview> {
  const { sandbox, parse, signal } = tools;
  if (isBareGraph(task)) return reviewGoals(tools, task, tests);
  const invalid = await problemIn(requireValid(sandbox, task.source, sourceOf(task), signal));
  if (invalid) return { problem: invalid, goals: [], causes: [] };
  const files = filesForSolution(parse, task, tests);
  const review = await reviewGoals(tools, { ...task, files }, tests);
  if (troublesIn(review) > 0 && files.length < task.files.length) {
    const whole = await reviewGoals(tools, task, tests);
    if (troublesIn(whole) < troublesIn(review)) return { ...review, problem: LACKS_A_FILE };
  }
  return isSound(review) ? { ...review, problem: await flawOfStarter(sandbox, parse, task, signal) } : review;
}

async function reviewGoals(tools: ReviewTools, task: Task, tests: string): Promise<TaskReview> {
  const { sandbox, parse, signal } = tools;
  const subject = subjectOf(parse, task);
  const flaws = task.goals.map((goal) => tryFlaw(goal, task, subject));
  for (const [index, goal] of task.goals.entries())
    if (goal.kind === "faults")
      flaws[index] ??= await problemIn(requireLoadable(sandbox, task, goal, signal));

  // Checking which paths are infeasible takes a run too, which a goal of this kind brings about.
  const toRun = task.goals.map((goal, index): Goal => {
    if (flaws[index]) return { ...goal, kind: "complexity" };
    return goal.kind === "infeasible" ? { ...goal, kind: "criterion", waived: [] } : goal;
  });
  const marked = await markTask(
    sandbox,
    { ...task, goals: toRun },
    subject,
    { tests, answers: {} },
    { signal },
  );
  const run = marked.run && { ...marked.run, tests: marked.run.tests.filter(counts) };
  const goals: GoalReview[] = [];
  for (const [index, goal] of task.goals.entries()) {
    const mark = at(marked.marks, index);
    if (flaws[index]) goals.push(reviewAnswer(flaws[index]));
    else if (goal.kind === "infeasible") goals.push(reviewInfeasible(goal, subject, marked.run));
    else if (!needsTests(goal)) goals.push(reviewAnswer(undefined));
    else {
      const isProvable = goal.kind === "criterion" && goal.criterion !== "basis" && mark.share < 1 && run;
      goals.push(
        reviewMark(mark, isProvable ? await provedKeys(tools, subject.code(goal.criterion), run) : []),
      );
    }
  }
  return { problem: marked.problem, goals, causes: marked.causes };
}
