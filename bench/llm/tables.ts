import type { Experiment } from "../../src/llm/records";
import { formatInterval, type Interval } from "../../src/paths/experiment/intervals";
import {
  formatShare,
  formatTokens,
  gainOf,
  METRIC_NAMES,
  METRICS,
  rowsOf,
} from "../../src/paths/experiment/metrics";

/** The paper's comparisons, and then ours. */
const PAIRS: [string, string][] = [
  ["context", "baseline"],
  ["constraints", "baseline"],
  ["symprompt", "baseline"],
  ["symprompt", "constraints"],
  ["repair", "symprompt"],
];
const TITLES = METRIC_NAMES.map((metric) => METRICS[metric].title);

function markdown(headings: string[], rows: unknown[][]): string {
  return [headings, headings.map(() => "---"), ...rows].map((cells) => `| ${cells.join(" | ")} |`).join("\n");
}

function cellOf(share: number | undefined, interval: Interval | undefined): string {
  return formatShare(share) + (interval ? ` (${formatInterval(interval)})` : "");
}

function resultsTable(experiment: Experiment, isFiltered: boolean): string {
  const rows = rowsOf(experiment, isFiltered).map((row) => [
    row.strategy,
    row.suites,
    ...METRIC_NAMES.map((metric) => cellOf(row.shares[metric], row.intervals[metric])),
    formatTokens(row),
  ]);
  return markdown(["Strategy", "Suites", ...TITLES, "Tokens a suite"], rows);
}

export function tablesOf(experiment: Experiment): string {
  const gains = PAIRS.filter((pair) => pair.every((each) => experiment.strategies.includes(each))).map(
    (pair) => [
      pair.join(" over "),
      ...METRIC_NAMES.map((metric) => gainOf(experiment, pair, metric)).map(({ gain, interval }) =>
        cellOf(gain, interval),
      ),
    ],
  );
  return [
    resultsTable(experiment, false),
    "Filtered:",
    resultsTable(experiment, true),
    markdown(["Gain", ...TITLES], gains),
  ].join("\n\n");
}
