import { describeProject, withFile } from "../judge/project";
import { CannotRun, type Run, runTests, type TestRun } from "../judge/run";
import { requireValid } from "../judge/source";
import { at } from "../paths/graph/types";
import { RuntimeLost, type Sandbox } from "../sandbox/sandbox";
import type { Goal, Task, Work } from "../workspace/exercise-schema";
import { counts, testsPathOfTask } from "./exercise";
import { type Mark, needsTests } from "./goals";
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

export function isDeferred(goal: Goal, { faults }: Task): boolean {
  return goal.kind === "faults" && faults === undefined;
}

/** The page and the grader both mark with this, always on the task's own source. */
export async function markTask(
  sandbox: Sandbox,
  task: Task,
  subject: TaskSubject,
  { tests, answers }: Pick<Work, "tests" | "answers">,
  options: MarkingOptions = {},
): Promise<TaskMarks> {
  const unmarked = (summary: string): Mark => ({ share: 0, summary, shortfalls: [] });
  const marks = task.goals.map((goal) => {
    if (isDeferred(goal, task)) return DEFERRED;
    return needsTests(goal) ? undefined : markWritten(goal, subject, answers[goal.id]);
  });
  const finish = (summary: string, rest: Partial<TaskMarks>): TaskMarks => ({
    marks: marks.map((mark) => mark ?? unmarked(summary)),
    uncounted: [],
    ...rest,
  });
  if (!marks.includes(undefined) || !/test/i.test(tests)) return finish("There is no test yet.", {});

  const seconds = options.seconds ?? SECONDS_PER_TASK;
  const timeUp = AbortSignal.timeout(seconds * 1000);
  const signal = AbortSignal.any([timeUp, ...(options.signal ? [options.signal] : [])]);
  const testsPath = testsPathOfTask(task);
  const project = describeProject(withFile(task.files, testsPath, tests), task.source);
  try {
    await requireValid(sandbox, testsPath, tests, signal);
    const run = options.run ?? (await runTests(sandbox, project, testsPath, { signal }));
    const evidence = { sandbox, project, testsPath, signal, tests: run.tests.filter(counts) };
    const uncounted = run.tests
      .filter((test) => !counts(test))
      .map(({ name, outcome }) => `${name} ${WHY_NOT[outcome]}, so it does not count.`);
    for (const [index, goal] of task.goals.entries()) {
      if (marks[index] || !needsTests(goal)) continue;
      marks[index] = await markTested(goal, task, subject, evidence);
      if (evidence.tests.length === 0) marks[index] = { ...at(marks, index), share: 0 } as Mark;
    }
    return finish("", { run, uncounted });
  } catch (error) {
    options.signal?.throwIfAborted();
    const failed = "The tests could not be run.";
    if (timeUp.aborted)
      return finish(failed, { problem: `The tests were stopped after ${seconds} seconds.` });
    if (error instanceof CannotRun) return finish(failed, { problem: error.message });
    if (error instanceof RuntimeLost) return finish(failed, { problem: "The tests crashed Python." });
    throw error;
  }
}
