import { getOrInsert } from "../../base/collections";
import type { FoundTest } from "../../runtime/protocol";
import type { SearchPlan } from "../../runtime/search-plan";
import type { Z3 } from "../../runtime/z3/z3";
import type { Analysis } from "../analysis";
import { conditionsAlong, type Path } from "../path";
import { planTargets } from "../plan";
import { examinePaths, examineTargets } from "../proof/examine";
import { findProof, type Proof, targetProofs } from "../proof/proofs";
import type { ProofFindings, ProverOptions } from "../proof/session";
import { conditionsOfEvaluation, describeEvaluation, describeRequirement } from "../requirements/describe";
import { targetsOf } from "../requirements/list";
import type { Requirement, RequirementTarget } from "../requirements/types";
import { type Run, tracesOf } from "../run/run";
import { judgeTargets } from "../run/targets";
import { pathClaim } from "../test-file/docstring";
import { type Label, nameTests } from "../test-file/naming";
import type { Generated } from "../test-file/test-file";
import { walk } from "../trace/walk";

export interface Remaining {
  goals: Path[];
  /** Requirements' targets to search for, and what tests that are not the solver's already cover. */
  aims: Pick<SearchPlan, "targets" | "alphabet" | "settled">;
}

/** What the solver is after: a test for each path, or tests that meet each requirement. */
export interface Objective {
  /** What is neither found nor proved infeasible. */
  remaining(found: FoundTest[], proofs: Proof[]): Remaining;
  /** Asks Z3 about what is not found. */
  examine(z3: Z3, found: FoundTest[], options: ProverOptions): Promise<ProofFindings>;
  /** The tests that are worth keeping, in their order. */
  arrange(found: FoundTest[]): Generated[];
}

function labelForPath(path: Path): Label {
  const conditions = path.conditions.map(({ text }) => text);
  return { claim: pathClaim(path), conditions, suffix: `on_path_${path.id}` };
}

/** A test for each listed path. A branch that `ownTests` take gets no test of its own. */
export function pathObjective(analysis: Analysis, ownTests: Run["tests"]): Objective {
  const { paths, focal } = analysis;
  const settled = edgesTakenBy(analysis, ownTests);
  const missed = (found: FoundTest[]): Path[] =>
    paths.filter((_, index) => !found.some(({ goal }) => goal === index));
  const place = ({ goal, possibleBug }: FoundTest): number => goal ?? paths.length + (possibleBug ? 1 : 0);
  return {
    remaining: (found, proofs) => ({
      goals: missed(found).filter((path) => !findProof(analysis, path, proofs)),
      aims: { settled },
    }),
    examine: (z3, found, options) => examinePaths(z3, analysis, missed(found), options),
    arrange: (all) => {
      const tests = all
        .toSorted((a, b) => place(a) - place(b))
        .map((found) => {
          const path = paths[found.goal ?? -1];
          return { found, label: path && labelForPath(path) };
        });
      return nameTests(focal, tests);
    },
  };
}

/** Each target may need a test of its own, and a longer file would be of no use. */
const MAX_TARGETS_PER_SEARCH = 256;

type Cover = FoundTest["covers"][number];

/** How many tests cover each thing, in the solver's terms. */
type Tally = Map<string, number>;

function count(tally: Tally, covers: Cover[], change: number): Tally {
  for (const cover of covers) tally.set(`${cover}`, (tally.get(`${cover}`) ?? 0) + change);
  return tally;
}

const isCovered = (tally: Tally, cover: Cover): boolean => (tally.get(`${cover}`) ?? 0) > 0;

export function edgesTakenBy({ focal, graph }: Analysis, tests: Run["tests"]): Cover[] {
  const calls = tests.flatMap((test) => tracesOf(test, focal));
  return [...new Set(calls.flatMap((trace) => walk(graph, trace).edges))].map((edge) => ["edge", edge]);
}

function coveredByOwn(analysis: Analysis, tests: Run["tests"], ids: Map<RequirementTarget, number>): Cover[] {
  const verdicts = judgeTargets(analysis, { tests }, []);
  const targets = [...ids].flatMap(([{ key }, id]): Cover[] => {
    const { metBy = [], sideTripsBy = [] } = verdicts.get(key) ?? {};
    const reached = metBy.length > 0 ? [id, id + 1] : sideTripsBy.length > 0 ? [id + 1] : [];
    return reached.map((each) => ["target", each]);
  });
  return [...targets, ...edgesTakenBy(analysis, tests)];
}

/** The conditions that hold in every call that meets the target, in order. */
function sureConditions({ graph }: Analysis, target: RequirementTarget): string[] {
  if (target.kind === "evaluation") return conditionsOfEvaluation(target);
  const conditions = conditionsAlong(graph, target.route.edges).map(({ text }) => text);
  if (target.kind === "tour") return conditions;
  return target.uses.length === 1 && target.uses[0]?.edge !== undefined ? conditions.slice(-1) : [];
}

function labelForTarget(
  analysis: Analysis,
  requirement: Requirement,
  target: RequirementTarget,
  isDirect: boolean,
): Label {
  const text =
    target.kind === "evaluation" ? describeEvaluation(target) : describeRequirement(analysis, requirement);
  return {
    claim: isDirect ? text : `With side trips: ${text}`,
    conditions: isDirect ? sureConditions(analysis, target) : [],
    suffix: `for_requirement_${requirement.id}`,
  };
}

/** Tests for the requirements that the user's own leave open. None is kept that the others make needless. */
export function requirementObjective(
  analysis: Analysis,
  ownTests: Run["tests"],
  onNote: (note: string) => void,
): Objective {
  const { requirements, focal } = analysis;
  // An even id is a target's, and the odd one after it is for the same with side trips.
  const ids = new Map(targetsOf(requirements).map((target, index) => [target, 2 * index]));
  const coverOf = (target: RequirementTarget, isDirect = true): Cover => [
    "target",
    (ids.get(target) ?? 0) + Number(!isDirect),
  ];
  const wanting = new Map<number, Requirement[]>();
  for (const requirement of requirements) {
    for (const target of targetsOf([requirement]))
      getOrInsert(wanting, coverOf(target)[1], () => []).push(requirement);
  }
  const settled = coveredByOwn(analysis, ownTests, ids);
  const tallyOf = (found: FoundTest[]): Tally =>
    count(new Map(), [...settled, ...found.flatMap(({ covers }) => covers)], 1);
  const isMet = ({ ways }: Requirement, tally: Tally, isDirect = true): boolean =>
    ways.some((way) => way.every((target) => isCovered(tally, coverOf(target, isDirect))));
  const unmet = (found: FoundTest[]): RequirementTarget[] => {
    const tally = tallyOf(found);
    const missed = requirements.filter((requirement) => !isMet(requirement, tally));
    return targetsOf(missed).filter((target) => !isCovered(tally, coverOf(target)));
  };

  /** The first requirement that would be worse off without the test. */
  const dependant = ({ covers }: FoundTest, tally: Tally): Requirement | undefined => {
    // 2 if it is met directly, 1 if only with side trips, and 0 if it is not met.
    const howWellMet = (each: Requirement): number =>
      isMet(each, tally) ? 2 : Number(isMet(each, tally, false));
    const touched = covers.flatMap(([kind, id]) => (kind === "target" && wanting.get(id - (id % 2))) || []);
    const before = touched.map(howWellMet);
    count(tally, covers, -1);
    const worse = touched.filter((each, index) => howWellMet(each) < (before[index] ?? 0));
    count(tally, covers, 1);
    return worse.sort((a, b) => a.id - b.id)[0];
  };

  const arrange: Objective["arrange"] = (all) => {
    const tally = tallyOf(all);
    const leastUsefulFirst = all.toSorted(
      (a, b) => Number(!a.possibleBug) - Number(!b.possibleBug) || a.covers.length - b.covers.length,
    );
    const kept = leastUsefulFirst.filter((found) => {
      if (dependant(found, tally)) return true;
      count(tally, found.covers, -1);
      const isNeeded = found.covers.some((cover) => cover[0] !== "target" && !isCovered(tally, cover));
      if (isNeeded) count(tally, found.covers, 1);
      return isNeeded;
    });
    const labelled = kept.map((found) => {
      const requirement = dependant(found, tally);
      const own = count(new Map(), found.covers, 1);
      const isDirect = requirement !== undefined && isMet(requirement, tally);
      const target =
        requirement && targetsOf([requirement]).find((each) => isCovered(own, coverOf(each, isDirect)));
      const place = requirement?.id ?? requirements.length + (found.possibleBug ? 2 : 1);
      return { found, place, label: target && labelForTarget(analysis, requirement, target, isDirect) };
    });
    labelled.sort((a, b) => a.place - b.place);
    return nameTests(focal, labelled);
  };

  return {
    arrange,
    examine: (z3, found, options) => examineTargets(z3, analysis, unmet(found), options),
    remaining: (found, proofs) => {
      const proofOf = targetProofs(analysis, proofs);
      const open = unmet(found).filter((target) => !proofOf(target));
      if (found.length > 0 && open.length > MAX_TARGETS_PER_SEARCH)
        onNote("There are too many requirements to search for a test for each. Try a weaker criterion.");
      const chosen = open
        .slice(0, MAX_TARGETS_PER_SEARCH)
        .map((target) => [target, coverOf(target)[1]] as const);
      return { goals: [], aims: { ...planTargets(analysis, new Map(chosen)), settled } };
    },
  };
}
