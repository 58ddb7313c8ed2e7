import { cachedPerObject, groupBy } from "../../base/collections";
import { CannotRun } from "../../base/errors";
import type { Analysis } from "../analysis";
import { picksPaths } from "../criteria/names";
import { type RunContext, runAsTestFile } from "../run/context";
import type { Run, RunOptions, TestRun } from "../run/run";
import { withSuiteFor } from "../run/suite";
import { judge } from "../run/verdicts";
import { findFunction, type PythonFunction } from "../syntax/functions";
import { importsWithin } from "../syntax/import-statements";
import type { ParsePython } from "../syntax/parser";
import { unitsOf } from "../syntax/script";
import type { Block } from "../test-file/blocks";
import { fileOfModule } from "../test-file/namespace";
import { functionOf, isDraftTag } from "../test-file/tags";
import { generatedIn } from "../test-file/test-file";
import type { Generation } from "./job";

/** Runs a text as the test file, with the project's suite. The last run is kept, so a file that has not changed is not run again. */
export type Runner = (text: string, onProgress?: RunOptions["onProgress"]) => Promise<Run>;

export function runnerFor(context: RunContext): Runner {
  let last: { text: string; run: Run } | undefined;
  let { project } = context;
  return async (text, onProgress) => {
    if (last?.text === text) return last.run;
    context.onStatus?.("Running the tests");
    last = { text, run: await runAsTestFile(context, text, { suite: project.suite, onProgress }) };
    // A file of the suite that never came to the source is not run a second time.
    const reaching = last.run.tests.filter(({ traces, isUntraced }) => traces.length > 0 || isUntraced);
    project = withSuiteFor(
      project,
      reaching.map(({ name }) => name),
    );
    return last.run;
  };
}

/** A generated test, with the result of each of its cases. */
export type TestWithResults = Block & { tag: string; results: TestRun[] };

/** A generated test with its results, and the ids of the paths that it follows. */
export type ReviewedTest = TestWithResults & { followed: number[] };

/** The tests that one function had before this job. */
export interface ExistingTests {
  /** The function's generated tests that still pass, and those that no longer do. */
  held: ReviewedTest[];
  broken: ReviewedTest[];
  /** The user's tests that pass, and the ids of the paths that they follow. */
  own: TestRun[];
  followedByOwn: Set<number>;
}

export interface Review {
  of(analysis: Analysis): ExistingTests;
  /** The failing tests of functions that the code no longer has, by function. */
  orphans: Map<string, TestWithResults[]>;
}

export function withResults(parse: ParsePython, text: string, run: Run): TestWithResults[] {
  const results = groupBy(run.tests, ({ name }) => name.replace(/(::|\[).*/s, ""));
  return generatedIn(parse, text).map((test) => ({ ...test, results: results.get(test.name) ?? [] }));
}

export function failureOf({ results }: TestWithResults): TestRun | undefined {
  return results.find(
    ({ outcome, isSandboxLimit }) => outcome !== "passed" && outcome !== "skipped" && !isSandboxLimit,
  );
}

/** The functions of the source, and of the project's other files that the tests import. */
function functionsInReach({ parse, project, module, tests }: Generation): PythonFunction[] {
  const others = importsWithin(parse(tests.read()).root)
    .flatMap((each) => fileOfModule(project, each.module) ?? [])
    .filter(({ path }) => path !== project.source);
  const modules = [module, ...[...new Set(others)].map(({ text }) => parse(text))];
  return modules.flatMap(unitsOf);
}

/** Runs the tests that there are, to learn which of the generated ones still hold. */
export async function reviewTests(job: Generation, run: Runner): Promise<Review> {
  const { parse, analyses, tests } = job;
  const text = tests.read();
  const functions = functionsInReach(job);
  const present = new Set(functions.map(({ name }) => name));
  const ownerOf = (tag: string): string => findFunction(functions, functionOf(tag))?.name ?? functionOf(tag);
  const isPinned = ({ tag }: { tag: string }): boolean => !isDraftTag(tag);
  const inFile = generatedIn(parse, text);
  const owners = new Set(inFile.filter(isPinned).map(({ tag }) => ownerOf(tag)));
  const hasOld = analyses.some(({ focal }) => owners.has(focal.name));
  const hasOwn =
    Boolean(job.project.suite?.length) || (text.match(/\bdef test/g)?.length ?? 0) > inFile.length;
  const isWanted =
    hasOld ||
    inFile.some(({ tag }) => !present.has(ownerOf(tag))) ||
    (job.useSolver && (hasOwn || analyses.some(({ criterion }) => text.trim() && !picksPaths(criterion))));

  const result = isWanted
    ? await run(text).catch((error: unknown) => {
        // An LLM can write tests for code that cannot run here. The solver must first know whether old tests still
        // pass, or it could pin a changed behaviour without the user being told.
        if (error instanceof CannotRun && !(hasOld && job.useSolver)) return undefined;
        throw error;
      })
    : undefined;
  if (!result)
    return { of: () => ({ held: [], broken: [], own: [], followedByOwn: new Set() }), orphans: new Map() };

  const judged = withResults(parse, text, result);
  const generated = new Set(judged.flatMap(({ results }) => results));
  const own = result.tests.filter((test) => test.outcome === "passed" && !generated.has(test));
  const byOwner = groupBy(judged, ({ tag }) => ownerOf(tag));

  const parsed = parse(text);
  const existingFor = cachedPerObject((analysis: Analysis): ExistingTests => {
    const old = byOwner.get(analysis.focal.name)?.filter(isPinned) ?? [];
    const verdicts = judge(analysis, { ...result, tests: old.flatMap(({ results }) => results) }, parsed);
    const followed = new Map(verdicts.tests.map((each) => [each.test, each.followed]));
    const all = old.map((test) => ({
      ...test,
      followed: test.results.flatMap((each) => followed.get(each) ?? []),
    }));
    const ownVerdicts = judge(analysis, { ...result, tests: own }, parsed).tests;
    const followedByOwn = new Set(
      ownVerdicts
        .flatMap((each) => each.followed)
        .filter((id) => analysis.paths.some((path) => path.id === id)),
    );
    return {
      held: all.filter((test) => !failureOf(test)),
      broken: all.filter(failureOf),
      own,
      followedByOwn,
    };
  });
  return {
    of: existingFor,
    orphans: new Map(
      [...byOwner]
        .filter(([name, old]) => !present.has(name) && old.some(failureOf))
        .map(([name, old]) => [name, old.filter(failureOf)]),
    ),
  };
}
