import { startSandbox } from "../src/cli/assets";
import { backendOf } from "../src/races/backends/backends";
import { type LearnOptions, learnSubject, searchLearned } from "../src/races/learning/learn";
import { judgeRun } from "../src/races/oracle/judge";
import { summaryOf } from "../src/races/oracle/summary";
import { searchRaces } from "../src/races/search/search";
import type { Failure } from "../src/races/search/types";
import { canRunThreads } from "../src/runtime/node/host";
import type { Sandbox } from "../src/runtime/sandbox";
import { parse, projectOf } from "./core";

/** A Node with stack switching. Without one, the tests of threads are skipped. */
export const newerNode = process.env.PATHWISE_NEWER_NODE || (canRunThreads() ? process.execPath : undefined);

export const threadSandbox = startSandbox(undefined, newerNode);

/** Learns a module named `subject_file`, and searches it for so many runs or until the first failure. */
export async function racesIn(
  sandbox: Sandbox,
  source: string,
  options: LearnOptions & { runs?: number; seed?: number } = {},
) {
  const first = await learnSubject(sandbox, projectOf({ "subject_file.py": source }), options);
  const { usesThreads } = first.subject;
  const limits = {
    seconds: Infinity,
    maxRuns: options.runs ?? 400,
    seed: options.seed,
    secondsAfterFailure: 0,
    usesThreads,
  };
  const { learned, report } = await searchLearned(
    sandbox,
    first,
    ({ model, executor }) => searchRaces(model, executor, limits),
    limits,
  );
  const { model, binding } = learned;
  const tools = await backendOf(learned).load();
  const target = tools.open({ sandbox, parse, loadRustParser: () => Promise.reject() }, model, binding);
  const told = async (failure: Failure) =>
    judgeRun(model, failure, (await target.traceLines?.([failure]))?.traces[0] ?? []);
  const [failure] = report.failures;
  const run = failure && (await told(failure));
  return {
    learned,
    report,
    run,
    summary: run ? summaryOf(model, run) : "",
    test: failure ? (tools.exportTest(model, binding, failure, "test_race") as string) : "",
  };
}
