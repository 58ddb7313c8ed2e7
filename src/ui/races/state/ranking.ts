import { atom } from "jotai/vanilla";
import { useEffect } from "react";
import type { ApiModel } from "../../../races/scenarios/model";
import type { Scenario } from "../../../races/scenarios/scenario";
import { type App, useApp, useValue } from "../../kit/app";
import { useNetRules } from "../../nets/state/rules";
import { converse } from "./converse";
import type { Ranking } from "./ranking-worker";
import { setupAtom } from "./setup";

/** Typing in the net must not start a worker for each key. */
const PAUSE_MS = 200;

const rankingAtom = atom<{ model?: ApiModel; ranking?: Ranking }>({});

/** Those that are listed for the open net, if they are ready. */
export function rankedSoFar(app: App): Scenario[] {
  const { model, ranking } = app.get(rankingAtom);
  return model === app.get(setupAtom).model && ranking && "scenarios" in ranking ? ranking.scenarios : [];
}

/** Nothing while it is being worked out, or if an exercise withholds it. */
export function useRanking(): Ranking | undefined {
  const app = useApp();
  const { hidesSearch } = useNetRules();
  const model = useValue(setupAtom, (setup) => (hidesSearch ? undefined : setup.model));
  useEffect(() => {
    if (!model || model === app.get(rankingAtom).model) return;
    const stopping = new AbortController();
    const finish = (ranking: Ranking): void => {
      if (!stopping.signal.aborted) app.update(rankingAtom, { model, ranking });
    };
    const start = setTimeout(() => {
      const worker = new Worker(new URL("./ranking-worker.ts", import.meta.url), { type: "module" });
      converse<Ranking, Ranking>(worker, model.net.source, stopping.signal, (ranking, resolve) =>
        resolve(ranking),
      ).then(finish, (error: Error) => finish({ error: error.message }));
    }, PAUSE_MS);
    return () => {
      clearTimeout(start);
      stopping.abort();
    };
  }, [model]);
  return useValue(rankingAtom, (last) => (last.model === model ? last.ranking : undefined));
}
