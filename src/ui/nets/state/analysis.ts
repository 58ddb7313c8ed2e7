import { proxy } from "comlink";
import { atom } from "jotai/vanilla";
import { freshResult, type Result, withResult } from "../../../base/results";
import { counted } from "../../../base/text/plurals";
import { callWorker } from "../../../base/worker";
import type { Net } from "../../../nets/net";
import type { StateSpace } from "../../../nets/search/state-space";
import type { App } from "../../kit/app";
import { atomPer } from "../../kit/atoms";
import { runJob, showStatus } from "../../workspace/jobs";
import { openCountAtom } from "../../workspace/workspace";
import type { Explorer } from "../analysis/worker";
import { netIdAtom } from "./documents";
import { netAtom, netDigestAtom } from "./open-net";

export const STATE_LIMITS = [10_000, 100_000, 1_000_000, 5_000_000];
/** A search that is asked to stop has this long to hand in what it found. */
const GRACE_MS = 5000;

export const maxStatesAtom = atom(1_000_000);

const resultsAtom = atomPer<Result<StateSpace>[]>(openCountAtom, () => []);

/** Absent unless the open net was analysed as it is now. */
export const stateSpaceAtom = atom((get) => {
  const results = get(resultsAtom);
  return results.length > 0 ? freshResult(results, get(netIdAtom), get(netDigestAtom)) : undefined;
});

function explore(app: App, net: Net, signal: AbortSignal): Promise<StateSpace> {
  const worker = new Worker(new URL("../analysis/worker.ts", import.meta.url), { type: "module" });
  const overdue = new AbortController();
  const onProgress = (states: number): void => showStatus(app, `${counted(states, "state")} so far`);
  return callWorker<Explorer, StateSpace>(worker, overdue.signal, (explorer) => {
    signal.addEventListener("abort", () => {
      void explorer.stop();
      setTimeout(() => overdue.abort(), GRACE_MS);
    });
    return explorer.explore(net, app.get(maxStatesAtom), proxy(onProgress));
  });
}

export function analyse(app: App): Promise<void> {
  const [subject, inputs, { net }] = [app.get(netIdAtom), app.get(netDigestAtom), app.get(netAtom)];
  return runJob(
    app,
    {
      owner: "analysis",
      status: "Exploring",
      whyStop: (get) => get(netDigestAtom) !== inputs && "the net has changed",
    },
    async (signal) => {
      const value = await explore(app, net, signal);
      app.set(resultsAtom, (results) => withResult(results, { subject, inputs, value }));
    },
  );
}
