import { CannotRun } from "../../base/errors";
import { counted } from "../../base/text/plurals";
import { runMutants } from "../../paths/mutation/run";
import { type Run, runTests } from "../../paths/run/run";
import { requireValid } from "../../paths/run/validity";
import { RuntimeLost } from "../../runtime/channel";
import type { MarkingContext, TaskContext } from "../goals/kind";
import { type Goal, isDeferred, isOnNet, isWritten, kindOf, needsTests } from "../goals/kinds";
import type { Task } from "../schema";
import { MARKING_SEED } from "../seed";
import { counts, type MarkedWork, projectWith, testsPathOfTask } from "../task";
import {
  type Cause,
  filesNotTaken,
  flakyTests,
  testsNotRun,
  testsOfOtherCode,
  uncountedTests,
} from "./causes";
import { type GoalMark, unmet } from "./marks";

export interface TaskMarks {
  /** In the order of the goals. */
  marks: GoalMark[];
  /** Why the tests could not be marked at all. */
  problem?: string;
  /** Why tests that were written earn nothing. */
  causes: Cause[];
  run?: Run;
}

export interface MarkingOptions {
  /** A run of just these tests on the task's own files, if there is one already. It is ignored if it had another seed. */
  run?: Run;
  /** Runs the tests even if no goal is marked on them. */
  alwaysRuns?: boolean;
  /** The longest that the tests may take in all. */
  seconds?: number;
}

const SECONDS_PER_TASK = 120;

const NO_TEST = "There is no test yet.";
const DEFERRED: GoalMark = { ...unmet("Marked when it is graded."), isDeferred: true };

/** In the order of the goals. A goal that has not been marked yet has `undefined`. */
type Marks = (GoalMark | undefined)[];

function fallsShort({ goals }: Task, marks: Marks): boolean {
  return goals.some((goal, index) => needsTests(goal) && marks[index]?.share !== 1);
}

async function markGoal(
  goal: Goal,
  context: TaskContext & Pick<MarkingContext, "work"> & Partial<MarkingContext>,
): Promise<GoalMark> {
  const given = context.work.answers[goal.id];
  const [answer, ticked] = [typeof given === "string" ? given.trim() : "", Array.isArray(given) ? given : []];
  if (isWritten(goal) && answer === "" && ticked.length === 0) return unmet("Not answered.");
  return kindOf(goal).mark(goal, { tests: [], runOn: async () => [], ...context, answer, ticked });
}

/** Runs a test file on the task's own files, unless `known` is such a run. It throws `CannotRun` if that does not load. */
export async function runOnTask(
  { task, sandbox, signal }: TaskContext,
  tests: string,
  known?: Run,
): Promise<Run> {
  const path = testsPathOfTask(task);
  await requireValid(sandbox, path, tests, signal);
  if (known?.seed === MARKING_SEED) return known;
  return runTests(sandbox, projectWith(task, tests), path, { signal, seed: MARKING_SEED });
}

async function markTests(
  context: TaskContext<Task>,
  work: MarkedWork,
  marks: Marks,
  known?: Run,
): Promise<Partial<TaskMarks>> {
  const { task, code, sandbox, signal } = context;
  const module = code.parse(work.tests);
  if (!/test/i.test(work.tests)) return { causes: testsNotRun(module, [], task) };
  const run = await runOnTask(context, work.tests, known);
  const [project, path] = [projectWith(task, work.tests), testsPathOfTask(task)];
  const tests = run.tests.filter(counts);
  const names = tests.map(({ name }) => name);
  const flaky = new Set<string>();
  const onKillers = (killers: string[]): void => {
    for (const name of names) if (!killers.includes(name)) flaky.add(name);
  };
  const runOn: MarkingContext["runOn"] = (versions) =>
    runMutants(sandbox, project, path, versions, { tests: names, signal, onKillers });
  for (const [index, goal] of task.goals.entries()) {
    if (marks[index] || !needsTests(goal)) continue;
    const mark = await markGoal(goal, { ...context, work, tests, runOn });
    const summary = module.functions.length > 0 ? "No test counts." : NO_TEST;
    marks[index] = tests.length > 0 ? mark : { ...mark, share: 0, summary };
  }
  const isShort = fallsShort(task, marks) || !task.goals.some(needsTests);
  const causes = [
    ...(isShort ? testsOfOtherCode(module, run.tests, task, code.analysis().focal) : []),
    ...testsNotRun(module, run.tests, task),
    ...uncountedTests(run.tests),
    ...(isShort ? flakyTests([...flaky]) : []),
  ];
  return { run, causes };
}

/** The page and the grader both mark with this, always on the task's own source or net. */
export async function markTask(
  context: TaskContext<Task>,
  work: MarkedWork,
  options: MarkingOptions = {},
): Promise<TaskMarks> {
  const { task } = context;
  const marks: Marks = task.goals.map((goal) => (isDeferred(goal, task) ? DEFERRED : undefined));
  const markEach = async (isWanted: (goal: Goal) => boolean, signal?: AbortSignal): Promise<void> => {
    for (const [index, goal] of task.goals.entries())
      if (isWanted(goal)) marks[index] ??= await markGoal(goal, { ...context, signal, work });
  };
  const finish = ({ causes = [], ...rest }: Partial<TaskMarks>, otherwise = NO_TEST): TaskMarks => ({
    marks: marks.map((mark) => mark ?? unmet(otherwise)),
    causes: [...(fallsShort(task, marks) ? filesNotTaken(task, work.files) : []), ...causes],
    ...rest,
  });
  await markEach(isWritten, context.signal);
  // A known run is looked at even if every goal is deferred, to tell of the tests that would not count.
  if (!marks.includes(undefined) && !options.run && !options.alwaysRuns) return finish({});

  const seconds = options.seconds ?? SECONDS_PER_TASK;
  const timeUp = AbortSignal.timeout(seconds * 1000);
  const signal = AbortSignal.any([timeUp, ...(context.signal ? [context.signal] : [])]);
  try {
    if (!task.net) return finish(await markTests({ ...context, signal }, work, marks, options.run));
    await markEach(isOnNet, signal);
    return finish({});
  } catch (error) {
    context.signal?.throwIfAborted();
    const what = task.net ? "The scenarios" : "The tests";
    const fail = (problem: string): TaskMarks => finish({ problem }, `${what} could not be run.`);
    if (timeUp.aborted) return fail(`${what} were stopped after ${counted(seconds, "second")}.`);
    if (error instanceof CannotRun) return fail(error.message);
    if (error instanceof RuntimeLost) return fail(`${what} crashed Python.`);
    throw error;
  }
}
