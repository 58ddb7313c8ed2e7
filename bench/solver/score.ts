import { inScratch } from "./native";
import { TESTS } from "./ours";
import type { Subject } from "./subjects";

export interface Score {
  tests: number;
  failed: string[];
  file?: number;
  functions?: Record<number, number>;
  followed?: boolean[];
}

/** Runs an exported file natively, under coverage.py. */
export function score(subject: Subject, text: string, hasTargets = false): Promise<Score> {
  return inScratch([...subject.files, { path: TESTS, text }], async ({ python, read }) => {
    await python(
      ["bench_score.py", subject.source, TESTS, ...(hasTargets ? [JSON.stringify(subject.targets)] : [])],
      300,
    );
    return JSON.parse(read("score.json") ?? '{"tests": 0, "failed": ["The run did not finish."]}');
  });
}
