import type { Analysis } from "../paths/analysis";
import { linesOfNode } from "../paths/graph/types";
import { describeStray, describeWalks } from "../paths/run/explain";
import { standingOf } from "../paths/run/tally";
import { percentOf, type Verdicts } from "../paths/run/verdicts";
import { analysisToJson } from "./report-json";
import { analysisToLines } from "./report-text";

export interface FunctionReport {
  analysis: Analysis;
  /** None when nothing was run. */
  verdicts?: Verdicts;
  /** What a flag of the command adds. */
  extra?: { json: object; lines: string[] };
}

export function toJson({ analysis, verdicts, extra }: FunctionReport): object {
  const { name, line } = analysis.focal;
  return { name, line, ...analysisToJson(analysis, verdicts), ...extra?.json };
}

function runToLines({ tests, figures: { lines, branches } }: Verdicts): string[] {
  return [
    ...tests
      .filter(({ callsFocal }) => callsFocal)
      .flatMap((verdict) => [
        `  ${standingOf(verdict).padEnd(7)} ${verdict.test.name}: ${describeWalks(verdict)}`,
        ...(verdict.test.isSandboxLimit ? [`          ${verdict.test.advice}`] : []),
        ...(verdict.possibleBug ? [`          ${verdict.possibleBug}`] : []),
        ...(verdict.stray ? [`          ${describeStray(verdict.stray)}`] : []),
      ]),
    `  ${percentOf(branches)}% branches (${branches.covered}/${branches.total}), ${percentOf(lines)}% lines (${lines.covered}/${lines.total})`,
  ];
}

export function toText({ analysis, verdicts, extra }: FunctionReport): string {
  const { focal, graph } = analysis;
  const dead = [...new Set(graph.nodes.filter(({ unreachable }) => unreachable).flatMap(linesOfNode))];
  return [
    ...analysisToLines(`${focal.name} (line ${focal.line})`, analysis, verdicts),
    ...(dead.length > 0 ? [`  Unreachable: line ${dead.join(", ")}`] : []),
    ...(verdicts ? runToLines(verdicts) : []),
    ...(extra?.lines ?? []),
  ].join("\n");
}
