import { cachedPerObject } from "../../base/collections";
import { counted } from "../../base/text/plurals";
import { describeProject } from "../../project/project";
import { importableProject } from "../../races/backends/tasks/importable";
import { pythonExecutor } from "../../races/backends/tasks/python";
import { type Learned, learnSubject } from "../../races/learning/learn";
import { summaryOf } from "../../races/oracle/summary";
import { searchRaces } from "../../races/search/search";
import type { MarkingContext, TaskContext } from "../goals/kind";
import { firstSourceOf, ownSourceIn, withSource } from "../modes";
import type { TaskCode } from "../task-code";
import { type GoalMark, met, unmet } from "./marks";

// Marks a goal of the kind `mend`. The net is learned from the code that students get, which is right one call at a
// time. So no solution is needed, and a class that merely does less fails.

/** A count and not a time, so that a mark is the same on any machine. */
const RUNS = 600;

const learnedOf = cachedPerObject((_: TaskCode) => new Map<string, Learned>());

export async function learnedFor(
  { make }: { make: string },
  { task, code, sandbox, signal }: TaskContext,
): Promise<Learned> {
  const project = describeProject(withSource(task, firstSourceOf(task)).files, task.source);
  const options = { near: task.function ?? "", make: make.trim() || undefined, signal };
  const learned = learnedOf(code).get(make) ?? (await learnSubject(sandbox, project, options));
  learnedOf(code).set(make, learned);
  return learned;
}

export async function markMend(goal: { make: string }, context: MarkingContext): Promise<GoalMark> {
  const { task, work, sandbox, signal } = context;
  const { model, binding, subject } = await learnedFor(goal, context);
  const { files } = importableProject(
    describeProject(withSource(task, ownSourceIn(work, task)).files, task.source),
  );
  const { usesThreads } = subject;
  const executor = pythonExecutor(sandbox, model, { ...binding, files }, usesThreads);
  const limits = { maxRuns: RUNS, seconds: Infinity, secondsAfterFailure: 0, usesThreads, signal };
  const { failures, errors, runs } = await searchRaces(model, executor, limits);
  const [first] = failures.toSorted((one, other) => one.foundAt - other.foundAt);
  if (first)
    return unmet("The search found a failure.", `After ${first.scenario.title}: ${summaryOf(model, first)}`);
  if (errors[0]) return unmet("It could not be searched.", errors[0].verdict.message);
  return met(`No failure in ${counted(runs, "run")}.`);
}
