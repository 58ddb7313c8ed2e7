import { atom } from "jotai/vanilla";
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
import { type App, useValue } from "../../kit/app";
import { netPanesAtom } from "../../nets/state/panes";
import { describeFault } from "../../nets/state/playback";
import { runJob, showStatus, stop } from "../../workspace/jobs";
import { pythonAtom, startPython } from "../../workspace/python";
import { downloadScenarios } from "../rust/projects";
import { rankedSoFar } from "./ranking";
import { searchAside } from "./search-aside";
import { setupAtom, updateRaces } from "./setup";
import { shownAtom, showRun } from "./shown";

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

export const searchAtom = atom<Search>({
  seconds: 30,
  projectSize: 300,
  isRunning: false,
  last: undefined,
  seen: undefined,
});

/** A report is never shown for another net, adapter or subject than its own. */
export function useReport(): LastSearch | undefined {
  const [model, revision] = [
    useValue(setupAtom, (setup) => setup.model),
    useValue(setupAtom, (setup) => setup.revision),
  ];
  return useValue(searchAtom, ({ last }) =>
    last?.model === model && last?.revision === revision ? last : undefined,
  );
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
export function runOnSubject(
  app: App,
  work: (model: ApiModel, signal: AbortSignal) => Promise<void>,
): Promise<void> {
  const { model } = app.get(setupAtom);
  return runJob(
    app,
    { owner: "race search", status: app.get(pythonAtom).isUp ? "Loading the adapter" : "Starting Python" },
    async (signal) => {
      if (!model) return;
      app.update(searchAtom, { isRunning: true });
      startPython(app).catch(() => {});
      await work(model, signal).finally(() => app.update(searchAtom, { isRunning: false }));
    },
  );
}

async function watchRun(
  app: App,
  model: ApiModel,
  { scenario, schedule }: Trial,
  signal: AbortSignal,
): Promise<void> {
  const { binding, revision } = app.get(setupAtom);
  const watched = await watchTrials(app.sandbox, model, binding, [{ scenario, schedule }], signal);
  const [trace = []] = watched.traces;
  app.update(searchAtom, { seen: { revision, trace: printTrace(trace), watched } });
  showRun(app, { scenario, schedule, trace, verdict: judgeTrace(model, scenario, trace) }, revision);
}

async function watchSample(
  app: App,
  model: ApiModel,
  report: RaceReport,
  signal: AbortSignal,
): Promise<void> {
  const { binding, revision } = app.get(setupAtom);
  const trials = report.scenarios.slice(0, SAMPLE.scenarios).flatMap(({ scenario }) =>
    shapedSchedules(scenario, SAMPLE.schedules)
      .filter((schedule) => !makesForbiddenCall(model, scenario, schedule))
      .map((schedule) => ({ scenario, schedule })),
  );
  showStatus(app, "Measuring coverage");
  const watched = await watchTrials(app.sandbox, model, binding, trials, signal);
  app.update(searchAtom, { seen: { revision, trace: undefined, watched } });
}

function ownScenarios(app: App): Scenario[] {
  const { model, races } = app.get(setupAtom);
  return races.scripts?.flatMap((script) => (model && tryBuilding(model, script)) ?? []) ?? [];
}

/** Searches the schedules of one scenario, or else of all that the net gives. For Rust, it gives their project. */
export function findRaces(app: App, only?: Scenario): Promise<void> {
  if (app.get(setupAtom).language === "rust") {
    app.update(netPanesAtom, { lower: "races" });
    return only
      ? downloadScenarios(app, [only], 0)
      : downloadScenarios(app, ownScenarios(app), app.get(searchAtom).projectSize);
  }
  return runOnSubject(app, async (model, signal) => {
    const { binding, revision, races } = app.get(setupAtom);
    const { seconds } = app.get(searchAtom);
    const keep = (report: RaceReport, isFinished: boolean): void =>
      app.update(searchAtom, { last: { model, revision, report, only, isFinished } });
    app.update(searchAtom, { last: undefined, seen: undefined });
    if (races.shown?.recording) updateRaces(app, { shown: { script: races.shown.script } }, false);
    app.update(netPanesAtom, { lower: "races" });
    const executor = pythonExecutor(app.sandbox, model, binding);
    // Starting Python must not count against the search's time.
    await executor([], signal);
    const report = await searchAside(model, executor, {
      ...(only ? { scenarios: [only] } : { first: [...ownScenarios(app), ...rankedSoFar(app)] }),
      seconds,
      signal,
      onProgress: (report) => {
        keep(report, false);
        showStatus(app, `${counted(report.runs, "run")} so far`);
      },
    });
    if (report.runs === 0) {
      app.update(searchAtom, { last: undefined });
      throw nothingRan(report);
    }
    keep(report, true);
    const [worst] = [...report.failures, ...report.errors];
    if (!worst) return watchSample(app, model, report, signal);
    showRun(app, worst, revision);
    await watchRun(app, model, worst, signal);
  });
}

/**
 * Shows a run, and then follows it through the subject unless Python is busy. `recorded` is the revision that
 * gave it, if that may be another than the one here.
 */
export async function openRun(app: App, run: JudgedRun, recorded?: string): Promise<void> {
  const { revision, language } = app.get(setupAtom);
  showRun(app, run, recorded ?? revision);
  if (language === "python") await runAgain(app);
}

/** The same events in the same ticks, against the adapter and the subject as they are now. */
export function runAgain(app: App): Promise<void> {
  const { run } = app.get(shownAtom);
  return runOnSubject(app, async (model, signal) => run && (await watchRun(app, model, run, signal)));
}

export function startSearching(app: App): void {
  app.watch(setupAtom, ({ model, revision }, before) => {
    if ((model !== before.model || revision !== before.revision) && app.get(searchAtom).isRunning) stop(app);
  });
}
