import { proxy } from "comlink";
import { callWorker } from "../../../base/worker";
import type { ApiModel } from "../../../races/scenarios/model";
import type { Scenario } from "../../../races/scenarios/scenario";
import type { Executor, RaceReport, SearchOptions } from "../../../races/search/types";
import type { Listener, search } from "./search-worker";

/** `searchRaces` in a worker, so that deriving and judging never hold the page up. The executor stays here. */
export function searchInWorker(
  model: ApiModel,
  executor: Executor,
  { signal, onProgress, ...options }: SearchOptions,
): Promise<RaceReport> {
  const scenarios: Scenario[] = [];
  let latest: RaceReport;
  const execute: Executor = (trials) => executor(trials, signal);
  const listener: Listener = (report, results, added) => {
    scenarios.push(...added);
    latest = {
      ...report,
      scenarios: results.map((result, at) => ({ ...result, scenario: scenarios[at] as Scenario })),
    };
    // A message may still be on its way when the worker is ended.
    if (!signal?.aborted) onProgress?.(latest);
  };
  const worker = new Worker(new URL("./search-worker.ts", import.meta.url), { type: "module" });
  return callWorker<typeof search, RaceReport>(worker, signal, async (search) => {
    await search(model.net.source, options, proxy(execute), proxy(listener));
    return latest;
  });
}
