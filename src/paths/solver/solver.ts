import type { Project } from "../../project/project";
import type { FoundTest } from "../../runtime/protocol";
import type { Sandbox } from "../../runtime/sandbox";
import type { Z3 } from "../../runtime/z3/z3";
import type { Analysis } from "../analysis";
import { picksPaths } from "../criteria/names";
import type { Proof } from "../proof/proofs";
import type { Run } from "../run/run";
import type { Generated } from "../test-file/test-file";
import { pathQuest } from "./paths";
import { requirementQuest } from "./requirements";
import { type Search, type SearchEnd, search } from "./search";

/** Searches give up by a count of inputs and not by the clock, so that they can be repeated. */
const FIRST_PATIENCE = 2500;
const PATIENCE_PER_SECOND = 5000;
/** The share of the budget that the first search must leave for Z3. */
const PROOF_SHARE = 0.2;
/** Enough to try Z3's models, even when the budget is spent. */
const SEEDED_SEARCH_SECONDS = 0.25;
/** The second search should not repeat the first. */
const SECOND_SEED_OFFSET = 1000;

export interface SolverOptions {
  seconds: number;
  seed: number;
  /** Inputs to try first, as Python literals by parameter. */
  seeds?: Record<string, string>[];
  /** Tests that there are already. A requirement or a branch that they meet gets no further test. */
  ownTests?: Run["tests"];
  /** The lines of functions that get tests of their own. */
  ignoredFunctions: number[];
  signal?: AbortSignal;
  /** Called with all the tests so far, whenever they change. */
  onTests: (tests: Generated[]) => void;
  onProgress: (inputs: number) => void;
  /** Without it, no path is proved infeasible. */
  z3?: Z3;
  /** Proofs made earlier. `onProofs` is called with these and the new ones. */
  proofs?: Proof[];
  onProofs?: (proofs: Proof[]) => void;
  onStatus?: (status: string) => void;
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
 * Searches for a test for each path or requirement. Gives the notes that the user should see. With Z3,
 * a first search shows which are hard; those are proved infeasible, or searched for with its models.
 */
export async function solve(
  sandbox: Sandbox,
  project: Project,
  analysis: Analysis,
  options: SolverOptions,
): Promise<string[]> {
  const { seconds, z3 } = options;
  const notes = new Set<string>();
  const onNote = (note: string): void => void notes.add(note);
  const quest = picksPaths(analysis.criterion)
    ? pathQuest(analysis, options.ownTests ?? [])
    : requirementQuest(analysis, options.ownTests ?? [], onNote);
  let found: FoundTest[] = [];
  let inputs = 0;
  const searchOn = async (
    plan: Pick<Search, "goals" | "aims" | "seeds" | "seconds" | "patience" | "seed">,
  ): Promise<SearchEnd> => {
    const earlier = found;
    const end = await search(sandbox, project, analysis, {
      ...options,
      ...plan,
      earlier,
      onProgress: (count) => options.onProgress(inputs + count),
      onFound: (later) => {
        found = combine(earlier, later);
        options.onTests(quest.arrange(found));
      },
    });
    inputs += end.inputs;
    for (const note of end.notes) notes.add(note);
    return end;
  };

  const start = performance.now();
  const left = (): number => seconds - (performance.now() - start) / 1000;
  const patience = Math.ceil(seconds * PATIENCE_PER_SECOND);
  const brief = z3 && { seconds: seconds * (1 - PROOF_SHARE), patience: Math.min(patience, FIRST_PATIENCE) };
  const first = await searchOn({
    ...quest.remaining([], []),
    seeds: options.seeds ?? [],
    seed: options.seed,
    seconds,
    patience,
    ...brief,
  });
  if (!z3 || first.failed) return [...notes];

  const findings = await quest.examine(z3, found, {
    ...options,
    onNote,
    seconds: Math.max(left() / 2, seconds / 4),
    wantsInputs: first.inputs > 0,
  });
  const proofs = [...(options.proofs ?? []), ...findings.proofs];
  options.onProofs?.(proofs);

  const rest = quest.remaining(found, proofs);
  const seeds = [...findings.inputs.values()];
  const isUnsettled = rest.goals.length > 0 || rest.aims?.targets?.length || !first.isComplete;
  if (first.inputs > 0 && isUnsettled && (seeds.length > 0 || left() > SEEDED_SEARCH_SECONDS)) {
    const seed = options.seed + SECOND_SEED_OFFSET;
    await searchOn({ ...rest, seeds, seed, patience, seconds: Math.max(left(), SEEDED_SEARCH_SECONDS) });
  }
  return [...notes];
}
