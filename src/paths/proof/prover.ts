import type { Z3 } from "../../runtime/z3/z3";
import type { Analysis } from "../analysis";
import { targetsOf } from "../requirements/list";
import type { Run } from "../run/run";
import { isOpen, judge, statusOf, type Verdicts } from "../run/verdicts";
import type { PythonModule } from "../syntax/parser";
import { examinePaths, examineTargets } from "./examine";
import type { Proof } from "./proofs";
import type { ProofFindings, ProverOptions } from "./session";

function examineMissed(
  z3: Z3,
  analysis: Analysis,
  verdicts: Verdicts,
  options: ProverOptions,
): Promise<ProofFindings> {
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
