import { proveMissed } from "../judge/prover";
import { judgeRequirements } from "../judge/requirements";
import { CannotRun, type Run } from "../judge/run";
import { requireValid } from "../judge/source";
import { at } from "../paths/graph/types";
import type { ParsePython } from "../paths/syntax/parser";
import type { Sandbox } from "../sandbox/sandbox";
import type { Z3 } from "../sandbox/z3/z3";
import type { Goal, GoalOf, Task, TaskNet } from "../workspace/exercise-schema";
import { counts } from "./exercise";
import { type GoalReview, isOnNet, type Mark, needsTests, suits } from "./goals";
import { type MarkedWork, markTask } from "./marking";
import { reviewOnNet } from "./nets/review";
import { isBareGraph, sourceOf, subjectOf, type TaskSubject } from "./subject";

// Checks a task against its author's solution, so that no student is set a goal that cannot be met.

export interface TaskReview {
  problem?: string;
  /** In the order of the goals. */
  goals: GoalReview[];
  uncounted: string[];
}

export interface ReviewTools {
  sandbox: Sandbox;
  z3: Z3;
  parse: ParsePython;
  signal?: AbortSignal;
}

const MOST_TO_WRITE = 60;
const PROOF_SECONDS = 10;

export function isSound({ problem, goals }: TaskReview): boolean {
  return !problem && goals.every((goal) => !goal.problem);
}

function flawOf(goal: Goal, task: Task, subject: TaskSubject): string | undefined {
  if (!suits(goal, task)) return "This goal does not suit the task. Remove it.";
  if (goal.kind === "choice") {
    const isWhole = goal.question.trim() && goal.options.every(({ text }) => text.trim());
    return isWhole && goal.options[goal.right] ? undefined : "Fill in the question and each option.";
  }
  if (needsTests(goal) || goal.kind === "infeasible") subject.code("minimal");
  if (goal.kind === "faults") {
    const same = task.faults?.find(({ text }) => text === sourceOf(task));
    if (same) return `"${same.name}" is the same as the source. Put a fault in it.`;
    return task.faults?.length ? undefined : "Add a faulty version.";
  }
  if (!("criterion" in goal)) return void subject.graph("minimal");
  const { requirements, caveat } = subject.graph(goal.criterion);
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
  const verdicts = judgeRequirements(subject.code(goal.criterion), { tests: run?.tests ?? [] });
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
  for (const goal of task.goals)
    goals.push(
      isOnNet(goal)
        ? await reviewOnNet(sandbox, goal, net, solution.net, signal)
        : reviewAnswer(tryFlaw(goal, task, subjectOf(parse, task))),
    );
  return { goals, uncounted: [] };
}

export async function reviewTask(tools: ReviewTools, task: Task, solution: MarkedWork): Promise<TaskReview> {
  if (task.goals.length === 0) return { problem: "Add a goal.", goals: [], uncounted: [] };
  return task.net
    ? reviewNetTask(tools, task, task.net, solution)
    : reviewCodeTask(tools, task, solution.tests);
}

async function reviewCodeTask(tools: ReviewTools, task: Task, tests: string): Promise<TaskReview> {
  const { sandbox, parse, signal } = tools;
  const subject = subjectOf(parse, task);
  const flaws = task.goals.map((goal) => tryFlaw(goal, task, subject));
  try {
    const versions = [{ name: task.source, text: sourceOf(task) }, ...(task.faults ?? [])];
    for (const { name, text } of isBareGraph(task) ? [] : versions)
      await requireValid(sandbox, name, text, signal);
  } catch (error) {
    if (error instanceof CannotRun) return { problem: error.message, goals: [], uncounted: [] };
    throw error;
  }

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
  return { problem: marked.problem, goals, uncounted: marked.uncounted };
}
