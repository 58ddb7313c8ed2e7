import { atom } from "jotai/vanilla";
import { counted } from "../../../base/text/plurals";
import type { Net } from "../../../nets/net";
import type { StateSpace } from "../../../nets/search/state-space";
import { type App, useValue } from "../../kit/app";
import { runJob, showStatus, stop } from "../../workspace/jobs";
import type { Report, Request } from "../analysis/worker";
import { netAtom } from "./open-net";

export const STATE_LIMITS = [10_000, 100_000, 1_000_000, 5_000_000];
/** A search that is asked to stop has this long to hand in what it found. */
const GRACE_MS = 5000;

interface Analysis {
  maxStates: number;
  isRunning: boolean;
  /** The last result, with the `meaning` of the net that gave it. */
  last: { meaning: string; space: StateSpace } | undefined;
}

export const analysisAtom = atom<Analysis>({
  maxStates: 1_000_000,
  isRunning: false,
  last: undefined,
});

/** A result is never shown for another net than its own. */
export function useStateSpace(): StateSpace | undefined {
  const meaning = useValue(netAtom, (model) => model.meaning);
  return useValue(analysisAtom, ({ last }) => (last?.meaning === meaning ? last.space : undefined));
}

function explore(app: App, net: Net, maxStates: number, signal: AbortSignal): Promise<StateSpace> {
  const worker = new Worker(new URL("../analysis/worker.ts", import.meta.url), { type: "module" });
  const send = (request: Request): void => worker.postMessage(request);
  return new Promise<StateSpace>((resolve, reject) => {
    signal.addEventListener("abort", () => {
      send("stop");
      setTimeout(reject, GRACE_MS, signal.reason);
    });
    worker.onerror = (event) => {
      event.preventDefault();
      reject(new Error(`The analysis failed: ${event.message ?? "its code could not be loaded"}.`));
    };
    worker.onmessage = ({ data }: MessageEvent<Report>) => {
      if ("space" in data) resolve(data.space);
      else if ("error" in data) reject(new Error(`The analysis failed: ${data.error}`));
      else showStatus(app, `${counted(data.progress.states, "state")} so far`);
    };
    send({ net, maxStates });
  }).finally(() => worker.terminate());
}

export function analyse(app: App): Promise<void> {
  const { net, meaning } = app.get(netAtom);
  return runJob(app, { owner: "analysis", status: "Exploring" }, async (signal) => {
    app.update(analysisAtom, { isRunning: true, last: undefined });
    try {
      const space = await explore(app, net, app.get(analysisAtom).maxStates, signal);
      app.update(analysisAtom, { last: { meaning, space } });
    } finally {
      app.update(analysisAtom, { isRunning: false });
    }
  });
}

export function startAnalysis(app: App): void {
  app.watch(
    netAtom,
    ({ meaning }, before) => meaning !== before.meaning && app.get(analysisAtom).isRunning && stop(app),
  );
}
