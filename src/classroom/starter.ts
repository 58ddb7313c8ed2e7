import { CannotRun } from "../base/errors";
import { runTests } from "../paths/run/run";
import { requireValid } from "../paths/run/source";
import type { ParsePython } from "../paths/syntax/parser";
import { describeProject, withFile } from "../project/project";
import type { Sandbox } from "../runtime/sandbox";
import type { Task } from "../workspace/exercise-schema";
import { starterFor, testsPathOfTask } from "./exercise";
import { givenFiles } from "./given-files";
import { needsTests } from "./goals";
import { markTask } from "./marking";
import { MARKING_SEED } from "./seed";
import { subjectOf } from "./subject";

const STARTER = "The test file that students start with";

/** Why students cannot begin with the task's first test file: it does not load, or leaves nothing to do. */
export async function flawOfStarter(
  sandbox: Sandbox,
  parse: ParsePython,
  task: Task,
  signal?: AbortSignal,
): Promise<string | undefined> {
  const { starter: tests, source } = task;
  if (tests.trim() === "" || tests === starterFor(task.files, source, task.function)) return undefined;
  const [files, goals, path] = [
    givenFiles(parse, task),
    task.goals.filter(needsTests),
    testsPathOfTask(task),
  ];
  try {
    await requireValid(sandbox, path, tests, signal);
    const run = await runTests(sandbox, describeProject(withFile(files, path, tests), source), path, {
      signal,
      seed: MARKING_SEED,
    });
    const given = { ...task, files, goals };
    const { marks } = await markTask(
      sandbox,
      given,
      subjectOf(parse, task),
      { tests, answers: {} },
      { signal, run },
    );
    return goals.length > 0 && marks.every(({ share }) => share === 1)
      ? `${STARTER} already meets every goal for tests. Leave students something to write.`
      : undefined;
  } catch (error) {
    if (error instanceof CannotRun) return `${STARTER} cannot be run. ${error.message}`;
    throw error;
  }
}
