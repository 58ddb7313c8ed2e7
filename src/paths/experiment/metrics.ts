import type { Experiment, Score, Suite } from "../../llm/records";
import { type Interval, intervalOf } from "./intervals";

export const METRICS = {
  pass: { title: "Pass@1", means: "The share of a suite's tests that pass" },
  call: { title: "FM Call@1", means: "The share that call the focal function" },
  correct: { title: "Correct@1", means: "The share that do both" },
  line: { title: "Line", means: "The share of the function's lines that the suite runs" },
  branch: { title: "Branch", means: "The share of its branches that the suite takes" },
  followed: { title: "On path", means: "Of the tests meant for a path, the share that followed it" },
} as const;
export type Metric = keyof typeof METRICS;
export const METRIC_NAMES = Object.keys(METRICS) as Metric[];

/** Shares from 0 to 1. One that does not apply is left out. */
export type Shares = Partial<Record<Metric, number>>;

export interface Row {
  strategy: string;
  suites: number;
  shares: Shares;
  intervals: Partial<Record<Metric, Interval>>;
  /** For one suite, on average. */
  tokens: number | undefined;
  isEstimate: boolean;
}

function mean(values: (number | undefined)[]): number | undefined {
  const known = values.filter((value) => value !== undefined);
  return known.length > 0 ? known.reduce((sum, value) => sum + value, 0) / known.length : undefined;
}

/** The paper's filter: it leaves out suites in which no test runs and calls the focal function. */
function passesFilter({ scores }: Suite): boolean {
  return scores.some(({ callsFocal }) => callsFocal);
}

export function sharesOf(suite: Suite): Shares {
  const share = (holds: (score: Score) => boolean): number =>
    mean(suite.scores.map((score) => Number(holds(score)))) ?? 0;
  // A function with no branch has them all covered by any call, and by nothing less.
  const covered = ({ covered, total }: Suite["lines"]): number =>
    total > 0 ? covered / total : Number(passesFilter(suite));
  return {
    pass: share(({ passed }) => passed),
    call: share(({ callsFocal }) => callsFocal),
    correct: share(({ passed, callsFocal }) => passed && callsFocal),
    line: covered(suite.lines),
    branch: covered(suite.branches),
    followed: mean(
      suite.scores.map(({ followed }) => (followed === undefined ? undefined : Number(followed))),
    ),
  };
}

export function tokensOf({ exchanges }: Suite): number {
  return exchanges.reduce((sum, { tokens }) => sum + (tokens ? tokens.input + tokens.output : 0), 0);
}

type Scored = Pick<Suite, "file" | "function" | "strategy"> & Shares;

function scored(suite: Suite): Scored {
  return { file: suite.file, function: suite.function, strategy: suite.strategy, ...sharesOf(suite) };
}

function meanOf(suites: Scored[], metric: Metric): number | undefined {
  return mean(suites.map((each) => each[metric]));
}

/** What one strategy gains over another on the same functions, which varies far less than either figure does. */
export function gainOf(
  { suites }: Experiment,
  [better, worse]: [string, string],
  metric: Metric,
): { gain?: number; interval?: Interval } {
  const both = suites.filter(({ strategy }) => strategy === better || strategy === worse).map(scored);
  const difference = (sample: Scored[]): number | undefined => {
    const [one, other] = [better, worse].map((name) =>
      meanOf(
        sample.filter(({ strategy }) => strategy === name),
        metric,
      ),
    );
    return one === undefined || other === undefined ? undefined : one - other;
  };
  return { gain: difference(both), interval: intervalOf(both, difference) };
}

/** One row for each strategy, averaged over its suites as the paper does. */
export function rowsOf({ strategies, suites: all }: Experiment, isFiltered: boolean): Row[] {
  return strategies.map((strategy) => {
    const suites = all.filter((suite) => suite.strategy === strategy && (!isFiltered || passesFilter(suite)));
    const each = suites.map(scored);
    const byMetric = <T>(value: (metric: Metric) => T) =>
      Object.fromEntries(METRIC_NAMES.map((metric) => [metric, value(metric)]));
    return {
      strategy,
      suites: suites.length,
      shares: byMetric((metric) => meanOf(each, metric)),
      intervals: byMetric((metric) => intervalOf(each, (sample) => meanOf(sample, metric))),
      tokens: mean(suites.map(tokensOf)),
      isEstimate: suites.some(({ exchanges }) => exchanges.some(({ tokens }) => tokens?.isEstimate)),
    };
  });
}

export function formatShare(share: number | undefined): string {
  return share === undefined ? "–" : share.toFixed(2);
}

export function formatTokens({ tokens, isEstimate }: Pick<Row, "tokens" | "isEstimate">): string {
  return tokens === undefined ? "–" : `${isEstimate ? "≈" : ""}${Math.round(tokens).toLocaleString("en")}`;
}
