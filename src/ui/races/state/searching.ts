import { atom } from "jotai/vanilla";
import { counted } from "../../../base/text/plurals";
import type { RaceTarget } from "../../../races/backends/backend";
import { makesForbiddenCall } from "../../../races/oracle/allowed";
import { judgeRun } from "../../../races/oracle/judge";
import type { NextTurn } from "../../../races/oracle/story";
import { printTrace } from "../../../races/oracle/trace";
import type { ApiModel } from "../../../races/scenarios/model";
import type { Scenario } from "../../../races/scenarios/scenario";
import { shapedSchedules } from "../../../races/scenarios/shape";
import { nothingRan } from "../../../races/search/findings";
import type { JudgedRun, RaceReport, Trial } from "../../../races/search/types";
import type { App } from "../../kit/app";
import { netPanesAtom } from "../../nets/state/panes";
import { type Job, jobAtom, runJob, showStatus } from "../../workspace/jobs";
import { pythonAtom, startPython } from "../../workspace/python";
import { hostAtom } from "./host";
import { rankingAtom } from "./ranking";
import { keepLineTrace, keepSearch } from "./results";
import { searchInWorker } from "./search-in-worker";
import { racesAtom, type Setup, setupAtom, updateRaces } from "./setup";
import { ownScenarios, seekEntry, shownAtom, showRun } from "./shown";

/** Measuring coverage slows a run down, so a search that found nothing is measured on a sample. */
const SAMPLE = { scenarios: 120, threaded: 30, schedules: 2 };

export const searchSecondsAtom = atom(30);

export const isSearchingAtom = atom((get) => get(jobAtom)?.owner === "race search");

/** The setup as it was when a job began, with its target and the job's signal. */
export type JobContext = Setup & { model: ApiModel; target: RaceTarget; signal: AbortSignal };

/** All that runs the user's code goes through here, and starts with a click. */
export async function runOnTarget(app: App, work: (context: JobContext) => Promise<void>): Promise<void> {
  const setup = app.get(setupAtom);
  const { id, inputs, model, backend, binding } = setup;
  if (!model) return;
  const whyStop: Job["whyStop"] = (get) =>
    get(setupAtom).id !== id
      ? "another net was opened"
      : get(setupAtom).inputs !== inputs && "the net, the adapter or the subject has changed";
  const status = backend.isSandboxed && !app.get(pythonAtom).isUp ? "Starting Python" : "Loading the adapter";
  await runJob(app, { owner: "race search", status, whyStop }, async (signal) => {
    if (backend.isSandboxed) startPython(app).catch(() => {});
    const target = (await backend.load()).open(app.get(hostAtom), model, binding);
    signal.throwIfAborted();
    await work({ ...setup, model, target, signal });
  });
}

async function traceRun(app: App, context: JobContext, { scenario, schedule }: Trial): Promise<void> {
  const { model, revision, target, signal } = context;
  const lines = await target.traceLines?.([{ scenario, schedule }], signal);
  if (!lines) return;
  const [trace = []] = lines.traces;
  const run = judgeRun(model, { scenario, schedule }, trace);
  keepLineTrace(app, context, { lines, trace: printTrace(run.trace) });
  showRun(app, run, revision);
}

async function traceSample(app: App, context: JobContext, report: RaceReport): Promise<void> {
  const trials = report.scenarios
    .slice(0, context.backend.usesThreads ? SAMPLE.threaded : SAMPLE.scenarios)
    .flatMap(({ scenario }) =>
      shapedSchedules(scenario, SAMPLE.schedules)
        .filter((schedule) => !makesForbiddenCall(context.model, scenario, schedule))
        .map((schedule) => ({ scenario, schedule })),
    );
  showStatus(app, "Measuring coverage");
  const lines = await context.target.traceLines?.(trials, context.signal);
  if (lines) keepLineTrace(app, context, { lines });
}

/** Searches the schedules of one scenario, or else of all that the net gives. */
export function findRaces(app: App, only?: Scenario, seconds = app.get(searchSecondsAtom)): Promise<void> {
  return runOnTarget(app, async (context) => {
    const { model, revision, backend, target, signal } = context;
    if (!target.executor) return;
    app.update(netPanesAtom, { lower: "races" });
    // Starting Python must not count against the search's time.
    await target.executor([], signal);
    const { shown } = app.get(racesAtom);
    if (shown?.recording) updateRaces(app, { shown: { script: shown.script } }, false);
    const first = [...ownScenarios(app), ...(app.get(rankingAtom)?.scenarios ?? [])];
    const report = await searchInWorker(model, target.executor, {
      ...(only ? { scenarios: [only] } : { first }),
      seconds,
      usesThreads: backend.usesThreads,
      signal,
      onProgress(report) {
        if (report.runs > 0) keepSearch(app, context, { report, only, isFinished: false });
        showStatus(app, `${counted(report.runs, "run")} so far`);
      },
    });
    if (report.runs === 0) throw nothingRan(report);
    keepSearch(app, context, { report, only, isFinished: true });
    const [worst] = [...report.failures, ...report.errors];
    if (!worst) return traceSample(app, context, report);
    showRun(app, worst, revision);
    await traceRun(app, context, worst);
  });
}

/**
 * Shows a run, and then follows it through the subject unless Python is busy. `recorded` is the revision that
 * gave it, if that may be another than the one here.
 */
export async function openRun(app: App, run: JudgedRun, recorded?: string): Promise<void> {
  const { revision, backend } = app.get(setupAtom);
  showRun(app, run, recorded ?? revision);
  if (backend.isSandboxed) await runAgain(app);
}

/** Runs as before up to a choice of the scheduler's, makes the user's there, and shows the line that follows. */
export function takeTurn(app: App, { scenario }: Trial, { schedule, tick }: NextTurn): Promise<void> {
  return runOnTarget(app, async (context) => {
    await traceRun(app, context, { scenario, schedule });
    const { trace = [] } = app.get(shownAtom).run ?? {};
    const choice = trace.findLastIndex((entry) => entry.kind === "choice" && entry.tick <= tick);
    const next = trace.findIndex(({ kind }, at) => kind === "line" && at > choice);
    if (next >= 0) seekEntry(app, next);
  });
}

/** Runs the same events in the same ticks, against the adapter and the subject as they are now. */
export async function runAgain(app: App): Promise<void> {
  const { run } = app.get(shownAtom);
  if (run) await runOnTarget(app, (context) => traceRun(app, context, run));
}
