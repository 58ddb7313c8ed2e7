import type { Tested } from "../../generate/generate";
import type { Run } from "../../judge/run";
import { judge } from "../../judge/verdicts";
import type { Analysis } from "../../paths/analysis";
import { type FunctionReport, toJson, toText } from "../report";

import type { AnalysisFlags, Opened } from "./analysing";

export function print(reports: FunctionReport[], flags: AnalysisFlags, more: object = {}): void {
  console.log(
    flags.json
      ? JSON.stringify({ functions: reports.map(toJson), ...more })
      : reports.map(toText).join("\n\n"),
  );
}

export function printRun(
  { analyses, parse }: Opened,
  { run, text, proofs }: Tested,
  flags: AnalysisFlags,
  more: object = {},
  extraFor?: (analysis: Analysis) => FunctionReport["extra"],
): void {
  const parsed = parse(text);
  print(
    analyses.map((analysis) => ({
      analysis,
      verdicts: judge(analysis, run, parsed, proofs),
      extra: extraFor?.(analysis),
    })),
    flags,
    { coverage: run.coverage.file, ...more },
  );
  if (flags.json) return;
  const failures = run.tests.filter(hasFailed);
  for (const { name, outcome, details, message, advice } of failures) {
    console.log(
      `\n${outcome.toUpperCase()} ${name}\n${[details ?? message, advice].filter(Boolean).join("\n")}`,
    );
  }
  const skipped = run.tests.filter(({ outcome }) => outcome === "skipped").length;
  console.log(
    `\nTests: ${run.tests.length - failures.length - skipped} passed, ${failures.length} failed${skipped ? `, ${skipped} skipped` : ""}.`,
  );
}

export function hasFailed({ outcome }: Run["tests"][number]): boolean {
  return outcome !== "passed" && outcome !== "skipped";
}
