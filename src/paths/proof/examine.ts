import type { Z3 } from "../../runtime/z3/z3";
import type { Analysis } from "../analysis";
import { locateCode } from "../graph/code";
import type { Graph } from "../graph/types";
import type { Path } from "../path";
import { spell } from "../requirements/patterns";
import type { RequirementTarget } from "../requirements/types";
import { isScript } from "../syntax/script";
import { matcherFor } from "../trace/matcher";
import { refuteByEmptiness } from "./emptiness/refute";
import type { Fact } from "./encoding/execute";
import { familiesOf, fromAnywhere, fromEntry, type WalkFamily } from "./encoding/families";
import { findProof, targetProofs, toProof, toTargetProof } from "./proofs";
import { type ProofFindings, type ProverOptions, withZ3Session, type Z3Session } from "./session";

/** Proves which of the paths are infeasible, as far as the model and the time go. */
export async function examinePaths(
  z3: Z3,
  analysis: Analysis,
  paths: Path[],
  options: ProverOptions,
): Promise<ProofFindings> {
  const findings: ProofFindings = { proofs: [], inputs: [] };
  if (paths.length === 0 || isScript(analysis.focal)) return findings;
  const isProved = (path: Path): boolean =>
    !!findProof(analysis, path, [...(options.proofs ?? []), ...findings.proofs]);
  await withZ3Session(z3, analysis, "path", options, async ({ isLate, refute, suggestInput }) => {
    for (const path of paths) {
      if (isLate()) break;
      if (isProved(path)) continue;
      const core = await refute(path);
      if (core) findings.proofs.push(toProof(analysis, path, core));
      const input = options.wantsInputs && !core && (await suggestInput(path));
      if (input) findings.inputs.push(input);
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

interface Refutation {
  /** A contradiction for each way of approaching the family. */
  cases: Fact[][];
  /** How many of the family's first edges they rest on. */
  length: number;
}

/** Gives an approach that may well be feasible, if the family is not refuted. */
async function refuteFamily(
  session: Z3Session,
  graph: Graph,
  family: WalkFamily,
): Promise<Refutation | { open: WalkFamily | undefined }> {
  const refutation: Refutation = { cases: [], length: 1 };
  const refutes = async (approach: WalkFamily): Promise<boolean> => {
    const core = await session.refute(approach);
    if (!core) return false;
    const lead = approach.edges.length - family.edges.length;
    refutation.cases.push(core);
    refutation.length = Math.max(refutation.length, ...core.map(({ position }) => position - lead + 1));
    return true;
  };
  const { families, isAll } = fromEntry(graph, family);
  if (families.length > 1 && (await refutes(fromAnywhere(graph, family)))) return refutation;
  for (const approach of families) {
    if (session.isLate() || !(await refutes(approach))) return { open: approach };
  }
  return isAll ? refutation : { open: undefined };
}

/** Proves which of the targets no call can meet, as far as the model and the time go. */
export async function examineTargets(
  z3: Z3,
  analysis: Analysis,
  targets: RequirementTarget[],
  options: ProverOptions,
): Promise<ProofFindings> {
  const { graph } = analysis;
  const findings: ProofFindings = { proofs: [], inputs: [] };
  if (isScript(analysis.focal)) return findings;
  const proofOf = targetProofs(analysis, options.proofs ?? []);
  /** Runs of edges that no call takes, one character to an edge. Many long tours fail for one short reason. */
  const refuted: { text: string; cases: Fact[][] }[] = [];

  const examine = async (session: Z3Session, target: RequirementTarget): Promise<Fact[][] | undefined> => {
    const { families, isAll } = familiesOf(graph, target);
    const cases: Fact[][] = [];
    for (const family of families) {
      const text = family.freeEdges.size === 0 && !family.ending ? spell(family.edges) : "";
      const known = refuted.find((each) => text.includes(each.text));
      if (!known && session.isLate()) return undefined;
      const result = known ?? (await refuteFamily(session, graph, family));
      if ("open" in result) {
        const { open } = result;
        if (!options.wantsInputs || !open) return undefined;
        const input = await session.suggestInput(open);
        if (input) findings.inputs.push(input);
        return undefined;
      }
      if (text && "length" in result)
        refuted.push({ text: text.slice(0, result.length), cases: result.cases });
      cases.push(...result.cases);
    }
    return isAll && cases.length > 0 ? cases : undefined;
  };

  if (targets.length === 0) return findings;
  await withZ3Session(z3, analysis, "requirement", options, async (session) => {
    for (const target of targets) {
      const cases = proofOf(target) ? undefined : await examine(session, target);
      if (cases) findings.proofs.push(toTargetProof(analysis, target, cases));
    }
  });
  const code = locateCode(analysis);
  const isProved = targetProofs(analysis, [...(options.proofs ?? []), ...findings.proofs]);
  for (const target of targets) {
    if (target.kind !== "tour" || isProved(target)) continue;
    const facts = refuteByEmptiness(analysis, code, target.route.edges);
    if (facts) findings.proofs.push(toTargetProof(analysis, target, [facts]));
  }
  return findings;
}
