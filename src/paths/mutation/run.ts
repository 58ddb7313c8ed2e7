import { CannotRun } from "../../base/errors";
import type { Project } from "../../project/project";
import { RuntimeLost } from "../../runtime/channel";
import type { Kill } from "../../runtime/protocol";
import type { Sandbox } from "../../runtime/sandbox";
import type { RunContext } from "../run/context";
import { type Run, tracesOf } from "../run/run";
import { withSuiteFor } from "../run/suite";
import type { PythonFunction } from "../syntax/functions";
import type { Mutant } from "./mutants";

/** Longer than any limit that Python sets itself. */
const SILENT_SECONDS = 15;

/** For each variant, what killed it. One that survived has nothing. */
export type Kills = (Kill | undefined)[];

export interface MutantOptions {
  /** The tests that may kill. One that does not pass on the original kills nothing. */
  tests: string[];
  signal?: AbortSignal;
  /** Called with the verdicts so far. */
  onProgress?: (kills: Kills, total: number) => void;
  /** Called with the place of each survivor that left nothing behind for a later test to notice. */
  onContained?: (index: number) => void;
  /** Called at the end with the tests that passed on the original each time, and so could kill. */
  onKillers?: (names: string[]) => void;
}

/** Runs the tests with each variant in place of the project's source, until the first of them fails. */
export async function runMutants(
  sandbox: Sandbox,
  project: Project,
  testsPath: string,
  variants: { text: string }[],
  { tests, signal, onProgress, onContained, onKillers }: MutantOptions,
): Promise<Kills> {
  const kills: Kills = [];
  const settle = (kill: Kill | undefined): void => {
    kills.push(kill);
    onProgress?.([...kills], variants.length);
  };
  let killers = tests;
  while (kills.length < variants.length && killers.length > 0) {
    let running: { test: string | null; isOriginal: boolean } = { test: null, isOriginal: true };
    const texts = variants.slice(kills.length).map(({ text }) => text);
    try {
      const request = { project: withSuiteFor(project, killers), tests: testsPath, killers, variants: texts };
      const { problem } = await sandbox.request("mutants", request, {
        signal,
        silenceSeconds: SILENT_SECONDS,
        onEvent: (event) => {
          if (event.type === "started") running = event;
          else if (event.type === "killers") killers = event.names;
          else if (kills.length < variants.length) {
            if (event.isContained) onContained?.(kills.length);
            settle(event.kill ?? undefined);
          }
        },
      });
      if (problem) throw new CannotRun(problem);
      break;
    } catch (error) {
      if (!(error instanceof RuntimeLost)) throw error;
      const { test, isOriginal } = running;
      const cause = error.reason === "hung" ? "endless" : "crashed";
      if (!isOriginal) settle({ test: test ?? killers[0] ?? "", cause });
      else if (test !== null && killers.includes(test)) killers = killers.filter((name) => name !== test);
      else throw new CannotRun(`Python ${error.reason} while importing the files.`, error.message);
    }
  }
  onKillers?.(killers);
  return variants.map((_, index) => kills[index]);
}

export interface MutantVerdict {
  mutant: Mutant;
  kill: Kill | undefined;
  /** No test runs its line. */
  isUnreached: boolean;
}

interface MutationJob extends Pick<RunContext, "sandbox" | "project" | "signal"> {
  testsPath: string;
  /** Of the project as it is. */
  run: Run;
  onProgress?: (verdicts: MutantVerdict[]) => void;
}

/** Tries a function's mutants against all the passing tests of a run. */
export async function judgeMutants(
  { sandbox, project, testsPath, run, signal, onProgress }: MutationJob,
  focal: PythonFunction,
  mutants: Mutant[],
): Promise<MutantVerdict[]> {
  const passing = run.tests.filter(({ outcome }) => outcome === "passed");
  const callers = passing.filter((test) => test.isUntraced || tracesOf(test, focal).length > 0);
  const isUnreached = ({ line }: Mutant): boolean => run.coverage.missed.includes(line);
  const kills = new Map<Mutant, Kill | undefined>(
    mutants.filter(isUnreached).map((each) => [each, undefined]),
  );
  const verdicts = (): MutantVerdict[] =>
    mutants
      .filter((mutant) => kills.has(mutant))
      .map((mutant) => ({ mutant, kill: kills.get(mutant), isUnreached: isUnreached(mutant) }));
  // The tests that call the function kill most mutants, so they run first. The others can still see what an import
  // or an earlier test left behind, if it differs.
  for (const round of callers.length < passing.length ? [callers, passing] : [passing]) {
    const alive = mutants.filter((mutant) => !kills.has(mutant));
    const contained = new Set<number>();
    const note = (found: Kills): void => {
      for (const [index, mutant] of alive.slice(0, found.length).entries())
        if (found[index] || round === passing || contained.has(index)) kills.set(mutant, found[index]);
      onProgress?.(verdicts());
    };
    const tests = round.map(({ name }) => name);
    note(
      await runMutants(sandbox, project, testsPath, alive, {
        tests,
        signal,
        onProgress: note,
        onContained: (index) => contained.add(index),
      }),
    );
  }
  return verdicts();
}

export function describeKill({ test, cause }: Kill): string {
  return {
    failed: `${test} fails`,
    endless: `${test} never ends`,
    crashed: `${test} crashes Python`,
    import: "the tests cannot be imported",
  }[cause];
}
