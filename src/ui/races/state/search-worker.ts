import { requireChecked } from "../../../nets/check";
import type { Net } from "../../../nets/net";
import type { Trace } from "../../../races/oracle/trace";
import { readApiModel } from "../../../races/scenarios/model";
import type { Scenario } from "../../../races/scenarios/scenario";
import { searchRaces } from "../../../races/search/search";
import type { Executor, RaceReport, ScenarioResult, SearchOptions, Trial } from "../../../races/search/types";

export type ToWorker =
  | { kind: "start"; net: Net; options: Omit<SearchOptions, "signal" | "onProgress"> }
  | { kind: "traces"; batch: number; traces: Trace[] };

/** A report has thousands of scenarios, so each is sent only once. */
export interface Progress {
  kind: "progress" | "done";
  report: Omit<RaceReport, "scenarios">;
  results: Omit<ScenarioResult, "scenario">[];
  added: Scenario[];
}

export type FromWorker =
  Progress | { kind: "run"; batch: number; trials: Trial[] } | { kind: "error"; message: string };

const send = (message: FromWorker): void => postMessage(message);
const waiting = new Map<number, (traces: Trace[]) => void>();
let [batches, sent] = [0, 0];

const executor: Executor = (trials) =>
  new Promise((resolve) => {
    waiting.set(++batches, resolve);
    send({ kind: "run", batch: batches, trials });
  });

function sendReport(kind: Progress["kind"], { scenarios, ...report }: RaceReport): void {
  const added = scenarios.slice(sent).map(({ scenario }) => scenario);
  sent = scenarios.length;
  send({ kind, report, added, results: scenarios.map(({ scenario: _, ...result }) => result) });
}

async function search(net: Net, options: SearchOptions): Promise<void> {
  const onProgress = (report: RaceReport): void => sendReport("progress", report);
  sendReport(
    "done",
    await searchRaces(readApiModel(requireChecked(net)), executor, { ...options, onProgress }),
  );
}

addEventListener("message", ({ data }: MessageEvent<ToWorker>) => {
  if (data.kind === "start")
    search(data.net, data.options).catch((error: Error) => send({ kind: "error", message: error.message }));
  else {
    waiting.get(data.batch)?.(data.traces);
    waiting.delete(data.batch);
  }
});
