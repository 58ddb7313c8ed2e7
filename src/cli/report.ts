import {
  describeAssumptions,
  describeStray,
  describeWalks,
  introduceProof,
  qualifyReason,
} from "../judge/explain";
import type { Proof } from "../judge/proofs";
import { withSubstitutesBeside } from "../judge/substitutes";
import { percentOf, statusOf, type Verdicts } from "../judge/verdicts";
import type { Analysis } from "../paths/analysis";
import { linesOfNode } from "../paths/graph/types";
import { describePath, describeResult } from "../paths/path";

export interface FunctionReport {
  analysis: Analysis;
  /** None when nothing was run. */
  verdicts?: Verdicts;
}

const nodeName = (id: number): string => `n${id}`;

function proofToJson(proof: Proof | undefined): object | undefined {
  return proof && { reasons: proof.reasons, assumptions: proof.assumptions };
}

/** The JSON that `docs/command.md` describes. Programs rely on it: add to it, and change nothing. */
export function toJson({ analysis, verdicts }: FunctionReport): object {
  const { focal, graph, complexity, pathCount } = analysis;
  const { paths } = verdicts ?? analysis;
  return {
    name: focal.name,
    line: focal.line,
    complexity,
    pathCount: pathCount.toString(),
    graph: {
      entry: nodeName(0),
      nodes: graph.nodes.map((node) => ({
        id: nodeName(node.id),
        lines: linesOfNode(node),
        exit: node.exit,
        unreachable: node.unreachable,
      })),
      edges: graph.edges.map(({ from, to, kind, condition }) => ({
        from: nodeName(from),
        to: nodeName(to),
        kind,
        condition,
      })),
    },
    paths: paths.map((path) => ({
      id: path.id,
      nodes: path.nodes.map(nodeName),
      conditions: path.conditions.map(({ text }) => text),
      result: describeResult(path.result),
      status: verdicts && statusOf(verdicts, path),
      proof: proofToJson(verdicts?.proofs.get(path.id)),
      substituteFor: path.substituteFor,
    })),
    tests: verdicts?.tests.map(({ test, callsFocal, followed }) => ({
      name: test.name,
      outcome: test.outcome,
      callsFocal,
      followed,
      message: test.message,
    })),
    coverage: verdicts?.figures,
  };
}

function plural(count: number | bigint, noun: string): string {
  return `${count} ${noun}${Number(count) === 1 ? "" : "s"}`;
}

function proofToLines(proof: Proof): string[] {
  const reasons = proof.reasons.map(
    (reason) => `  line ${reason.line}: ${reason.text}${qualifyReason(reason)}`,
  );
  const assumptions = describeAssumptions(proof);
  return [introduceProof(proof), ...reasons, ...(assumptions ? [assumptions] : [])];
}

export function toText({ analysis, verdicts }: FunctionReport): string {
  const { focal, complexity, pathCount, paths, graph } = analysis;
  const lines = [
    `${focal.name} (line ${focal.line}): complexity ${complexity}, ${paths.length} of ${plural(pathCount, "path")}`,
  ];
  const shown = withSubstitutesBeside(verdicts?.paths ?? paths);
  for (const path of shown) {
    const status = verdicts ? `${statusOf(verdicts, path).padEnd("infeasible".length)}  ` : "";
    const margin = `  ${String(path.id).padStart(String(shown.length).length)}  ${status}`;
    const role = path.substituteFor ? `  (substitute for path ${path.substituteFor})` : "";
    lines.push(`${margin}${describePath(path)}${role}`);
    const proof = verdicts?.proofs.get(path.id);
    for (const line of proof ? proofToLines(proof) : []) lines.push(`${" ".repeat(margin.length)}${line}`);
  }
  const dead = graph.nodes.filter(({ unreachable }) => unreachable).flatMap(linesOfNode);
  if (dead.length > 0) lines.push(`  Unreachable: line ${dead.join(", ")}`);
  if (!verdicts) return lines.join("\n");

  for (const verdict of verdicts.tests.filter(({ callsFocal }) => callsFocal)) {
    lines.push(`  ${verdict.test.outcome.padEnd(7)} ${verdict.test.name}: ${describeWalks(verdict)}`);
    if (verdict.stray) lines.push(`          ${describeStray(verdict.stray)}`);
  }
  const { lines: covered, branches } = verdicts.figures;
  lines.push(
    `  ${percentOf(branches)}% branches (${branches.covered}/${branches.total}), ${percentOf(covered)}% lines (${covered.covered}/${covered.total})`,
  );
  return lines.join("\n");
}
