import type { Z3 } from "../../runtime/z3/z3";
import type { Analysis } from "../analysis";
import type { Path } from "../path";
import { targetsOf } from "../requirements/list";
import type { Run } from "../run/run";
import { judge, statusOf, type Verdicts } from "../run/verdicts";
import type { PythonModule } from "../syntax/parser";
import { matcherFor } from "../trace/matcher";
import { refuteByEmptiness } from "./emptiness";
import { locateCode } from "./encoding/code";
import { encodePath } from "./encoding/execute";
import { type Findings, inquire, type ProverOptions } from "./inquiry";
import { findProof, type Proof, toProof } from "./proofs";
import { examineTargets } from "./target-prover";

export type { Findings, ProverOptions };

/** Proves which of the paths are infeasible, as far as the model and the time go. */
export async function examinePaths(
  z3: Z3,
  analysis: Analysis,
  paths: Path[],
  options: ProverOptions,
): Promise<Findings> {
  const findings: Findings = { proofs: [], inputs: new Map() };
  if (paths.length === 0) return findings;
  await inquire(z3, analysis, "path", options, async ({ isLate, refute, suggestInput }) => {
    for (const path of paths) {
      if (isLate()) break;
      if (findProof(analysis, path, [...(options.proofs ?? []), ...findings.proofs])) continue;
      const core = await refute((subject) => encodePath(subject, path));
      if (core) findings.proofs.push(toProof(analysis, path, core));
      const input =
        options.wantsInputs && !core && (await suggestInput((each) => encodePath(each, path, true)));
      if (input) findings.inputs.set(path.id, input);
    }
  });
  const code = locateCode(analysis);
  for (const path of paths) {
    if (!code || findProof(analysis, path, [...(options.proofs ?? []), ...findings.proofs])) continue;
    const facts = refuteByEmptiness(
      analysis,
      code,
      path.edges,
      matcherFor(analysis.graph, path.edges).detours,
    );
    if (facts) findings.proofs.push(toProof(analysis, path, facts));
  }
  return findings;
}

function isOpen(status: string | undefined): boolean {
  return status === "missed" || status === "unknown";
}

function examineMissed(
  z3: Z3,
  analysis: Analysis,
  verdicts: Verdicts,
  options: ProverOptions,
): Promise<Findings> {
  const { requirements, targets } = verdicts;
  if (!requirements) {
    const missed = analysis.paths.filter((path) => isOpen(statusOf(verdicts, path)));
    return examinePaths(z3, analysis, missed, options);
  }
  const missed = analysis.requirements.filter((_, index) => isOpen(requirements[index]?.status));
  const unmet = targetsOf(missed).filter(({ key }) => targets?.get(key)?.metBy.length === 0);
  return examineTargets(z3, analysis, unmet, options);
}

/**
 * Examines the paths or requirements that a run has missed, with `seconds` for each function. Gives
 * all the proofs, old and new.
 */
export async function proveMissed(
  z3: Z3,
  analyses: Analysis[],
  run: Run,
  tests: PythonModule,
  options: ProverOptions,
): Promise<Proof[]> {
  const proofs = [...(options.proofs ?? [])];
  for (const analysis of analyses)
    proofs.push(...(await examineMissed(z3, analysis, judge(analysis, run, tests, proofs), options)).proofs);
  return proofs;
}
