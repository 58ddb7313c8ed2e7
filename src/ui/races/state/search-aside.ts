import type { ApiModel } from "../../../races/scenarios/model";
import type { Scenario } from "../../../races/scenarios/scenario";
import type { Executor, RaceReport, SearchOptions } from "../../../races/search/types";
import { converse } from "./converse";
import type { FromWorker, ToWorker } from "./search-worker";

/** `searchRaces` in a worker, so that deriving and judging never hold the page up. The executor stays here. */
export function searchAside(
  model: ApiModel,
  executor: Executor,
  { signal, onProgress, ...options }: SearchOptions,
): Promise<RaceReport> {
  const worker = new Worker(new URL("./search-worker.ts", import.meta.url), { type: "module" });
  const start: ToWorker = { kind: "start", net: model.net.source, options };
  const scenarios: Scenario[] = [];
  return converse<FromWorker, RaceReport>(worker, start, signal, (reply, resolve, reject) => {
    if (reply.kind === "error") return reject(new Error(reply.message));
    if (reply.kind === "run")
      return executor(reply.trials, signal).then(
        (traces) => worker.postMessage({ kind: "traces", batch: reply.batch, traces } satisfies ToWorker),
        reject,
      );
    scenarios.push(...reply.added);
    const results = reply.results.map((result, at) => ({ ...result, scenario: scenarios[at] as Scenario }));
    (reply.kind === "done" ? resolve : onProgress)?.({ ...reply.report, scenarios: results });
  });
}
