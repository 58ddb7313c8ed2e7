import type { Experiment } from "../../llm/records";
import { METRIC_NAMES, METRICS, rowsOf, type Shares, sharesOf, tokensOf } from "./metrics";

type Cell = string | number | undefined;

/** A spreadsheet would run text that begins like a formula, and an experiment can come from a stranger. */
function cell(value: Cell): string {
  if (typeof value !== "string") return value === undefined ? "" : String(Number(value.toFixed(4)));
  const text = value.replace(/^(?=[=+\-@\t\r])/, "'");
  return /[",\n\r]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

const toCsv = (rows: Cell[][]): string => rows.map((row) => `${row.map(cell).join(",")}\r\n`).join("");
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
