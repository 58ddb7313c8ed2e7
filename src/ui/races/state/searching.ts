import { create } from "zustand";
import { counted } from "../../../base/text/plurals";
import { pythonExecutor, type Watched, watchTrials } from "../../../races/backends/tasks/python";
import { makesForbiddenCall } from "../../../races/oracle/allowed";
import { judgeTrace } from "../../../races/oracle/judge";
import { printTrace } from "../../../races/oracle/trace";
import { buildScenario } from "../../../races/scenarios/build";
import type { ApiModel } from "../../../races/scenarios/model";
import type { Scenario, Script } from "../../../races/scenarios/scenario";
import { shapedSchedules } from "../../../races/scenarios/shape";
import { nothingRan } from "../../../races/search/findings";
import type { JudgedRun, RaceReport, Trial } from "../../../races/search/types";
import { useNetPanes } from "../../nets/state/panes";
import { describeFault } from "../../nets/state/playback";
import { runJob, showStatus, stop } from "../../workspace/jobs";
import { sandbox, startPython, usePython } from "../../workspace/python";
import { downloadScenarios } from "../rust/projects";
import { rankedSoFar } from "./ranking";
import { searchAside } from "./search-aside";
import { updateRaces, useSetup } from "./setup";
import { showRun, useShown } from "./shown";

export const SEARCH_SECONDS = [10, 30, 120, 600];
export const PROJECT_SIZES = [5, 36, 300];
/** Measuring coverage slows a run down, so a search that found nothing is measured on a sample. */
const SAMPLE = { scenarios: 120, schedules: 2 };

export interface LastSearch {
  model: ApiModel;
  revision: string;
  /** Of a pasted output: the revision that gave it, which may be another. */
  recorded?: string;
  report: RaceReport;
  /** Of a search of one scenario. */
  only: Scenario | undefined;
  /** Until then, its failures are not shrunk. */
  isFinished: boolean;
}

interface Search {
  seconds: number;
  /** How many scenarios are derived for a Cargo project. */
  projectSize: number;
  isRunning: boolean;
  last: LastSearch | undefined;
  /** What the subject did in the run that gave `trace`, or else in a sample of runs. */
  seen: { revision: string; trace: string | undefined; watched: Watched } | undefined;
}

export const useSearch = create<Search>(() => ({
  seconds: 30,
  projectSize: 300,
  isRunning: false,
  last: undefined,
  seen: undefined,
}));

/** A report is never shown for another net, adapter or subject than its own. */
export function useReport(): LastSearch | undefined {
  const [model, revision] = [useSetup((setup) => setup.model), useSetup((setup) => setup.revision)];
  return useSearch(({ last }) => (last?.model === model && last?.revision === revision ? last : undefined));
}

/** Nothing if the script does not fit the net. */
export function tryBuilding(model: ApiModel, script: Script): Scenario | undefined {
  try {
    return buildScenario(model, script);
  } catch (error) {
    describeFault(error);
    return undefined;
  }
}

/** All that runs the user's code goes through here, and starts with a click. */
export function runOnSubject(work: (model: ApiModel, signal: AbortSignal) => Promise<void>): Promise<void> {
  const { model } = useSetup.getState();
  return runJob(usePython.getState().isUp ? "Loading the adapter" : "Starting Python", async (signal) => {
    if (!model) return;
    useSearch.setState({ isRunning: true });
    startPython().catch(() => {});
    await work(model, signal).finally(() => useSearch.setState({ isRunning: false }));
  });
}

async function watchRun(model: ApiModel, { scenario, schedule }: Trial, signal: AbortSignal): Promise<void> {
  const { binding, revision } = useSetup.getState();
  const watched = await watchTrials(sandbox, model, binding, [{ scenario, schedule }], signal);
  const [trace = []] = watched.traces;
  useSearch.setState({ seen: { revision, trace: printTrace(trace), watched } });
  showRun({ scenario, schedule, trace, verdict: judgeTrace(model, scenario, trace) }, revision);
}

async function watchSample(model: ApiModel, report: RaceReport, signal: AbortSignal): Promise<void> {
  const { binding, revision } = useSetup.getState();
  const trials = report.scenarios.slice(0, SAMPLE.scenarios).flatMap(({ scenario }) =>
    shapedSchedules(scenario, SAMPLE.schedules)
      .filter((schedule) => !makesForbiddenCall(model, scenario, schedule))
      .map((schedule) => ({ scenario, schedule })),
  );
  showStatus("Measuring coverage");
  const watched = await watchTrials(sandbox, model, binding, trials, signal);
  useSearch.setState({ seen: { revision, trace: undefined, watched } });
}

function ownScenarios(): Scenario[] {
  const { model, races } = useSetup.getState();
  return races.scripts?.flatMap((script) => (model && tryBuilding(model, script)) ?? []) ?? [];
}

/** Searches the schedules of one scenario, or else of all that the net gives. For Rust, it gives their project. */
export function findRaces(only?: Scenario): Promise<void> {
  if (useSetup.getState().language === "rust") {
    useNetPanes.setState({ lower: "races" });
    return only
      ? downloadScenarios([only], 0)
      : downloadScenarios(ownScenarios(), useSearch.getState().projectSize);
  }
  return runOnSubject(async (model, signal) => {
    const { binding, revision, races } = useSetup.getState();
    const { seconds } = useSearch.getState();
    const keep = (report: RaceReport, isFinished: boolean): void =>
      useSearch.setState({ last: { model, revision, report, only, isFinished } });
    useSearch.setState({ last: undefined, seen: undefined });
    if (races.shown?.recording) updateRaces({ shown: { script: races.shown.script } }, false);
    useNetPanes.setState({ lower: "races" });
    const executor = pythonExecutor(sandbox, model, binding);
    // Starting Python must not count against the search's time.
    await executor([], signal);
    const report = await searchAside(model, executor, {
      ...(only ? { scenarios: [only] } : { first: [...ownScenarios(), ...rankedSoFar()] }),
      seconds,
      signal,
      onProgress: (report) => {
        keep(report, false);
        showStatus(`${counted(report.runs, "run")} so far`);
      },
    });
    if (report.runs === 0) {
      useSearch.setState({ last: undefined });
      throw nothingRan(report);
    }
    keep(report, true);
    const [worst] = [...report.failures, ...report.errors];
    if (!worst) return watchSample(model, report, signal);
    showRun(worst, revision);
    await watchRun(model, worst, signal);
  });
}

/**
 * Shows a run, and then follows it through the subject unless Python is busy. `recorded` is the revision that
 * gave it, if that may be another than the one here.
 */
export async function openRun(run: JudgedRun, recorded?: string): Promise<void> {
  const { revision, language } = useSetup.getState();
  showRun(run, recorded ?? revision);
  if (language === "python") await runAgain();
}

/** The same events in the same ticks, against the adapter and the subject as they are now. */
export function runAgain(): Promise<void> {
  const { run } = useShown.getState();
  return runOnSubject(async (model, signal) => run && (await watchRun(model, run, signal)));
}

useSetup.subscribe(({ model, revision }, before) => {
  if ((model !== before.model || revision !== before.revision) && useSearch.getState().isRunning) stop();
});
