import type { Analysis } from "../analysis";
import { picksPaths } from "../criteria/names";
import { at } from "../graph/types";
import { findProof, type Proof } from "../proof/proofs";
import { describeRequirement } from "../requirements/describe";
import type { Requirement } from "../requirements/types";
import { follower, matcherFor } from "../trace/matcher";
import { walk } from "../trace/walk";
import { type Run, tracesOf } from "./run";
import { judgeTargets, type TargetVerdict, type TargetVerdicts } from "./targets";
import { mayFollow, unjudgedIn } from "./unjudged";

export type RequirementStatus = "met" | "missed" | "infeasible" | "unknown";

export interface RequirementVerdict {
  /** Its number in the list. Where requirements are whole paths, it is the path's. */
  id: number;
  /** The same for the same source, function and setting of Split. */
  key: string;
  text: string;
  status: RequirementStatus;
  /** The names of the tests that meet it or, under MC/DC, are one of a pair that does. */
  metBy: string[];
  /** Those that tour it only with side trips. They meet it once a direct tour is proved infeasible. */
  sideTripsBy: string[];
  /** Where it is unknown: the tests that may meet it, in a call that was not judged. */
  unjudgedIn: string[];
  /** Why it cannot be met directly. */
  proofs: Proof[];
}

/** `ways` has the verdicts on the targets of each of the requirement's ways. */
function verdictOn(
  analysis: Analysis,
  requirement: Requirement,
  ways: TargetVerdict[][],
): RequirementVerdict {
  const { id, key } = requirement;
  const whole = ways.filter((way) => way.every(({ metBy }) => metBy.length > 0));
  const direct = [...new Set(whole.flat().flatMap(({ metBy }) => metBy))];
  const sideTripsBy = ways.flat().flatMap((target) => target.sideTripsBy);
  const refutations = ways.map((way) => way.find(({ proof }) => proof)?.proof);
  const isRefuted = refutations.every((proof) => proof !== undefined);
  const metBy = isRefuted ? sideTripsBy : direct;
  const possible = ways.filter((way) => way.every((each) => each.metBy.length + each.unjudgedIn.length > 0));
  const doubtful = possible.flat().flatMap((each) => (each.metBy.length > 0 ? [] : each.unjudgedIn));
  const open = doubtful.length > 0 ? "unknown" : "missed";
  const status = metBy.length > 0 ? "met" : isRefuted ? "infeasible" : open;
  return {
    id,
    key,
    text: describeRequirement(analysis, requirement),
    status,
    metBy,
    sideTripsBy,
    unjudgedIn: status === "unknown" ? [...new Set(doubtful)] : [],
    proofs: isRefuted ? [...new Set(refutations)] : [],
  };
}

/** From the verdicts on targets to those on their requirements. */
export function rollUp(analysis: Analysis, targets: TargetVerdicts): RequirementVerdict[] {
  return analysis.requirements.map((requirement) => {
    const ways = requirement.ways.map((way) => way.flatMap(({ key }) => targets.get(key) ?? []));
    return verdictOn(analysis, requirement, ways);
  });
}

function judgePaths(
  analysis: Analysis,
  { tests }: Pick<Run, "tests">,
  proofs: Proof[],
): RequirementVerdict[] {
  const { graph, focal, paths, requirements } = analysis;
  const callers = tests.map((test) => ({
    name: test.name,
    follows: follower(tracesOf(test, focal).map((trace) => walk(graph, trace))),
    unjudged: unjudgedIn(test, graph, focal.line),
  }));
  return paths.map((path, index) => {
    const matcher = matcherFor(graph, path.edges);
    const metBy = callers.filter(({ follows }) => follows(matcher)).map(({ name }) => name);
    const proof = metBy.length > 0 ? undefined : findProof(analysis, path, proofs);
    const doubtful = callers
      .filter(({ unjudged }) => mayFollow(unjudged, path.edges))
      .map(({ name }) => name);
    return verdictOn(analysis, at(requirements, index), [
      [{ metBy, sideTripsBy: [], unjudgedIn: doubtful, proof }],
    ]);
  });
}

/** Judges the requirements of any criterion by these tests, whether they passed or not. */
export function judgeRequirements(
  analysis: Analysis,
  run: Pick<Run, "tests">,
  proofs: Proof[] = [],
): RequirementVerdict[] {
  return picksPaths(analysis.criterion)
    ? judgePaths(analysis, run, proofs)
    : rollUp(analysis, judgeTargets(analysis, run, proofs));
}
