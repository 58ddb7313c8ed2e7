import { findProof, type Proof } from "../judge/proofs";
import { examinePaths } from "../judge/prover";
import type { Analysis } from "../paths/analysis";
import type { FoundTest, Project } from "../sandbox/protocol";
import type { Sandbox } from "../sandbox/sandbox";
import type { Z3 } from "../sandbox/z3/z3";
import { docstring, indent, lastConditionInWords, pathClaim, snakeCase, testPrefix } from "./naming";
import { type Search, type SearchEnd, search } from "./search";
import type { Generated } from "./test-file";
import { wrapCode } from "./wrap";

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

function toGenerated({ focal, paths }: Analysis, found: FoundTest, isAmbiguous: boolean): Generated {
  const path = paths[found.goal ?? -1];
  const base = `${testPrefix(focal)}_${snakeCase(found.behaviour)}`;
  const when = path && lastConditionInWords(path);
  const particular = [...(when ? [`${base}_when_${when}`] : []), path ? `${base}_on_path_${path.id}` : base];
  const claim = path && pathClaim(path);
  const warning =
    found.possibleBug && `Possible bug: ${found.possibleBug}, which the code does not raise on purpose.`;
  const paragraphs = [claim ?? found.purpose, warning].filter((each) => typeof each === "string");
  const body = [...indent(docstring(...paragraphs)), ...indent(found.body).flatMap(wrapCode)];
  return {
    names: isAmbiguous ? particular : [base, ...particular],
    write: (name) => [`def ${name}(${found.fixtures.join(", ")}):`, ...body].join("\n"),
    imports: found.imports,
    claim,
  };
}

function arrange(analysis: Analysis, found: FoundTest[]): Generated[] {
  const place = ({ goal, possibleBug }: FoundTest): number =>
    goal ?? analysis.paths.length + (possibleBug ? 1 : 0);
  const isAmbiguous = (test: FoundTest): boolean =>
    found.some((other) => other !== test && snakeCase(other.behaviour) === snakeCase(test.behaviour));
  return found
    .toSorted((a, b) => place(a) - place(b))
    .map((test) => toGenerated(analysis, test, isAmbiguous(test)));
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
 * Searches for a test for each path. Gives the notes that the user should see. With Z3, a first
 * search shows which paths are hard; those are proved infeasible, or searched for with its models.
 */
export async function solve(
  sandbox: Sandbox,
  project: Project,
  analysis: Analysis,
  options: SolverOptions,
): Promise<string[]> {
  const { seconds, z3 } = options;
  const notes = new Set<string>();
  let found: FoundTest[] = [];
  let inputs = 0;
  const searchOn = async (
    plan: Pick<Search, "goals" | "seeds" | "seconds" | "patience" | "seed">,
  ): Promise<SearchEnd> => {
    const earlier = found;
    const end = await search(sandbox, project, analysis, {
      ...options,
      ...plan,
      earlier,
      onProgress: (count) => options.onProgress(inputs + count),
      onFound: (later) => {
        found = combine(earlier, later);
        options.onTests(arrange(analysis, found));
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
    goals: analysis.paths,
    seeds: [],
    seed: options.seed,
    seconds,
    patience,
    ...brief,
  });
  if (!z3 || first.failed) return [...notes];

  const missed = analysis.paths.filter((_, index) => !found.some(({ goal }) => goal === index));
  const findings = await examinePaths(z3, analysis, missed, {
    ...options,
    onNote: (note) => notes.add(note),
    seconds: Math.max(left() / 2, seconds / 4),
    wantsInputs: first.inputs > 0,
  });
  const proofs = [...(options.proofs ?? []), ...findings.proofs];
  options.onProofs?.(proofs);

  const goals = missed.filter((path) => !findProof(analysis, path, proofs));
  const seeds = [...findings.inputs.values()];
  const isUnsettled = goals.length > 0 || !first.isComplete;
  if (first.inputs > 0 && isUnsettled && (seeds.length > 0 || left() > SEEDED_SEARCH_SECONDS)) {
    const seed = options.seed + SECOND_SEED_OFFSET;
    await searchOn({ goals, seeds, seed, patience, seconds: Math.max(left(), SEEDED_SEARCH_SECONDS) });
  }
  return [...notes];
}
