import { expose } from "comlink";
import { requireChecked } from "../../../nets/check";
import type { Net } from "../../../nets/net";
import { readApiModel } from "../../../races/scenarios/model";
import type { Scenario } from "../../../races/scenarios/scenario";
import { searchRaces } from "../../../races/search/search";
import type { Executor, RaceReport, ScenarioResult, SearchOptions } from "../../../races/search/types";

/** A report has thousands of scenarios, so each is sent only once, among those that are `added`. */
export type Listener = (
  report: RaceReport,
  results: Omit<ScenarioResult, "scenario">[],
  added: Scenario[],
) => unknown;

/** The last report that the listener gets is the final one. */
export async function search(
  net: Net,
  options: SearchOptions,
  execute: Executor,
  listener: Listener,
): Promise<void> {
  let sent = 0;
  const onProgress = ({ scenarios, ...report }: RaceReport): unknown => {
    const added = scenarios.slice(sent).map(({ scenario }) => scenario);
    sent = scenarios.length;
    const results = scenarios.map(({ scenario: _, ...result }) => result);
    return listener({ ...report, scenarios: [] }, results, added);
  };
  await onProgress(await searchRaces(readApiModel(requireChecked(net)), execute, { ...options, onProgress }));
}

expose(search);
