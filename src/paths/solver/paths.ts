import type { FoundTest } from "../../runtime/protocol";
import type { Analysis } from "../analysis";
import type { Path } from "../path";
import { findProof } from "../proof/proofs";
import { examinePaths } from "../proof/prover";
import type { Run } from "../run/run";
import { lastConditionInWords, pathClaim } from "./naming";
import { type Quest, type Role, writeUp } from "./objective";
import { edgesTakenBy } from "./requirements";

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
