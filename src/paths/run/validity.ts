import { CannotRun } from "../../base/errors";
import { RuntimeLost, type Sandbox } from "../../runtime/sandbox";
import { describeProblem } from "../syntax/causes";
import { excessOf } from "../syntax/limits";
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
