import { atom } from "jotai/vanilla";
import { digest } from "../../../base/digest";
import type { Exchange } from "../../../llm/records";
import type { Analysis } from "../../../paths/analysis";
import type { Strategy } from "../../../paths/prompting/strategies";
import type { App } from "../../kit/app";
import { openAtom } from "../../workspace/workspace";

/** The exchanges of this visit, by `transcriptKey`. */
export const transcriptsAtom = atom<Record<string, Exchange[]>>({});

export function startTranscripts(app: App): void {
  app.watch(openAtom, ({ openCount }, before) => {
    if (openCount !== before.openCount) app.set(transcriptsAtom, {});
  });
}

/** A transcript is tied to the text, the function and the paths that it was about. */
export function transcriptKey({ module, focal, paths }: Analysis, strategy: Strategy): string {
  return `${strategy} ${focal.name} ${digest(module.text)} ${digest(paths.map(({ edges }) => edges).join(" "))}`;
}

/** Forgets the earlier exchanges, but for those that `stays` picks. */
export function beginTranscript(
  app: App,
  analysis: Analysis,
  strategy: Strategy,
  stays: (exchange: Exchange) => boolean = () => false,
): void {
  const key = transcriptKey(analysis, strategy);
  app.update(transcriptsAtom, (all) => ({ [key]: (all[key] ?? []).filter(stays) }));
}

export function recordExchange(app: App, analysis: Analysis, strategy: Strategy, exchange: Exchange): void {
  const key = transcriptKey(analysis, strategy);
  app.update(transcriptsAtom, ({ [key]: known = [] }) => {
    const index = known.findIndex(({ title }) => title === exchange.title);
    return { [key]: index < 0 ? [...known, exchange] : known.with(index, exchange) };
  });
}
