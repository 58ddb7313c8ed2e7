import { expect, test } from "vitest";
import type { TestRun } from "../../../paths/run/run";
import type { TalliedTest } from "../../../paths/run/tally";
import { outcomeDecorations } from "./gutter";

function at(line: number, outcome: TestRun["outcome"], isSandboxLimit = false): TalliedTest {
  const places = outcome === "failed" ? [{ file: "test_a.py", line: line + 1 }] : undefined;
  return { test: { name: `test_${line}`, line, outcome, places, isSandboxLimit, traces: [] } };
}

test("the gutter shows no failure for a limit of the sandbox, and no plain pass for a possible bug", () => {
  const tests = [
    at(10, "failed", true),
    { ...at(20, "passed"), possibleBug: "It fails an assert." },
    at(30, "passed"),
    at(30, "failed"),
    at(40, "skipped"),
    at(50, "passed"),
  ];
  const shown = outcomeDecorations(tests, "test_a.py").map(
    ({ range, options }) => `${range.startLineNumber} ${options.glyphMarginClassName ?? options.className}`,
  );
  expect(shown).toEqual([
    "10 gutter gutter-cannot-run-here",
    "20 gutter gutter-possible-bug",
    "30 gutter gutter-missed",
    "50 gutter gutter-covered",
    "31 line-missed",
  ]);
});
