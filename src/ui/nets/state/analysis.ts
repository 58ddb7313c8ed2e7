import { create } from "zustand";
import { counted } from "../../../base/text/plurals";
import type { Net } from "../../../nets/net";
import type { StateSpace } from "../../../nets/search/state-space";
import { runJob, showStatus, stop } from "../../workspace/jobs";
import type { Report, Request } from "../analysis/worker";
import { useNet } from "./open-net";

export const STATE_LIMITS = [10_000, 100_000, 1_000_000, 5_000_000];
/** A search that is asked to stop has this long to hand in what it found. */
const GRACE_MS = 5000;

interface Analysis {
  maxStates: number;
  isRunning: boolean;
  /** The last result, with the `meaning` of the net that gave it. */
  last: { meaning: string; space: StateSpace } | undefined;
}

export const useAnalysis = create<Analysis>(() => ({
  maxStates: 1_000_000,
  isRunning: false,
  last: undefined,
}));

/** A result is never shown for another net than its own. */
export function useStateSpace(): StateSpace | undefined {
  const meaning = useNet((model) => model.meaning);
  return useAnalysis(({ last }) => (last?.meaning === meaning ? last.space : undefined));
}

function explore(net: Net, maxStates: number, signal: AbortSignal): Promise<StateSpace> {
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
      else showStatus(`${counted(data.progress.states, "state")} so far`);
    };
    send({ net, maxStates });
  }).finally(() => worker.terminate());
}

export function analyse(): Promise<void> {
  const { net, meaning } = useNet.getState();
  return runJob("Exploring", async (signal) => {
    useAnalysis.setState({ isRunning: true, last: undefined });
    try {
      const space = await explore(net, useAnalysis.getState().maxStates, signal);
      useAnalysis.setState({ last: { meaning, space } });
    } finally {
      useAnalysis.setState({ isRunning: false });
    }
  });
}

useNet.subscribe(
  ({ meaning }, before) => meaning !== before.meaning && useAnalysis.getState().isRunning && stop(),
);
