import { seededRandom } from "../../base/random";
import { makesForbiddenCall } from "../oracle/allowed";
import { judgeRun } from "../oracle/judge";
import type { Trace } from "../oracle/trace";
import { Behaviours } from "../scenarios/behaviours";
import { Deriver } from "../scenarios/derive";
import { type Exploration, TickPlacements } from "../scenarios/exploration";
import { Interleavings } from "../scenarios/interleavings";
import { type ApiModel, isOpenEnded } from "../scenarios/model";
import { asPlanned } from "../scenarios/planned";
import { eventOf, isPerformed, type Scenario, type Schedule } from "../scenarios/scenario";
import { Findings, isTooLong } from "./findings";
import { shrinkAll } from "./shrink";
import type { Executor, RaceReport, SearchOptions, Trial } from "./types";

export const DEFAULT_RACE_SECONDS = 20;

const FIRST_BATCH = 12;
const LARGEST_BATCH = 160;
/** The most scenarios to try for one batch, since the net may allow no schedule of any that is left. */
const MAX_ADMITTED = 1000;
/** Of the runs. The short scenarios have the other orders and the refused calls, which matter most if calls yield. */
const TOUR_SHARE = { usual: 0.75, yielding: 0.4 };
/** How many more runs a scenario earns with one that shows a new behaviour. */
const RUNS_FOR_NEWS = 2;
/** An adapter that has gone wrong this often, and more often than not, will not get better. */
const MAX_ADAPTER_ERRORS = 50;
const PROGRESS_MILLISECONDS = 250;

/** A tour belongs to no exploration. */
type Job = Trial & { exploration?: Exploration };

class Search {
  readonly findings: Findings;
  private deriver?: Deriver;
  private readonly given: Scenario[];
  private active: Exploration[] = [];
  /** The scenarios that have used their allowance, and have schedules left. */
  private paused: Exploration[] = [];
  private readonly random;
  /** How often each set of calls has been run together. */
  private readonly overlapped = new Map<string, number>();
  private isCut = false;
  private handedOut = 0;
  private readonly behaviours = new Behaviours();

  constructor(
    private readonly model: ApiModel,
    private readonly options: SearchOptions,
  ) {
    this.findings = new Findings(model, options.usesThreads);
    const given = options.scenarios ?? options.first ?? [];
    // A thread cannot be cancelled.
    this.given = given.filter(
      ({ events }) => !options.usesThreads || events.every(({ kind }) => kind !== "cancel"),
    );
    this.deriver = options.scenarios ? undefined : new Deriver(model, options.seed, !options.usesThreads);
    this.random = seededRandom((options.seed ?? 0) + 1);
  }

  get isExhaustive(): boolean {
    const isOver = !this.deriver && this.given.length + this.active.length + this.paused.length === 0;
    return isOver && !this.isCut && this.options.scenarios !== undefined;
  }

  /** Threads have their own search of schedules, and a learned net ends within a few steps. */
  private get makesTours(): boolean {
    return this.deriver !== undefined && !this.options.usesThreads && !isOpenEnded(this.model);
  }

  /** A tour has far too many schedules to go through, so it is run once. */
  private nextTour(): Trial | undefined {
    const { model, random, options } = this;
    const scenario = this.deriver?.nextTour();
    if (!scenario) return undefined;
    const schedule =
      options.sample?.(scenario, random) ?? asPlanned(model, scenario, random, this.behaviours.yielding);
    if (!makesForbiddenCall(model, scenario, schedule)) return { scenario, schedule };
    this.deriver?.tours.shorten();
    return undefined;
  }

  private admit(): Exploration | undefined {
    const scenario = this.given.shift() ?? this.deriver?.next();
    if (!scenario) {
      this.deriver = undefined;
      const exploration = this.paused.shift();
      if (exploration) exploration.allowance *= 2;
      return exploration;
    }
    const isAllowed = (schedule: Schedule) => !makesForbiddenCall(this.model, scenario, schedule);
    // One call alone can race only with the threads or tasks that it starts.
    if (
      this.options.usesThreads ||
      (isOpenEnded(this.model) && scenario.events.filter(isPerformed).length === 1)
    )
      return new Interleavings(this.model, scenario, this.random, this.overlapped);
    const { sample } = this.options;
    return new TickPlacements(scenario, this.random, isAllowed, {
      sample,
      isBrief: this.makesTours,
    });
  }

  /** Empty if all depends on runs that are under way, or nothing is left. */
  nextBatch(): Job[] {
    const left = (this.options.maxRuns ?? Infinity) - this.handedOut;
    const size = Math.min(left, LARGEST_BATCH, Math.max(FIRST_BATCH, this.handedOut / 4));
    const jobs: Job[] = [];
    const draw = (exploration: Exploration): void => {
      const { taken, allowance } = exploration;
      // One at first and then a part at a time, since each run shows where the next ones should look.
      const upTo = Math.min(allowance, taken === 0 ? 1 : taken + Math.ceil(allowance / 3));
      while (jobs.length < size && exploration.taken < upTo) {
        const schedule = exploration.next();
        if (!schedule) return;
        jobs.push({ scenario: exploration.scenario, schedule, exploration });
      }
    };
    this.model.space.tidy();
    const share = this.behaviours.yielding.size > 0 ? TOUR_SHARE.yielding : TOUR_SHARE.usual;
    const tours = this.makesTours && this.given.length === 0 ? Math.floor(size * share) : 0;
    for (let count = 0; count < tours; count++) {
      const tour = this.nextTour();
      if (tour) jobs.push(tour);
    }
    for (const exploration of this.active) draw(exploration);
    for (let count = 0; jobs.length < size && count < MAX_ADMITTED; count++) {
      const exploration = this.admit();
      if (!exploration) break;
      this.active.push(exploration);
      draw(exploration);
    }
    this.handedOut += jobs.length;
    return jobs;
  }

  private recordRun({ exploration, ...trial }: Job, trace: Trace | undefined): void {
    const unoffered = trace?.find((entry) => entry.kind === "unoffered");
    if (unoffered?.kind === "unoffered") {
      const event = eventOf(trial.scenario, unoffered.event);
      this.deriver?.ban(event);
      this.findings.note(`The subject does not offer ${event.operation}, so scenarios leave it out.`);
      if (exploration) exploration.allowance = 0;
    }
    const run = trace && !unoffered ? judgeRun(this.model, trial, trace) : undefined;
    if (run) this.findings.add(run);
    if (run && isTooLong(run)) this.deriver?.tours.shorten();
    if (run?.verdict.kind === "semanticFailure")
      this.options.onFailure?.({ ...run, verdict: run.verdict, foundAt: this.findings.report.runs });
    // A run in which the adapter went wrong says nothing of the subject.
    const sound = run && run.verdict.kind !== "concretizationError" ? trace : undefined;
    const isNews = sound && this.makesTours && this.behaviours.add(trial.scenario, sound);
    if (!exploration) return;
    if (isNews) exploration.allowance += RUNS_FOR_NEWS;
    exploration.record(trial.schedule, sound);
    const result = this.findings.resultOf(trial.scenario);
    if (result) result.isExhaustive = exploration.isExhaustive;
  }

  record(jobs: Job[], traces: Trace[]): void {
    for (const [at, job] of jobs.entries()) this.recordRun(job, traces[at]);
    this.active = this.active.filter((exploration) => {
      const { allowance } = exploration;
      if (exploration.isWaiting || (!exploration.isDone && exploration.taken < allowance)) return true;
      if (!exploration.isDone && allowance > 0 && this.paused.length < 2000) this.paused.push(exploration);
      else this.isCut ||= !exploration.isExhaustive;
      return false;
    });
  }
}

/** Derives scenarios, runs their schedules and judges each run, until the time is up or none is left. */
export async function searchRaces(
  model: ApiModel,
  executor: Executor,
  options: SearchOptions,
): Promise<RaceReport> {
  const { seconds, secondsAfterFailure = 3, leastRuns = 0, signal, onProgress } = options;
  const search = new Search(model, options);
  const { report } = search.findings;
  let deadline = performance.now() + seconds * 1000;
  let enough = Infinity;
  let reported = 0;
  // Two batches are under way, so that one is judged while the other runs.
  const underWay: { jobs: Job[]; traces: Promise<Trace[]> }[] = [];
  for (let isFirst = true; ; isFirst = false) {
    const { concretizationError: errors } = report.verdicts;
    const goesOn =
      isFirst || (performance.now() < deadline && (errors < MAX_ADAPTER_ERRORS || errors * 2 < report.runs));
    while (goesOn && underWay.length < 2) {
      const jobs = search.nextBatch();
      if (jobs.length === 0) break;
      // An executor may post them to another thread, where the search's own state cannot go.
      const trials = jobs.map(({ scenario, schedule }) => ({ scenario, schedule }));
      const traces = executor(trials, signal);
      traces.catch(() => {});
      underWay.push({ jobs, traces });
    }
    const batch = underWay.shift();
    if (!batch) break;
    search.record(batch.jobs, await batch.traces);
    signal?.throwIfAborted();
    const now = performance.now();
    if (report.failures.length > 0) enough = Math.min(enough, now + secondsAfterFailure * 1000);
    if (report.runs >= leastRuns) deadline = Math.min(deadline, enough);
    if (now - reported < PROGRESS_MILLISECONDS) continue;
    reported = now;
    onProgress?.({ ...report });
  }
  if (!options.scenarios) search.findings.noteIfNoneBlocked();
  search.findings.noteIfNoneOverlapped();
  if (!options.skipsShrinking) report.failures = await shrinkAll(model, executor, report.failures, options);
  return { ...report, isExhaustive: search.isExhaustive };
}
