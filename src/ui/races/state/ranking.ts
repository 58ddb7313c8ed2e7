import { useEffect } from "react";
import { create } from "zustand";
import type { Model } from "../../../nets/scenarios/model";
import type { Scenario } from "../../../nets/scenarios/scenario";
import type { Ranking } from "../scenarios/worker";
import { useSetup } from "./setup";

/** Typing in the net must not start a worker for each key. */
const PAUSE_MS = 200;

const useLast = create<{ model?: Model; ranking?: Ranking }>(() => ({}));

/** Those that are listed for the open net, if they are ready. */
export function rankedSoFar(): Scenario[] {
  const { model, ranking } = useLast.getState();
  return model === useSetup.getState().model && ranking && "scenarios" in ranking ? ranking.scenarios : [];
}

/** Nothing while it is being worked out. */
export function useRanking(): Ranking | undefined {
  const model = useSetup((setup) => setup.model);
  useEffect(() => {
    if (!model || model === useLast.getState().model) return;
    let worker: Worker | undefined;
    const finish = (ranking: Ranking): void => {
      worker?.terminate();
      useLast.setState({ model, ranking });
    };
    const start = setTimeout(() => {
      worker = new Worker(new URL("../scenarios/worker.ts", import.meta.url), { type: "module" });
      worker.onmessage = ({ data }: MessageEvent<Ranking>) => finish(data);
      worker.onerror = (event) => {
        event.preventDefault();
        finish({ error: event.message ?? "Their code could not be loaded. Reload the page." });
      };
      worker.postMessage(useSetup.getState().checked?.source);
    }, PAUSE_MS);
    return () => {
      clearTimeout(start);
      worker?.terminate();
    };
  }, [model]);
  return useLast((last) => (last.model === model ? last.ranking : undefined));
}
