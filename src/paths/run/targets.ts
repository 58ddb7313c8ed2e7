import { getOrInsert } from "../../base/collections";
import type { CallTrace } from "../../runtime/protocol";
import type { Analysis } from "../analysis";
import { at, type Graph } from "../graph/types";
import { type Proof, targetProofs } from "../proof/proofs";
import { alphabetOf, targetsOf } from "../requirements/list";
import { patternOf, sideTripPatternOf, spell } from "../requirements/patterns";
import type { RequirementTarget } from "../requirements/types";
import { walk } from "../trace/walk";
import { type Run, tracesOf } from "./run";
import { mayMeet, type PossibleCoverage, possibleWith, unjudgedIn } from "./unjudged";

export interface TargetVerdict {
  /** Test names. */
  metBy: string[];
  /** Those that tour it with side trips, and not directly. */
  sideTripsBy: string[];
  /** Those that may meet it in a call that was not judged. */
  unjudgedIn: string[];
  /** A target that some call met has none, whatever was proved. */
  proof: Proof | undefined;
}

/** By each target's key. */
export type TargetVerdicts = Map<string, TargetVerdict>;

/** Whether a trace from which turns were dropped still tells if its call met the target. */
function stillShows(graph: Graph, lost: CallTrace["lost"], target: RequirementTarget): boolean {
  if (!lost || target.kind === "evaluation") return true;
  if (target.kind === "flow") return false;
  const { edges } = target.route;
  return lost === "flows" || edges.length < 2 || !edges.some((edge) => at(graph.edges, edge).back);
}

/** Which tests meet each target of the requirements. One call must do all that a target asks. */
export function judgeTargets(
  analysis: Analysis,
  { tests }: Pick<Run, "tests">,
  proofs: Proof[],
): TargetVerdicts {
  const { graph, focal, requirements } = analysis;
  const alphabet = alphabetOf(requirements);
  const spellCall = (trace: CallTrace): string =>
    spell(
      alphabet.size > 0
        ? trace.signals.flatMap((each) => alphabet.get(each) ?? [])
        : walk(graph, trace).edges,
    );
  const callers = new Map<string, { text: string; lost: CallTrace["lost"]; names: Set<string> }>();
  const unjudgedCalls: { name: string; lost?: CallTrace["lost"]; possible: PossibleCoverage | undefined }[] =
    [];
  for (const test of tests) {
    const { name } = test;
    unjudgedCalls.push({ name, possible: unjudgedIn(test, graph, focal.line) });
    for (const trace of tracesOf(test, focal)) {
      const [text, lost] = [spellCall(trace), trace.lost];
      getOrInsert(callers, `${lost} ${text}`, () => ({ text, lost, names: new Set<string>() })).names.add(
        name,
      );
      if (lost) unjudgedCalls.push({ name, lost, possible: possibleWith(graph, trace.signals) });
    }
  }
  const calls = [...callers.values()];
  const inOrder = (found: string[]): string[] => {
    const names = new Set(found);
    return names.size === 0 ? [] : tests.map(({ name }) => name).filter((name) => names.has(name));
  };
  const matching = (source: string | undefined, counts: (lost: CallTrace["lost"]) => boolean): string[] => {
    if (source === undefined || calls.length === 0) return [];
    const pattern = new RegExp(source);
    return inOrder(
      calls.flatMap(({ text, lost, names }) => (counts(lost) && pattern.test(text) ? [...names] : [])),
    );
  };

  const proofOf = targetProofs(analysis, proofs);
  const verdictOn = (target: RequirementTarget): TargetVerdict => {
    const metBy = matching(patternOf(graph, target, alphabet), (lost) => stillShows(graph, lost, target));
    const touring = matching(sideTripPatternOf(graph, target), (lost) => !lost);
    const unjudged = unjudgedCalls.filter(
      ({ lost, possible }) => !(lost && stillShows(graph, lost, target)) && mayMeet(possible, target),
    );
    return {
      metBy,
      sideTripsBy: touring.filter((name) => !metBy.includes(name)),
      unjudgedIn: inOrder(unjudged.map(({ name }) => name)),
      proof: metBy.length > 0 ? undefined : proofOf(target),
    };
  };
  return new Map(targetsOf(requirements).map((target) => [target.key, verdictOn(target)]));
}
