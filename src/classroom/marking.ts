import { describeProject, withFile } from "../judge/project";
import { CannotRun, type Run, runTests, type TestRun } from "../judge/run";
import { requireValid } from "../judge/source";
import { counted } from "../nets/counted";
import { RuntimeLost, type Sandbox } from "../sandbox/sandbox";
import type { Task, Work } from "../workspace/exercise-schema";
import { counts, testsPathOfTask } from "./exercise";
import { isDeferred, isOnNet, isWritten, type Mark, needsTests, unmet } from "./goals";
import { markOnNet } from "./nets/marking";
import type { TaskSubject } from "./subject";
import { markTested } from "./tested";
import { markWritten } from "./written";

export interface TaskMarks {
  /** In the order of the goals. */
  marks: Mark[];
  /** Why the tests could not be marked at all. */
  problem?: string;
  /** A sentence for each test that does not count. */
  uncounted: string[];
  run?: Run;
}

export interface MarkingOptions {
  signal?: AbortSignal;
  /** A run of just these tests on the task's own files, if there is one already. */
  run?: Run;
  /** The longest that the tests may take in all. */
  seconds?: number;
}

const SECONDS_PER_TASK = 120;

const WHY_NOT: Record<TestRun["outcome"], string> = {
  passed: "asserts nothing",
  failed: "fails",
  error: "ends in an error",
  skipped: "is skipped",
  timeout: "timed out",
};

const DEFERRED: Mark = { share: 0, summary: "Marked when it is graded.", shortfalls: [], isDeferred: true };

export type MarkedWork = Pick<Work, "tests" | "answers" | "net">;
/** By the goal's position. Those that need something to be run start as `undefined`. */
type Marks = (Mark | undefined)[];

async function markTests(
  sandbox: Sandbox,
  task: Task,
  subject: TaskSubject,
  tests: string,
  marks: Marks,
  { signal, run: known }: MarkingOptions,
): Promise<Partial<TaskMarks>> {
  if (!/test/i.test(tests)) return {};
  const testsPath = testsPathOfTask(task);
  const project = describeProject(withFile(task.files, testsPath, tests), task.source);
  await requireValid(sandbox, testsPath, tests, signal);
  const run = known ?? (await runTests(sandbox, project, testsPath, { signal }));
  const evidence = { sandbox, project, testsPath, signal, tests: run.tests.filter(counts) };
  for (const [index, goal] of task.goals.entries()) {
    if (marks[index] || !needsTests(goal)) continue;
    const mark = await markTested(goal, task, subject, evidence);
    marks[index] = evidence.tests.length > 0 ? mark : { ...mark, share: 0 };
  }
  const uncounted = run.tests
    .filter((test) => !counts(test))
    .map(({ name, outcome }) => `${name} ${WHY_NOT[outcome]}, so it does not count.`);
  return { run, uncounted };
}

/** The page and the grader both mark with this, always on the task's own source or net. */
export async function markTask(
  sandbox: Sandbox,
  task: Task,
  subject: TaskSubject,
  work: MarkedWork,
  options: MarkingOptions = {},
): Promise<TaskMarks> {
  const marks: Marks = task.goals.map((goal) => {
    if (isDeferred(goal, task)) return DEFERRED;
    return isWritten(goal) ? markWritten(goal, subject, work.answers[goal.id]) : undefined;
  });
  const finish = (rest: Partial<TaskMarks>, otherwise = "There is no test yet."): TaskMarks => ({
    marks: marks.map((mark) => mark ?? unmet(otherwise)),
    uncounted: [],
    ...rest,
  });
  if (!marks.includes(undefined)) return finish({});

  const seconds = options.seconds ?? SECONDS_PER_TASK;
  const timeUp = AbortSignal.timeout(seconds * 1000);
  const signal = AbortSignal.any([timeUp, ...(options.signal ? [options.signal] : [])]);
  try {
    if (!task.net)
      return finish(await markTests(sandbox, task, subject, work.tests, marks, { ...options, signal }));
    for (const [index, goal] of task.goals.entries())
      if (isOnNet(goal)) marks[index] ??= await markOnNet(sandbox, goal, task.net, work.net, signal);
    return finish({});
  } catch (error) {
    options.signal?.throwIfAborted();
    const what = task.net ? "The scenarios" : "The tests";
    const fail = (problem: string): TaskMarks => finish({ problem }, `${what} could not be run.`);
    if (timeUp.aborted) return fail(`${what} were stopped after ${counted(seconds, "second")}.`);
    if (error instanceof CannotRun) return fail(error.message);
    if (error instanceof RuntimeLost) return fail(`${what} crashed Python.`);
    throw error;
  }
}
