import { CannotRun } from "../base/errors";
import { counted } from "../base/text/plurals";
import { type Run, runTests } from "../paths/run/run";
import { requireValid } from "../paths/run/source";
import { describeProject, withFile } from "../project/project";
import { RuntimeLost, type Sandbox } from "../runtime/sandbox";
import type { Task, Work } from "../workspace/exercise-schema";
import {
  type Cause,
  filesNotTaken,
  testsNotRun,
  testsOfOtherCode,
  uncountedTests,
  unsteadyTests,
} from "./causes";
import { counts, testsPathOfTask } from "./exercise";
import { isDeferred, isOnNet, isWritten, type Mark, needsTests, unmet } from "./goals";
import { markOnNet } from "./nets/marking";
import { MARKING_SEED } from "./seed";
import type { TaskSubject } from "./subject";
import { markTested } from "./tested";
import { markWritten } from "./written";

export interface TaskMarks {
  /** In the order of the goals. */
  marks: Mark[];
  /** Why the tests could not be marked at all. */
  problem?: string;
  /** Why tests that were written earn nothing. */
  causes: Cause[];
  run?: Run;
}

export interface MarkingOptions {
  signal?: AbortSignal;
  /** A run of just these tests on the task's own files, if there is one already. One from another seed is made again. */
  run?: Run;
  /** The longest that the tests may take in all. */
  seconds?: number;
}

const SECONDS_PER_TASK = 120;

const NO_TEST = "There is no test yet.";
const DEFERRED: Mark = { share: 0, summary: "Marked when it is graded.", shortfalls: [], isDeferred: true };

export type MarkedWork = Pick<Work, "tests" | "answers" | "net" | "files">;
/** By the goal's position. Those that need something to be run start as `undefined`. */
type Marks = (Mark | undefined)[];

function fallsShort({ goals }: Task, marks: Marks): boolean {
  return goals.some((goal, index) => needsTests(goal) && marks[index]?.share !== 1);
}

async function markTests(
  sandbox: Sandbox,
  task: Task,
  subject: TaskSubject,
  tests: string,
  marks: Marks,
  { signal, run: known }: MarkingOptions,
): Promise<Partial<TaskMarks>> {
  const module = subject.parse(tests);
  if (!/test/i.test(tests)) return { causes: testsNotRun(module, [], task) };
  const testsPath = testsPathOfTask(task);
  const project = describeProject(withFile(task.files, testsPath, tests), task.source);
  await requireValid(sandbox, testsPath, tests, signal);
  const run =
    known?.seed === MARKING_SEED
      ? known
      : await runTests(sandbox, project, testsPath, { signal, seed: MARKING_SEED });
  const unsteady = new Set<string>();
  const evidence = { sandbox, project, testsPath, signal, unsteady, tests: run.tests.filter(counts) };
  for (const [index, goal] of task.goals.entries()) {
    if (marks[index] || !needsTests(goal)) continue;
    const mark = await markTested(goal, task, subject, evidence);
    const summary = module.functions.length > 0 ? "No test counts." : NO_TEST;
    marks[index] = evidence.tests.length > 0 ? mark : { ...mark, share: 0, summary };
  }
  const isShort = fallsShort(task, marks);
  const causes = [
    ...(isShort ? testsOfOtherCode(module, run.tests, task, subject.code("minimal").focal) : []),
    ...testsNotRun(module, run.tests, task),
    ...uncountedTests(run.tests),
    ...(isShort ? unsteadyTests([...unsteady]) : []),
  ];
  return { run, causes };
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
  const finish = ({ causes = [], ...rest }: Partial<TaskMarks>, otherwise = NO_TEST): TaskMarks => {
    const isShort = fallsShort(task, marks);
    return {
      marks: marks.map((mark) => mark ?? unmet(otherwise)),
      causes: [...(isShort ? filesNotTaken(task, work.files) : []), ...causes],
      ...rest,
    };
  };
  // Tests for hidden versions alone are still run, to tell of those that would not count.
  if (!marks.includes(undefined) && !options.run) return finish({});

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
