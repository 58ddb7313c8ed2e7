import { groupBy } from "../../base/collections";
import { pick, seededRandom } from "../../base/random";
import type { Suite } from "../../llm/records";

const RESAMPLES = 2000;
/** With fewer functions, resampling would give an interval that is far too narrow. */
const FEWEST_FUNCTIONS = 5;

export type Interval = [low: number, high: number];

/**
 * The 95% percentile bootstrap interval of a statistic. Whole functions are resampled, since the suites of one are not
 * independent of each other. It is seeded, so a run always shows the same.
 */
export function intervalOf<T extends Pick<Suite, "file" | "function">>(
  suites: T[],
  statistic: (sample: T[]) => number | undefined,
): Interval | undefined {
  const functions = [...groupBy(suites, (suite) => `${suite.file} ${suite.function}`).values()];
  if (functions.length < FEWEST_FUNCTIONS) return undefined;
  const random = seededRandom(0);
  const values = Array.from({ length: RESAMPLES }, () =>
    statistic(functions.flatMap(() => pick(random, functions) ?? [])),
  )
    .filter((value) => value !== undefined)
    .sort((a, b) => a - b);
  const [low, high] = [0.025, 0.975].map((share) => values[Math.floor(share * values.length)]);
  return low === undefined || high === undefined ? undefined : [low, high];
}

export function formatInterval([low, high]: Interval): string {
  return `${low.toFixed(2)} to ${high.toFixed(2)}`;
}
