import { atom } from "jotai/vanilla";
import { freshResult, type Result, withResult } from "../../../base/results";
import type { LineTrace } from "../../../races/backends/backend";
import type { Scenario } from "../../../races/scenarios/scenario";
import type { RaceReport } from "../../../races/search/types";
import type { App } from "../../kit/app";
import { atomPer } from "../../kit/atoms";
import { openCountAtom } from "../../workspace/workspace";
import { racesAtom, type Setup, setupAtom } from "./setup";

export interface Search {
  report: RaceReport;
  /** Until then, its failures are not shrunk. */
  isFinished: boolean;
  /** The scenario, if only one was searched. */
  only?: Scenario;
  /** The revision of the code that gave a pasted output, which may not be the code here. */
  recorded?: string;
}

/** What the subject did in the run that printed `trace`, or else in a sample of runs. */
interface Traced {
  lines: LineTrace;
  trace?: string;
}

const searchesAtom = atomPer<Result<Search>[]>(openCountAtom, () => []);
const tracedAtom = atomPer<Result<Traced>[]>(openCountAtom, () => []);

/** The open net's last search. It is hidden while the net, the adapter or the subject differs from its own. */
export const searchAtom = atom((get) => {
  const { id, inputs } = get(setupAtom);
  return freshResult(get(searchesAtom), id, inputs);
});

/** The lines that the subject, as it is now, ran in this tab: in the run on show, or else in a search's sample. */
export const lineTraceAtom = atom((get) => {
  const { id, revision } = get(setupAtom);
  const traced = freshResult(get(tracedAtom), id, revision);
  return traced?.trace === get(racesAtom).shown?.recording?.trace ? traced?.lines : undefined;
});

export function keepSearch(app: App, { id, inputs }: Setup, value: Search): void {
  app.set(searchesAtom, (all) => withResult(all, { subject: id, inputs, value }));
}

export function keepLineTrace(app: App, { id, revision }: Setup, value: Traced): void {
  app.set(tracedAtom, (all) => withResult(all, { subject: id, inputs: revision, value }));
}
