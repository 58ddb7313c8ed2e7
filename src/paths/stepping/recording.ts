import { CannotRun } from "../../base/errors";
import { RuntimeLost } from "../../runtime/channel";
import type { CallTrace, ReplyOf } from "../../runtime/protocol";
import type { Graph } from "../graph/types";
import type { RunContext } from "../run/context";
import { type Run, ranOutOfStack } from "../run/run";
import type { TestVerdict } from "../run/verdicts";
import type { PythonFunction } from "../syntax/functions";
import { walk } from "../trace/walk";
import type { CallForm } from "./call";

const SECONDS_FOR_A_TEST = 5;
const SECONDS_FOR_AN_INPUT = 3;
const SILENT_SECONDS = 15;

type RecordingContext = Pick<RunContext, "sandbox" | "project" | "signal"> & { focal: PythonFunction };

/** Deep recursion can kill Python, so a second try gets less of it. */
async function withShallowRetry<T extends { problem: string | null }>(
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

/** Runs the file again as far as one test, from the seed of the run on show. */
export async function recordTest(
  { sandbox, project, focal, signal }: RecordingContext,
  tests: string,
  name: string,
  { seed = 0, tests: results = [] }: Partial<Run> = {},
): Promise<ReplyOf<"stepTest">> {
  // One that crashed Python or never ended would only do so again.
  const skip = results
    .filter((each) => each.name !== name && (each.isUntraced || each.outcome === "timeout"))
    .map((each) => each.name);
  const request = { project, line: focal.line, seconds: SECONDS_FOR_A_TEST, tests, name, seed, skip };
  const reply = await withShallowRetry((isShallow) =>
    sandbox.request("stepTest", { ...request, isShallow }, { signal, silenceSeconds: SILENT_SECONDS }),
  );
  if (!reply.result) throw new CannotRun(`There is no test ${name} now. Run the tests again.`);
  if (reply.steps.length === 0)
    throw new CannotRun(`This time ${name} did not call ${focal.name}, so it has no steps there.`);
  return reply;
}

/** Whether a test went otherwise than in the run on show, as one that reads the clock can. */
export function wentAnotherWay(
  graph: Graph,
  { test, walks, mayHaveFollowed }: TestVerdict,
  { result, traces }: ReplyOf<"stepTest">,
): boolean {
  const taken = new Set(walks.flatMap(({ edges }) => edges));
  const isNew = (trace: CallTrace): boolean => walk(graph, trace).edges.some((edge) => !taken.has(edge));
  return result?.outcome !== test.outcome || (!mayHaveFollowed && traces.some(isNew));
}

export function recordInput(
  { sandbox, project, focal, signal }: RecordingContext,
  form: CallForm,
  typed: { setUp: string; arguments: string },
): Promise<ReplyOf<"tryInput">> {
  // A comment after the arguments must not take the closing bracket with it.
  const call = `${form.opening}${form.parameters === undefined ? "" : typed.arguments.trim()}\n${form.closing}`;
  const input = { setUp: typed.setUp, call, isStatement: form.isStatement };
  const request = { project, line: focal.line, seconds: SECONDS_FOR_AN_INPUT, ...input };
  return withShallowRetry((isShallow) =>
    sandbox.request("tryInput", { ...request, isShallow }, { signal, silenceSeconds: SILENT_SECONDS }),
  );
}
