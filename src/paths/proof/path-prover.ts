import type { Z3 } from "../../runtime/z3/z3";
import type { Analysis } from "../analysis";
import { locateCode } from "../graph/code";
import type { Path } from "../path";
import { matcherFor } from "../trace/matcher";
import { refuteByEmptiness } from "./emptiness/refute";
import { encodePath } from "./encoding/execute";
import { findProof, toProof } from "./proofs";
import { type Findings, type ProverOptions, withZ3Session } from "./session";

/** Proves which of the paths are infeasible, as far as the model and the time go. */
export async function examinePaths(
  z3: Z3,
  analysis: Analysis,
  paths: Path[],
  options: ProverOptions,
): Promise<Findings> {
  const findings: Findings = { proofs: [], inputs: new Map() };
  if (paths.length === 0) return findings;
  const isProved = (path: Path): boolean =>
    !!findProof(analysis, path, [...(options.proofs ?? []), ...findings.proofs]);
  await withZ3Session(z3, analysis, "path", options, async ({ isLate, refute, suggestInput }) => {
    for (const path of paths) {
      if (isLate()) break;
      if (isProved(path)) continue;
      const core = await refute((subject) => encodePath(subject, path));
      if (core) findings.proofs.push(toProof(analysis, path, core));
      const input =
        options.wantsInputs && !core && (await suggestInput((each) => encodePath(each, path, true)));
      if (input) findings.inputs.set(path.id, input);
    }
  });
  const code = locateCode(analysis);
  for (const path of paths) {
    if (isProved(path)) continue;
    const { detours } = matcherFor(analysis.graph, path.edges);
    const facts = refuteByEmptiness(analysis, code, path.edges, detours);
    if (facts) findings.proofs.push(toProof(analysis, path, facts));
  }
  return findings;
}
