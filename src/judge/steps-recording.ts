import type { PythonFunction } from "../paths/syntax/functions";
import type { Project, ReplyOf } from "../sandbox/protocol";
import { RuntimeLost, type Sandbox } from "../sandbox/sandbox";
import { CannotRun, ranOutOfStack } from "./run";
import type { CallForm } from "./steps-call";

const SECONDS_FOR_A_TEST = 5;
const SECONDS_FOR_AN_INPUT = 3;
const SILENT_SECONDS = 15;

interface Subject {
  sandbox: Sandbox;
  project: Project;
  focal: PythonFunction;
  signal?: AbortSignal;
}

/** Deep recursion can kill Python, so a second try gets less of it. */
async function survive<T extends { problem: string | null }>(
  record: (isShallow: boolean) => Promise<T>,
): Promise<T> {
  try {
    const reply = await record(false).catch((error: unknown) => {
      if (error instanceof RuntimeLost && ranOutOfStack(error)) return record(true);
      throw error;
    });
    if (reply.problem) throw new CannotRun(reply.problem);
    return reply;
  } catch (error) {
    if (!(error instanceof RuntimeLost)) throw error;
    const what = error.reason === "hung" ? "got stuck in one long operation" : "crashed";
    throw new CannotRun(`Python ${what}, and was restarted. There are no steps to show.`, error.message);
  }
}

/** Runs one test by itself. */
export async function recordTest(
  { sandbox, project, focal, signal }: Subject,
  tests: string,
  name: string,
): Promise<ReplyOf<"stepTest">> {
  const request = { project, line: focal.line, seconds: SECONDS_FOR_A_TEST, tests, name };
  const reply = await survive((isShallow) =>
    sandbox.request("stepTest", { ...request, isShallow }, { signal, patience: SILENT_SECONDS }),
  );
  if (!reply.result) throw new CannotRun(`There is no test ${name} now. Run the tests again.`);
  if (reply.steps.length === 0)
    throw new CannotRun(`Run by itself, ${name} does not call ${focal.name}, so it has no steps there.`);
  return reply;
}

export function recordInput(
  { sandbox, project, focal, signal }: Subject,
  form: CallForm,
  typed: { setUp: string; arguments: string },
): Promise<ReplyOf<"tryInput">> {
  // A comment after the arguments must not take the closing bracket with it.
  const call = `${form.opening}${form.parameters === undefined ? "" : typed.arguments.trim()}\n${form.closing}`;
  const { isStatement } = form;
  const request = {
    project,
    line: focal.line,
    seconds: SECONDS_FOR_AN_INPUT,
    setUp: typed.setUp,
    call,
    isStatement,
  };
  return survive((isShallow) =>
    sandbox.request("tryInput", { ...request, isShallow }, { signal, patience: SILENT_SECONDS }),
  );
}
