import { CannotRun } from "../../base/errors";
import { RuntimeLost } from "../../runtime/channel";
import type { FoundTest, ReplyOf, Requests } from "../../runtime/protocol";
import type { Z3 } from "../../runtime/z3/z3";
import type { Analysis } from "../analysis";
import { picksPaths } from "../criteria/names";
import { at } from "../graph/types";
import { planSearch } from "../plan";
import type { Proof } from "../proof/proofs";
import { projectWithTests, type RunContext } from "../run/context";
import type { Run } from "../run/run";
import { reasonFromMutant, reasonFromSorts, writeExtras } from "../test-file/extras";
import type { Generated } from "../test-file/test-file";
import { assumptionsOnly, describeCut, type SearchLimits, workFor } from "./effort";
import type { Guide } from "./guides";
import { pathObjective, type Remaining, requirementObjective } from "./objective";
import { standInsOf } from "./stand-ins";

/** Enough to try Z3's models, even when the time is spent. */
const SEEDED_SEARCH_SECONDS = 0.25;
/** The second search should not repeat the first. */
const SECOND_SEED_OFFSET = 1000;
const MAX_TRIES = 3;
const SILENT_SECONDS = 15;

export interface SolverJob extends RunContext, SearchLimits {
  /** All the functions that get tests. The branches of one are no aim in the search for another. */
  analyses: Analysis[];
  /** One test for each path or requirement, and none for boundaries, mutants or possible bugs. */
  pathsOnly?: boolean;
  /** Without it, no path is proved infeasible. */
  z3?: Z3;
  /** Proofs made earlier about this source. */
  proofs?: Proof[];
}

/** How the inputs are chosen, and what is added to the paths' tests. */
export interface Telling {
  guides: Guide[];
  /** Whether to go on even if no path needs a new test. */
  isWanted?: boolean;
  addsVariety?: boolean;
  /** Inputs that had a test, and must get one again. */
  kept?: { arguments: Record<string, string>; reason: string }[];
}

interface SolverOptions {
  /** Inputs to try first, as Python literals by parameter. */
  seeds?: Record<string, string>[];
  /** Tests that there are already. A requirement or a branch that they meet gets no further test. */
  ownTests?: Run["tests"];
  telling?: Telling;
  /** Called with all the tests so far, whenever they change. */
  onTests?: (tests: Generated[]) => void;
  onProgress?: (inputs: number) => void;
}

interface Search extends Remaining {
  which: "first" | "second";
  seeds: Record<string, string>[];
  seconds: number;
  seed: number;
  telling: Telling | undefined;
}

interface SearchEnd extends Omit<ReplyOf<"solve">, "problem"> {
  /** Python was lost at every try. */
  failed: boolean;
}

function planTelling(
  job: SolverJob,
  { guides, isWanted = false, addsVariety = false, kept = [] }: Telling,
): Requests["solve"]["telling"] {
  return {
    mutants: guides.map(({ change }) => change),
    work: workFor("telling", job).work,
    isWanted,
    addsCases: !job.pathsOnly || kept.length > 0,
    addsVariety: addsVariety && !job.pathsOnly,
    kept: kept.map((each) => each.arguments),
  };
}

function reasonFor(
  { kind, number = 0, sorts = [] }: NonNullable<FoundTest["extra"]>,
  { guides, kept = [] }: Telling,
): string {
  if (kind === "variety") return reasonFromSorts(sorts);
  return kind === "kept" ? at(kept, number).reason : reasonFromMutant(at(guides, number).mutant);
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
  { which, goals, aims, seeds, seconds, seed, telling }: Search,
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
    if (test.extra && telling)
      return { ...test, key: `${which} ${test.key}`, purpose: reasonFor(test.extra, telling) };
    const path = goals[test.goal ?? -1];
    return path ? { ...test, goal: analysis.paths.indexOf(path), key: `path ${path.id}` } : test;
  };
  for (let tries = 0; ; tries++) {
    try {
      // Another seed may well miss the input that killed Python.
      const request = {
        ...{ project, plan, seconds, seed: seed + tries, contract: assumptionsOnly(analysis) },
        ...workFor(which, job),
        isBrief: job.pathsOnly ?? false,
        isLast: which === "second",
        // It may have been a mutant that killed Python.
        telling: telling && tries < MAX_TRIES - 1 ? planTelling(job, telling) : null,
      };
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
      const note = `The search ended early, because Python ${error.reason} each time: ${error.message.trim().split("\n").at(-1)}`;
      return {
        notes: [note],
        inputs: 0,
        isComplete: false,
        wasCut: false,
        unreached: [],
        unmet: null,
        failed: true,
      };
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
): Promise<{ found: Generated[]; proofs: Proof[]; notes: Set<string>; unmet?: string }> {
  const { seconds, z3 } = job;
  // The solver takes its stand-ins from the test file.
  const context = { ...job, project: projectWithTests(job, standInsOf(job.parse, job.tests.read())) };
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
        const extras = writeExtras(
          analysis.focal,
          found.filter(({ extra }) => extra),
        );
        arranged = [...objective.arrange(found.filter(({ extra }) => !extra)), ...extras];
        options.onTests?.(arranged);
      },
    });
    inputs += end.inputs;
    for (const note of end.notes) notes.add(note);
    if (end.wasCut) notes.add(describeCut(job));
    return end;
  };

  const start = performance.now();
  const left = (): number => seconds - (performance.now() - start) / 1000;
  const { telling, seeds = [] } = options;
  const first = await searchOn({
    ...objective.remaining([], []),
    which: "first",
    seconds,
    seeds,
    seed: job.seed,
    telling,
  });
  if (first.failed) return { found: arranged, proofs: job.proofs ?? [], notes };

  const wantsInputs = first.inputs > 0;
  const onLate = (): void => onNote(describeCut(job));
  const proving = { ...job, onNote, onLate, seconds: Math.max(left() / 2, seconds / 4), wantsInputs };
  const findings = z3 ? await objective.examine(z3, found, proving) : { proofs: [], inputs: [] };
  const proofs = [...(job.proofs ?? []), ...findings.proofs];
  const rest = objective.remaining(found, proofs);
  const isUnsettled = rest.goals.length > 0 || rest.aims.targets?.length || !first.isComplete;
  const hasTime = findings.inputs.length > 0 || left() > SEEDED_SEARCH_SECONDS;
  if (wantsInputs && isUnsettled && !hasTime) onLate();
  const second =
    wantsInputs && isUnsettled && hasTime
      ? await searchOn({
          ...rest,
          which: "second",
          seeds: findings.inputs,
          seed: job.seed + SECOND_SEED_OFFSET,
          seconds: Math.max(left(), SEEDED_SEARCH_SECONDS),
          telling: telling && { guides: first.unreached.map((index) => at(telling.guides, index)) },
        })
      : undefined;
  return { found: arranged, proofs, notes, unmet: (first.unmet && (second ?? first).unmet) || undefined };
}
