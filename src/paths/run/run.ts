import { z } from "zod/mini";
import { CannotRun } from "../../base/errors";
import type { Project } from "../../project/project";
import { RuntimeLost } from "../../runtime/channel";
import {
  callsSchema,
  coverageSchema,
  type TestRequest,
  type TestResult,
  testResultSchema,
} from "../../runtime/protocol";
import type { Sandbox } from "../../runtime/sandbox";

const SECONDS_PER_TEST = 5;

const testRunSchema = z.extend(testResultSchema, { line: z.int(), ...callsSchema.shape });
export type TestRun = z.infer<typeof testRunSchema>;

/** All that came of running a test file. It depends on no graph, so any criterion can judge it. */
export const runSchema = z.object({
  tests: z.array(testRunSchema),
  coverage: coverageSchema,
  output: z.string(),
  /** What the `random` module started from, so that a test can be stepped through as it ran. */
  seed: z.optional(z.int()),
});
export type Run = z.infer<typeof runSchema>;

export interface RunOptions {
  signal?: AbortSignal;
  seconds?: number;
  /** For the `random` module. Without it each run draws other numbers, as it would natively. */
  seed?: number;
  /** Called with the results so far, and how many tests there are. */
  onProgress?: (results: TestRun[], total: number) => void;
}

/** What is reported of a test during which Python was lost. */
const RESULT_WHEN_LOST = {
  hung: {
    outcome: "timeout",
    message: "Timed out",
    advice: "It was stuck in one long operation, so Python was restarted.",
  },
  crashed: {
    outcome: "error",
    message: "Python crashed",
    advice: "It was restarted. Look for os._exit, endless recursion or a huge allocation.",
  },
} as const;

export function ranOutOfStack({ reason, message }: RuntimeLost): boolean {
  return reason === "crashed" && /stack|recursion/i.test(message);
}

export const TOO_DEEP = "The code may be nested too deeply, as a chain of hundreds of elifs or operators is.";

/**
 * Results, coverage and traces all come from one run: the first that survives. A test that crashes Python
 * is tried with less recursion, and then left out.
 */
export async function runTests(
  sandbox: Sandbox,
  project: Project,
  testsPath: string,
  options: RunOptions = {},
): Promise<Run> {
  const {
    signal,
    onProgress,
    seconds = SECONDS_PER_TEST,
    seed = Math.floor(Math.random() * 2 ** 31),
  } = options;
  const request: TestRequest = { project, tests: testsPath, seconds, seed, skip: [], shallow: [] };
  const results = new Map<string, TestRun>();
  let lines = new Map<string, number>();
  const keep = (result: TestResult & Pick<TestRun, "isUntraced">): void =>
    void results.set(result.name, { ...result, line: lines.get(result.name) ?? 1, traces: [] });
  const tests = (): TestRun[] => [...lines.keys()].flatMap((name) => results.get(name) ?? []);

  for (;;) {
    let running: string | undefined;
    try {
      const { problem, output, coverage } = await sandbox.request("measure", request, {
        signal,
        // Python times a test out itself, so it is silent for longer only if it is stuck.
        silenceSeconds: seconds * 2 + 5,
        onEvent: (event) => {
          if (event.type === "collected") lines = new Map(event.tests.map(({ name, line }) => [name, line]));
          if (event.type === "started") running = event.name;
          const traced = event.type === "traces" && results.get(event.name);
          if (traced) results.set(event.name, { ...traced, ...event.calls });
          if (event.type !== "result") return;
          keep(event.result);
          onProgress?.(tests(), lines.size);
        },
      });
      if (!coverage) throw new CannotRun(problem ?? "pytest gave no result.", output);
      return { tests: tests(), coverage, output, seed };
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
      if (!worthRetrying) keep({ name: running, ...RESULT_WHEN_LOST[error.reason], isUntraced: true });
    }
  }
}

/** The traces of a test's calls of one function. */
export function tracesOf({ traces }: TestRun, { line }: { line: number }): TestRun["traces"] {
  return traces.filter((trace) => trace.function === line);
}
