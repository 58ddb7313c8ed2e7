import type { Z3 } from "../../runtime/z3/z3";
import type { Analysis } from "../analysis";
import { locateCode } from "../graph/code";
import type { Graph } from "../graph/types";
import { spell } from "../requirements/patterns";
import type { Target } from "../requirements/types";
import { refuteByEmptiness } from "./emptiness";
import { type Course, coursesOf, fromAnywhere, fromEntry } from "./encoding/courses";
import { encodeCourse, type Fact } from "./encoding/execute";
import { type Findings, type Inquiry, inquire, type ProverOptions } from "./inquiry";
import { targetProofs, toTargetProof } from "./proofs";

interface Refutation {
  /** A contradiction for each way of approaching the course. */
  cases: Fact[][];
  /** How many of the course's first edges they rest on. */
  length: number;
}

/** Gives an approach that may well be feasible, if the course is not refuted. */
async function refuteCourse(
  inquiry: Inquiry,
  graph: Graph,
  course: Course,
): Promise<Refutation | { open: Course | undefined }> {
  const refutation: Refutation = { cases: [], length: 1 };
  const refutes = async (approach: Course): Promise<boolean> => {
    const core = await inquiry.refute((subject) => encodeCourse(subject, approach));
    if (!core) return false;
    const lead = approach.edges.length - course.edges.length;
    refutation.cases.push(core);
    refutation.length = Math.max(refutation.length, ...core.map(({ position }) => position - lead + 1));
    return true;
  };
  const { courses, isAll } = fromEntry(graph, course);
  if (courses.length > 1 && (await refutes(fromAnywhere(graph, course)))) return refutation;
  for (const approach of courses) {
    if (inquiry.isLate() || !(await refutes(approach))) return { open: approach };
  }
  return isAll ? refutation : { open: undefined };
}

/** Proves which of the targets no call can meet, as far as the model and the time go. */
export async function examineTargets(
  z3: Z3,
  analysis: Analysis,
  targets: Target[],
  options: ProverOptions,
): Promise<Findings> {
  const { graph } = analysis;
  const findings: Findings = { proofs: [], inputs: new Map() };
  const proofOf = targetProofs(analysis, options.proofs ?? []);
  /** Runs of edges that no call takes, one character to an edge. Many long tours fail for one short reason. */
  const refuted: { text: string; cases: Fact[][] }[] = [];

  const examine = async (inquiry: Inquiry, target: Target, index: number): Promise<Fact[][] | undefined> => {
    const { courses, isAll } = coursesOf(graph, target);
    const cases: Fact[][] = [];
    for (const course of courses) {
      const text = course.wanders.size === 0 && !course.ending ? spell(course.edges) : "";
      const known = refuted.find((each) => text.includes(each.text));
      if (!known && inquiry.isLate()) return undefined;
      const result = known ?? (await refuteCourse(inquiry, graph, course));
      if ("open" in result) {
        const { open } = result;
        if (!options.wantsInputs || !open) return undefined;
        const input = await inquiry.suggestInput((each) => encodeCourse(each, open, true));
        if (input) findings.inputs.set(index, input);
        return undefined;
      }
      if (text && "length" in result)
        refuted.push({ text: text.slice(0, result.length), cases: result.cases });
      cases.push(...result.cases);
    }
    return isAll && cases.length > 0 ? cases : undefined;
  };

  if (targets.length === 0) return findings;
  await inquire(z3, analysis, "requirement", options, async (inquiry) => {
    for (const [index, target] of targets.entries()) {
      const cases = proofOf(target) ? undefined : await examine(inquiry, target, index);
      if (cases) findings.proofs.push(toTargetProof(analysis, target, cases));
    }
  });
  const code = locateCode(analysis);
  const isProved = targetProofs(analysis, [...(options.proofs ?? []), ...findings.proofs]);
  for (const target of targets) {
    if (!code || target.kind !== "tour" || isProved(target)) continue;
    const facts = refuteByEmptiness(analysis, code, target.route.edges);
    if (facts) findings.proofs.push(toTargetProof(analysis, target, [facts]));
  }
  return findings;
}
