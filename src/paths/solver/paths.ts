import type { FoundTest } from "../../runtime/protocol";
import type { Analysis } from "../analysis";
import type { Path } from "../path";
import { examinePaths } from "../proof/path-prover";
import { findProof } from "../proof/proofs";
import type { Run } from "../run/run";
import { pathClaim } from "../test-file/docstring";
import { type Label, nameTests, type Objective } from "./objective";
import { edgesTakenBy } from "./requirements";

function labelFor(path: Path): Label {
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
          return { found, label: path && labelFor(path) };
        });
      return nameTests(focal, tests);
    },
  };
}
