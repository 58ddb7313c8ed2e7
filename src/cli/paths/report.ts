import type { Analysis } from "../../paths/analysis";
import type { GenerationResult } from "../../paths/generate/generate";
import { linesOfNode } from "../../paths/graph/types";
import type { Run } from "../../paths/run/run";
import { countOf, describeCount, shownOutcome } from "../../paths/run/tally";
import { judge, type Verdicts } from "../../paths/run/verdicts";
import { shownLineOf } from "../../paths/syntax/script";
import type { AnalysisFlags, OpenedFile } from "../commands/analysing";
import { analysisToJson } from "./json";
import { analysisToLines, runToLines } from "./text";

export interface FunctionReport {
  analysis: Analysis;
  /** None when nothing was run. */
  verdicts?: Verdicts;
  /** What a flag of the command adds. */
  extra?: { json: object; lines: string[] };
}

export function print(reports: FunctionReport[], flags: AnalysisFlags, more: object = {}): void {
  console.log(
    flags.json
      ? JSON.stringify({ functions: reports.map(toJson), ...more })
      : reports.map(toText).join("\n\n"),
  );
}

export function printRun(
  { analyses, parse }: OpenedFile,
  { run, text, proofs }: GenerationResult,
  flags: AnalysisFlags,
  more: object = {},
  extras?: Map<Analysis, FunctionReport["extra"]>,
): void {
  const parsed = parse(text);
  const reports = analyses.map((analysis) => ({
    analysis,
    verdicts: judge(analysis, run, parsed, proofs),
    extra: extras?.get(analysis),
  }));
  print(reports, flags, { coverage: run.coverage.file, ...more });
  if (flags.json) return;
  const failures = run.tests.filter(hasFailed);
  for (const test of failures) {
    const { name, details, message, advice } = test;
    console.log(
      `\n${shownOutcome({ test }).toUpperCase()} ${name}\n${[details ?? message, advice].filter(Boolean).join("\n")}`,
    );
  }
  const tests = reports[0]?.verdicts.tests ?? run.tests.map((test) => ({ test }));
  const counts = [
    describeCount(countOf(tests, "passed"), "passed"),
    describeCount(failures.length - countOf(tests, "cannot run here"), "failed"),
    ...(["possible bug", "cannot run here", "skipped"] as const).map(
      (status) => countOf(tests, status) > 0 && describeCount(countOf(tests, status), status),
    ),
  ];
  console.log(`\nTests: ${counts.filter(Boolean).join(", ")}.`);
}

export function hasFailed({ outcome }: Run["tests"][number]): boolean {
  return outcome !== "passed" && outcome !== "skipped";
}

export function toJson({ analysis, verdicts, extra }: FunctionReport): object {
  const { name } = analysis.focal;
  return { name, line: shownLineOf(analysis.focal), ...analysisToJson(analysis, verdicts), ...extra?.json };
}

export function toText({ analysis, verdicts, extra }: FunctionReport): string {
  const { focal, graph } = analysis;
  const dead = [...new Set(graph.nodes.filter(({ unreachable }) => unreachable).flatMap(linesOfNode))];
  return [
    ...analysisToLines(`${focal.name} (line ${shownLineOf(focal)})`, analysis, verdicts),
    ...(dead.length > 0 ? [`  Unreachable: line ${dead.join(", ")}`] : []),
    ...(verdicts ? runToLines(verdicts) : []),
    ...(extra?.lines ?? []),
  ].join("\n");
}
