import { create } from "zustand";
import { digest } from "../../../base/digest";
import type { Exchange } from "../../../llm/records";
import type { Analysis } from "../../../paths/analysis";
import type { Strategy } from "../../../paths/prompting/strategies";
import { useWorkspace } from "../../workspace/workspace";

/** The exchanges of this visit, by `transcriptKey`. */
export const useTranscripts = create<Record<string, Exchange[]>>(() => ({}));

useWorkspace.subscribe(({ opening }, before) => {
  if (opening !== before.opening) useTranscripts.setState({}, true);
});

/** A transcript is tied to the text, the function and the paths that it was about. */
export function transcriptKey({ module, focal, paths }: Analysis, strategy: Strategy): string {
  return `${strategy} ${focal.name} ${digest(module.text)} ${digest(paths.map(({ edges }) => edges).join(" "))}`;
}

/** Forgets the earlier exchanges, but for those that `stays` picks. */
export function beginTranscript(
  analysis: Analysis,
  strategy: Strategy,
  stays: (exchange: Exchange) => boolean = () => false,
): void {
  const key = transcriptKey(analysis, strategy);
  useTranscripts.setState((all) => ({ [key]: (all[key] ?? []).filter(stays) }));
}

export function recordExchange(analysis: Analysis, strategy: Strategy, exchange: Exchange): void {
  const key = transcriptKey(analysis, strategy);
  useTranscripts.setState(({ [key]: known = [] }) => {
    const index = known.findIndex(({ title }) => title === exchange.title);
    return { [key]: index < 0 ? [...known, exchange] : known.with(index, exchange) };
  });
}
