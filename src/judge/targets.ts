import type { Analysis } from "../paths/analysis";
import { alphabetOf, targetsOf } from "../paths/requirements/list";
import { patternOf, sideTripPatternOf, spell } from "../paths/requirements/patterns";
import { walk } from "../paths/trace/walk";
import type { CallTrace } from "../sandbox/protocol";
import { type Proof, targetProofs } from "./proofs";
import type { Run } from "./run";

export interface TargetVerdict {
  /** Test names. */
  metBy: string[];
  /** Those that tour it with side trips, and not directly. */
  sideTripsBy: string[];
  /** A target that some call met has none, whatever was proved. */
  proof: Proof | undefined;
}

/** By each target's key. */
export type TargetVerdicts = Map<string, TargetVerdict>;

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
  const callers = new Map<string, Set<string>>();
  for (const { name, traces } of tests) {
    for (const text of traces.filter((trace) => trace.function === focal.line).map(spellCall))
      callers.set(text, (callers.get(text) ?? new Set()).add(name));
  }
  const calls = [...callers];
  const matching = (source: string | undefined): string[] => {
    if (source === undefined || calls.length === 0) return [];
    const pattern = new RegExp(source);
    const names = new Set(calls.flatMap(([text, each]) => (pattern.test(text) ? [...each] : [])));
    return names.size === 0 ? [] : tests.map(({ name }) => name).filter((name) => names.has(name));
  };

  const proofOf = targetProofs(analysis, proofs);
  return new Map(
    targetsOf(requirements).map((target) => {
      const metBy = matching(patternOf(graph, target, alphabet));
      const sideTripsBy = matching(sideTripPatternOf(graph, target)).filter((name) => !metBy.includes(name));
      return [target.key, { metBy, sideTripsBy, proof: metBy.length > 0 ? undefined : proofOf(target) }];
    }),
  );
}
