import { atom } from "jotai/vanilla";
import { useEffect } from "react";
import { describeError } from "../../../base/errors";
import { freshResult, type Result, withResult } from "../../../base/results";
import { callWorker } from "../../../base/worker";
import type { Scenario } from "../../../races/scenarios/scenario";
import { useApp, useValue } from "../../kit/app";
import { atomPer } from "../../kit/atoms";
import { netIdAtom } from "../../nets/state/documents";
import { netDigestAtom } from "../../nets/state/open-net";
import { rulesAtom } from "../../nets/state/rules";
import { openCountAtom } from "../../workspace/workspace";
import type { rank } from "./ranking-worker";
import { apiAtom, backendAtom } from "./setup";

const LISTED = 36;
/** Typing in the net must not start a worker for each key. */
const PAUSE_MS = 200;

interface Ranking {
  scenarios: Scenario[];
  error?: string;
}

const rankingsAtom = atomPer<Result<Ranking>[]>(openCountAtom, () => []);
const canCancelAtom = atom((get) => !get(backendAtom).usesThreads);
const inputsAtom = atom((get) => `${get(netDigestAtom)} ${get(canCancelAtom)}`);
const modelToRankAtom = atom((get) => (get(rulesAtom).hidesSearch ? undefined : get(apiAtom).model));

/** The open net's best scenarios. There is no ranking while they are derived, or if an exercise withholds them. */
export const rankingAtom = atom(
  (get) => get(modelToRankAtom) && freshResult(get(rankingsAtom), get(netIdAtom), get(inputsAtom)),
);

/** Has the scenarios derived while the component is on show. */
export function useRanking(): Ranking | undefined {
  const app = useApp();
  const [model, canCancel] = [useValue(modelToRankAtom), useValue(canCancelAtom)];
  useEffect(() => {
    if (!model || app.get(rankingAtom)) return;
    const about = { subject: app.get(netIdAtom), inputs: app.get(inputsAtom) };
    const stopping = new AbortController();
    const start = setTimeout(async () => {
      const worker = new Worker(new URL("./ranking-worker.ts", import.meta.url), { type: "module" });
      const value = await callWorker<typeof rank, Ranking>(worker, stopping.signal, async (rank) => ({
        scenarios: await rank(model.net.source, LISTED, canCancel),
      })).catch((error) => ({ scenarios: [], error: describeError(error) }));
      if (!stopping.signal.aborted) app.set(rankingsAtom, (all) => withResult(all, { ...about, value }));
    }, PAUSE_MS);
    return () => {
      clearTimeout(start);
      stopping.abort();
    };
  }, [model, canCancel]);
  return useValue(rankingAtom);
}
