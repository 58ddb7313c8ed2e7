import type { TestRun } from "./run";

/** A test that pins a possible bug passes, but it is no reason for comfort. */
export type ShownOutcome = TestRun["outcome"] | "possible bug" | "cannot run here";

export interface TalliedTest {
  test: TestRun;
  possibleBug?: string;
}

/** What a test's docstring says of a possible bug. */
export function possibleBugIn(docstring: string): string | undefined {
  return docstring
    .match(/Possible bug:[\s\S]*?(?=\n\s*\n|$)/)?.[0]
    .replace(/\s+/g, " ")
    .trim();
}

export function shownOutcome({ test: { outcome, isSandboxLimit }, possibleBug }: TalliedTest): ShownOutcome {
  if (isSandboxLimit) return "cannot run here";
  return outcome === "passed" && possibleBug ? "possible bug" : outcome;
}

export function countOf(tests: TalliedTest[], status: ShownOutcome): number {
  return tests.filter((each) => shownOutcome(each) === status).length;
}

export function describeCount(count: number, status: ShownOutcome): string {
  return `${count} ${status}${status === "possible bug" && count !== 1 ? "s" : ""}`;
}
