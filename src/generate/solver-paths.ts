import { findProof } from "../judge/proofs";
import { examinePaths } from "../judge/prover";
import type { Run } from "../judge/run";
import type { Analysis } from "../paths/analysis";
import type { Path } from "../paths/path";
import type { FoundTest } from "../sandbox/protocol";
import { lastConditionInWords, pathClaim } from "./naming";
import { type Quest, type Role, writeUp } from "./solver-quest";
import { edgesTakenBy } from "./solver-requirements";

function roleOf(path: Path): Role {
  const when = lastConditionInWords(path);
  return { claim: pathClaim(path), suffixes: [...(when ? [`when_${when}`] : []), `on_path_${path.id}`] };
}

/** `ownTests` spare it the branches that they take. */
export function pathQuest(analysis: Analysis, ownTests: Run["tests"]): Quest {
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
    arrange: (all) =>
      writeUp(
        focal,
        all
          .toSorted((a, b) => place(a) - place(b))
          .map((found) => {
            const path = paths[found.goal ?? -1];
            return { found, role: path && roleOf(path) };
          }),
      ),
  };
}
