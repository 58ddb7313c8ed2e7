import { type Project, withFile } from "../../project/project";
import type { Sandbox } from "../../runtime/sandbox";
import type { ParsePython } from "../syntax/parser";
import { type Run, type RunOptions, runTests } from "./run";

/** The test file. Nothing else may change it during a job; `carryOver` joins the result to edits made meanwhile. */
export interface TestsFile {
  path: string;
  read(): string;
  write(text: string): void;
}

/** What it takes to try tests on a project. The solver, the LLM's tests and the mutants all start from it. */
export interface RunContext {
  sandbox: Sandbox;
  parse: ParsePython;
  project: Project;
  tests: Omit<TestsFile, "write">;
  signal?: AbortSignal;
  /** Says what is being done. Each status takes the place of the last. */
  onStatus?: (status: string) => void;
  /** Says something that the user should still see afterwards. */
  onNote?: (note: string) => void;
}

/** The project with the test file as it is now, or with another text in its place, and with no other tests. */
export function projectWithTests({ project, tests }: RunContext, text = tests.read()): Project {
  return { ...project, suite: undefined, files: withFile(project.files, tests.path, text) };
}

export function runAsTestFile(
  context: RunContext,
  text: string,
  { suite, onProgress }: Pick<Project, "suite"> & Pick<RunOptions, "onProgress"> = {},
): Promise<Run> {
  const { sandbox, tests, signal } = context;
  return runTests(sandbox, { ...projectWithTests(context, text), suite }, tests.path, { signal, onProgress });
}

/** A test file that is kept in memory while a job writes to it. */
export function inMemoryTestsFile(path: string, initial: string): TestsFile {
  let text = initial;
  const write = (changed: string): void => {
    text = changed;
  };
  return { path, read: () => text, write };
}
