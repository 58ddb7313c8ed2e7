import { CannotRun } from "../../base/errors";
import { RuntimeLost } from "../../runtime/channel";
import type { Sandbox } from "../../runtime/sandbox";
import { describeProblem } from "../syntax/causes";
import { excessOf } from "../syntax/limits";
import type { Generated } from "../test-file/test-file";
import type { RunContext } from "./context";
import { ranOutOfStack, TOO_DEEP } from "./run";

/** Throws unless CPython compiles the text. tree-sitter alone lets some invalid code through. */
export async function requireValid(
  sandbox: Sandbox,
  path: string,
  text: string,
  signal?: AbortSignal,
): Promise<void> {
  const explain = (error: unknown): never => {
    const isDeep = error instanceof RuntimeLost && ranOutOfStack(error);
    throw isDeep ? new CannotRun(`Python cannot compile ${path}. ${TOO_DEEP}`) : error;
  };
  const problem =
    excessOf(text) ?? (await sandbox.request("check", { text }, { signal }).catch(explain)).problem;
  if (problem) throw new CannotRun(describeProblem(path, problem, text));
}

/** The tests that CPython compiles. The writer has only tree-sitter, which lets some invalid code through. */
export async function onlyValid(
  { sandbox, signal, onNote }: RunContext,
  tests: Generated[],
): Promise<Generated[]> {
  const compiles = async (some: Generated[]): Promise<boolean> => {
    const text = some.flatMap(({ imports, write }) => [...imports, write("test")]).join("\n");
    return !(await sandbox.request("check", { text }, { signal })).problem;
  };
  if (tests.length === 0 || (await compiles(tests))) return tests;
  const valid: Generated[] = [];
  for (const test of tests) {
    if (await compiles([test])) valid.push(test);
    else onNote?.(`Left out ${test.names[0]}, which could not be written as valid Python.`);
  }
  return valid;
}
