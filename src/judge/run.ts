import { z } from "zod/mini";
import {
  type CallTrace,
  coverageSchema,
  type Project,
  type TestRequest,
  type TestResult,
  testResultSchema,
  traceSchema,
} from "../sandbox/protocol";
import { RuntimeLost, type Sandbox } from "../sandbox/sandbox";

const SECONDS_PER_TEST = 5;
/** Probes slow a test down, and it must not time out for that. */
const PROBE_SLOWDOWN = 3;

const testRunSchema = z.extend(testResultSchema, { line: z.int(), traces: z.array(traceSchema) });
export type TestRun = z.infer<typeof testRunSchema>;

/** All that came of running a test file. It depends on no graph, so any criterion can judge it. */
export const runSchema = z.object({
  tests: z.array(testRunSchema),
  coverage: coverageSchema,
  output: z.string(),
});
export type Run = z.infer<typeof runSchema>;

/** The tests could not be run at all. */
export class CannotRun extends Error {
  constructor(
    message: string,
    readonly output = "",
  ) {
    super(message);
  }
}

export interface RunOptions {
  signal?: AbortSignal;
  seconds?: number;
  /** Called with the results so far, and how many tests there are. */
  onProgress?: (results: TestRun[], total: number) => void;
}

function patienceFor(seconds: number): number {
  return seconds * 2 + 5;
}

function casualty(name: string, { reason }: RuntimeLost): TestResult {
  return reason === "hung"
    ? {
        name,
        outcome: "timeout",
        message: "Timed out",
        advice: "It was stuck in one long operation, so Python was restarted.",
      }
    : {
        name,
        outcome: "error",
        message: "Python crashed",
        advice: "It was restarted. Look for os._exit, endless recursion or a huge allocation.",
      };
}

export function ranOutOfStack({ reason, message }: RuntimeLost): boolean {
  return reason === "crashed" && /stack|recursion/i.test(message);
}

export const TOO_DEEP = "The code may be nested too deeply, as a chain of hundreds of elifs or operators is.";

/** Runs the tests until a run survives. One that crashes Python is tried with less recursion, then left out. */
async function measure(
  sandbox: Sandbox,
  request: TestRequest,
  { signal, onProgress }: RunOptions,
): Promise<Run> {
  const results = new Map<string, TestRun>();
  let lines = new Map<string, number>();
  const keep = (result: TestResult): void =>
    void results.set(result.name, { ...result, line: lines.get(result.name) ?? 1, traces: [] });
  const tests = (): TestRun[] => [...lines.keys()].flatMap((name) => results.get(name) ?? []);

  for (;;) {
    let running: string | undefined;
    try {
      const { problem, output, coverage } = await sandbox.request("measure", request, {
        signal,
        patience: patienceFor(request.seconds),
        onEvent: (event) => {
          if (event.type === "collected") lines = new Map(event.tests.map(({ name, line }) => [name, line]));
          if (event.type === "started") running = event.name;
          if (event.type !== "result") return;
          keep(event.result);
          onProgress?.(tests(), lines.size);
        },
      });
      if (!coverage) throw new CannotRun(problem ?? "pytest gave no result.", output);
      return { tests: tests(), coverage, output };
    } catch (error) {
      if (!(error instanceof RuntimeLost)) throw error;
      if (running === undefined || request.skip.includes(running)) {
        const what = error.reason === "hung" ? "got stuck" : "crashed";
        throw new CannotRun(
          `Python ${what} while importing the files, and was restarted. Look at their top-level code.${ranOutOfStack(error) ? ` ${TOO_DEEP}` : ""}`,
          error.message,
        );
      }
      const worthRetrying = ranOutOfStack(error) && !request.shallow.includes(running);
      (worthRetrying ? request.shallow : request.skip).push(running);
      if (!worthRetrying) keep(casualty(running, error));
    }
  }
}

/** A test that kills Python only when probed keeps its result, and has no traces. */
async function trace(
  sandbox: Sandbox,
  request: TestRequest,
  signal: AbortSignal | undefined,
): Promise<Map<string, CallTrace[]>> {
  const traces = new Map<string, CallTrace[]>();
  for (;;) {
    let running: string | undefined;
    try {
      await sandbox.request("trace", request, {
        signal,
        patience: patienceFor(request.seconds),
        onEvent: (event) => {
          if (event.type === "started") running = event.name;
          if (event.type === "traces") traces.set(event.name, event.traces);
        },
      });
      return traces;
    } catch (error) {
      if (!(error instanceof RuntimeLost)) throw error;
      if (running === undefined || request.skip.includes(running)) {
        throw new CannotRun(
          `The tests ran, but tracing them crashed Python.${ranOutOfStack(error) ? ` ${TOO_DEEP}` : ""}`,
          error.message,
        );
      }
      request.skip.push(running);
    }
  }
}

/** Runs a test file twice: as written for results and coverage, then with probes for traces. */
export async function runTests(
  sandbox: Sandbox,
  project: Project,
  tests: string,
  options: RunOptions = {},
): Promise<Run> {
  const seconds = options.seconds ?? SECONDS_PER_TEST;
  const request: TestRequest = { project, tests, seconds, skip: [], shallow: [], endless: [] };
  const run = await measure(sandbox, request, options);
  const endless = run.tests.filter(({ outcome }) => outcome === "timeout").map(({ name }) => name);
  const traces = await trace(
    sandbox,
    { ...request, endless, seconds: seconds * PROBE_SLOWDOWN },
    options.signal,
  );
  return { ...run, tests: run.tests.map((test) => ({ ...test, traces: traces.get(test.name) ?? [] })) };
}
