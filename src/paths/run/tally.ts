import type { TestRun } from "./run";

/** A test that pins a possible bug passes, but it is no reason for comfort. */
export type Standing = TestRun["outcome"] | "possible bug" | "cannot run here";

export interface Counted {
  test: TestRun;
  possibleBug?: string;
}

export function standingOf({ test: { outcome, isSandboxLimit }, possibleBug }: Counted): Standing {
  if (isSandboxLimit) return "cannot run here";
  return outcome === "passed" && possibleBug ? "possible bug" : outcome;
}

export function countOf(tests: Counted[], status: Standing): number {
  return tests.filter((each) => standingOf(each) === status).length;
}

export function describeCount(count: number, status: Standing): string {
  return `${count} ${status}${status === "possible bug" && count !== 1 ? "s" : ""}`;
}
