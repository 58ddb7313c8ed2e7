import { atom } from "jotai/vanilla";
import { digest } from "../../../base/digest";
import type { Exchange } from "../../../llm/exchange";
import type { Analysis } from "../../../paths/analysis";
import type { Strategy } from "../../../paths/prompting/strategies";
import { findFunction } from "../../../paths/syntax/functions";
import { newestThatFit } from "../../../workspace/results";
import type { Transcript } from "../../../workspace/schema";
import type { App } from "../../kit/app";
import { atomPer, shallowAtom } from "../../kit/atoms";
import { jobAtom } from "../../workspace/jobs";
import { settingsAtom } from "../../workspace/settings";
import { currentWorkspace, openCountAtom, updateWorkspace, workspaceAtom } from "../../workspace/workspace";
import { focusAtom, sourcePathAtom } from "../state/focus";
import type { SourceJob } from "../state/running";

/** The transcript that a job wrote to last. A reply streams in here, so that no token of it saves the draft. */
const latestAtom = atomPer(openCountAtom, (): { transcript?: Transcript; signal?: AbortSignal } => ({}));

function functionIndexOf({ module, focal }: Analysis): number {
  return module.functions.findIndex(({ name }) => name === focal.name);
}

function inputsOf(text: string, { paths }: Analysis): string {
  return digest(`${text}\n${paths.map(({ edges }) => edges).join(" ")}`);
}

function hasReply({ value }: Transcript): boolean {
  return value.some(({ tokens }) => tokens);
}

function othersThan({ source, subject }: Transcript, all: Transcript[]): Transcript[] {
  return all.filter((each) => each.source !== source || each.subject !== subject);
}

function keep(app: App, added: Transcript): void {
  const others = othersThan(added, currentWorkspace(app).transcripts ?? []);
  updateWorkspace(app, { transcripts: newestThatFit([...others, added]) }, true);
}

/** Records one job's exchanges. Those about a path replace the earlier ones only once they have a whole reply. */
export function transcriptRecorder(
  app: App,
  { workspace, signal }: Pick<SourceJob, "workspace" | "signal">,
  analysis: Analysis,
  strategy: Strategy,
): (exchange: Exchange) => void {
  const [{ source }, inputs] = [workspace, inputsOf(analysis.module.text, analysis)];
  const byTitle = new Map<string, Exchange>();
  return (exchange) => {
    // Another workspace may be open by now.
    if (signal.aborted) return;
    const value = [...byTitle.set(exchange.title, exchange).values()].filter(
      ({ path }) => path === exchange.path,
    );
    const subject = `${strategy} ${analysis.focal.name} ${exchange.path ?? ""}`;
    const transcript = { source, subject, functionIndex: functionIndexOf(analysis), inputs, value };
    const isStreaming = !exchange.tokens && (exchange.reply || exchange.reasoning);
    app.set(latestAtom, { transcript, signal });
    if (hasReply(transcript) && !isStreaming) keep(app, transcript);
  };
}

/** A request that failed or was stopped does not hide the replies that it was meant to replace. */
const transcriptsAtom = shallowAtom((get) => {
  const { transcripts: kept = [] } = get(workspaceAtom);
  const { transcript: latest, signal } = get(latestAtom);
  if (!latest) return kept;
  const others = othersThan(latest, kept);
  const isRunning = get(jobAtom)?.controller.signal === signal;
  const isShown = isRunning || hasReply(latest) || others.length === kept.length;
  return isShown ? [...others, latest] : kept;
});

/** The exchanges about each path of the focal function under the chosen strategy, the latest last. */
export const shownTranscriptsAtom = atom((get): { exchanges: Exchange[]; isStale: boolean }[] => {
  const { module, analysis } = get(focusAtom);
  if (!module || !analysis) return [];
  const present = inputsOf(module.text, analysis);
  const isOfFocal = ({ source, subject, functionIndex }: Transcript): boolean => {
    const [strategy, name] = subject.split(" ");
    if (source !== get(sourcePathAtom) || strategy !== get(settingsAtom).strategy) return false;
    const wasRenamed = !findFunction(analysis.module.functions, name);
    return wasRenamed ? functionIndex === functionIndexOf(analysis) : name === analysis.focal.name;
  };
  return get(transcriptsAtom)
    .filter(isOfFocal)
    .map(({ value, inputs }) => ({ exchanges: value, isStale: inputs !== present }));
});
