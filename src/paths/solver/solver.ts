import { CannotRun } from "../../base/errors";
import { RuntimeLost } from "../../runtime/channel";
import type { FoundTest, ReplyOf } from "../../runtime/protocol";
import type { Z3 } from "../../runtime/z3/z3";
import type { Analysis } from "../analysis";
import { picksPaths } from "../criteria/names";
import { planSearch } from "../plan";
import type { Proof } from "../proof/proofs";
import { projectWithTests, type RunContext } from "../run/context";
import type { Run } from "../run/run";
import type { Generated } from "../test-file/test-file";
import { pathObjective, type Remaining, requirementObjective } from "./objective";

/** Searches give up by a count of inputs and not by the clock, so that they can be repeated. */
const FIRST_STALL_LIMIT = 2500;
const STALL_LIMIT_PER_SECOND = 5000;
/** The share of the budget that the first search must leave for Z3. */
const PROOF_SHARE = 0.2;
/** Enough to try Z3's models, even when the budget is spent. */
const SEEDED_SEARCH_SECONDS = 0.25;
/** The second search should not repeat the first. */
const SECOND_SEED_OFFSET = 1000;
const MAX_TRIES = 3;
const SILENT_SECONDS = 15;

export interface SolverJob extends RunContext {
  /** All the functions that get tests. The branches of one are no aim in the search for another. */
  analyses: Analysis[];
  /** The budget for each function. */
  seconds: number;
  seed: number;
  /** Without it, no path is proved infeasible. */
  z3?: Z3;
  /** Proofs made earlier about this source. */
  proofs?: Proof[];
}

interface SolverOptions {
  /** Inputs to try first, as Python literals by parameter. */
  seeds?: Record<string, string>[];
  /** Tests that there are already. A requirement or a branch that they meet gets no further test. */
  ownTests?: Run["tests"];
  /** Called with all the tests so far, whenever they change. */
  onTests?: (tests: Generated[]) => void;
  onProgress?: (inputs: number) => void;
}

interface Search extends Remaining {
  seeds: Record<string, string>[];
  seconds: number;
  /** It gives up after this many inputs that bring nothing new. */
  stallLimit: number;
  seed: number;
}

interface SearchEnd extends Omit<ReplyOf<"solve">, "problem"> {
  /** Python was lost at every try. */
  failed: boolean;
}

/** A later search adds to the tests of an earlier one, and replaces none. */
function combine(earlier: FoundTest[], later: FoundTest[]): FoundTest[] {
  const isSame = (a: FoundTest, b: FoundTest): boolean => a.body.join("\n") === b.body.join("\n");
  const added = later.filter(
    (test) => !earlier.some((old) => old.key === test.key || (test.goal === null && isSame(old, test))),
  );
  return [
    ...earlier.filter((old) => old.goal !== null || !added.some((test) => isSame(old, test))),
    ...added,
  ];
}

/**
 * One request to the solver in Python, made again if an input kills the runtime. It starts from the `earlier` tests.
 * `onFound` gets those and the new ones, whenever they change. Their `goal` counts among all the listed paths.
 */
async function search(
  job: SolverJob,
  analysis: Analysis,
  { goals, aims, seeds, seconds, stallLimit, seed }: Search,
  earlier: FoundTest[],
  { onFound, onProgress }: { onFound(found: FoundTest[]): void; onProgress(inputs: number): void },
): Promise<SearchEnd> {
  const { sandbox, project, signal, analyses } = job;
  const others = analyses.filter(({ focal }) => focal !== analysis.focal).map(({ focal }) => focal.line);
  const plan = {
    ...planSearch({ ...analysis, paths: goals }, others),
    ...aims,
    seeds: [...seeds, ...earlier.map((test) => test.arguments)],
    settled: [...aims.settled, ...earlier.flatMap(({ covers }) => covers)],
  };
  const found = new Map<string, FoundTest>();
  const renumbered = (test: FoundTest): FoundTest => {
    const path = goals[test.goal ?? -1];
    return path ? { ...test, goal: analysis.paths.indexOf(path), key: `path ${path.id}` } : test;
  };
  for (let tries = 0; ; tries++) {
    try {
      // Another seed may well miss the input that killed Python.
      const request = { project, plan, seconds, stallLimit, seed: seed + tries };
      const { problem, ...end } = await sandbox.request("solve", request, {
        signal,
        silenceSeconds: SILENT_SECONDS,
        onEvent: (event) => {
          if (event.type === "progress") return onProgress(event.inputs);
          if (event.type === "found") found.set(event.test.key, renumbered(event.test));
          else found.delete(event.key);
          onFound(combine(earlier, [...found.values()]));
        },
      });
      if (problem) throw new CannotRun(problem);
      return { ...end, failed: false };
    } catch (error) {
      if (!(error instanceof RuntimeLost)) throw error;
      if (tries < MAX_TRIES - 1) continue;
      const note = `The search ended early, because Python ${error.reason} each time: ${error.message.split("\n").at(-1)}`;
      return { notes: [note], inputs: 0, isComplete: false, failed: true };
    }
  }
}

/**
 * Searches for a test for each path or requirement. With Z3, a first search shows which are hard; those are proved
 * infeasible, or searched for with its models. It gives the tests, all the proofs, and notes for the user.
 */
export async function solve(
  job: SolverJob,
  analysis: Analysis,
  options: SolverOptions,
): Promise<{ found: Generated[]; proofs: Proof[]; notes: Set<string> }> {
  const { seconds, z3 } = job;
  // The solver takes its stand-ins from the test file.
  const context = { ...job, project: projectWithTests(job) };
  const notes = new Set<string>();
  const onNote = (note: string): void => void notes.add(note);
  const objectiveOf = picksPaths(analysis.criterion) ? pathObjective : requirementObjective;
  const objective = objectiveOf(analysis, options.ownTests ?? [], onNote);
  let found: FoundTest[] = [];
  let arranged: Generated[] = [];
  let inputs = 0;
  const searchOn = async (plan: Search): Promise<SearchEnd> => {
    const end = await search(context, analysis, plan, found, {
      onProgress: (count) => options.onProgress?.(inputs + count),
      onFound: (all) => {
        found = all;
        arranged = objective.arrange(found);
        options.onTests?.(arranged);
      },
    });
    inputs += end.inputs;
    for (const note of end.notes) notes.add(note);
    return end;
  };

  const start = performance.now();
  const left = (): number => seconds - (performance.now() - start) / 1000;
  const stallLimit = Math.ceil(seconds * STALL_LIMIT_PER_SECOND);
  const limits = z3
    ? { seconds: seconds * (1 - PROOF_SHARE), stallLimit: Math.min(stallLimit, FIRST_STALL_LIMIT) }
    : { seconds, stallLimit };
  const first = await searchOn({
    ...objective.remaining([], []),
    ...limits,
    seeds: options.seeds ?? [],
    seed: job.seed,
  });
  if (!z3 || first.failed) return { found: arranged, proofs: job.proofs ?? [], notes };

  const findings = await objective.examine(z3, found, {
    ...job,
    onNote,
    seconds: Math.max(left() / 2, seconds / 4),
    wantsInputs: first.inputs > 0,
  });
  const proofs = [...(job.proofs ?? []), ...findings.proofs];

  const rest = objective.remaining(found, proofs);
  const seeds = findings.inputs;
  const isUnsettled = rest.goals.length > 0 || rest.aims.targets?.length || !first.isComplete;
  if (first.inputs > 0 && isUnsettled && (seeds.length > 0 || left() > SEEDED_SEARCH_SECONDS)) {
    const seed = job.seed + SECOND_SEED_OFFSET;
    await searchOn({ ...rest, seeds, seed, stallLimit, seconds: Math.max(left(), SEEDED_SEARCH_SECONDS) });
  }
  return { found: arranged, proofs, notes };
}
