import { type Cell, writeCsv } from "../../base/csv";
import type { Experiment } from "../../llm/records";
import { METRIC_NAMES, METRICS, rowsOf, type Shares, sharesOf, tokensOf } from "./metrics";

const toCsv = (rows: Cell[][]): string => writeCsv(rows, "\r\n");
const cellsOf = (shares: Shares): Cell[] => METRIC_NAMES.map((metric) => shares[metric]);
const HEADINGS = [...METRIC_NAMES.map((metric) => METRICS[metric].title), "Tokens"];

/** The table, without filtering and with it. */
export function tableAsCsv(experiment: Experiment): string {
  const rows = [false, true].flatMap((isFiltered) =>
    rowsOf(experiment, isFiltered).map(({ strategy, suites, shares, tokens }) => [
      experiment.model,
      strategy,
      isFiltered ? "yes" : "no",
      suites,
      ...cellsOf(shares),
      tokens,
    ]),
  );
  return toCsv([["Model", "Strategy", "Filtered", "Suites", ...HEADINGS], ...rows]);
}

export function suitesAsCsv({ model, suites }: Experiment): string {
  const rows = suites.map((suite) => [
    model,
    suite.strategy,
    suite.file,
    suite.function,
    suite.generation,
    suite.scores.length,
    ...cellsOf(sharesOf(suite)),
    tokensOf(suite),
  ]);
  return toCsv([["Model", "Strategy", "File", "Function", "Generation", "Tests", ...HEADINGS], ...rows]);
}
