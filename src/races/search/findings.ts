import { getOrInsert } from "../../base/collections";
import { CannotRun } from "../../base/errors";
import { TOO_MANY_ORDERS, wakerOf } from "../oracle/judge";
import type { Verdict } from "../oracle/verdict";
import { contentionOf } from "../scenarios/contention";
import { NOTHING_TO_RUN } from "../scenarios/derive";
import { type ApiModel, isOpenEnded } from "../scenarios/model";
import { eventOf, type Scenario } from "../scenarios/scenario";
import { needsFreeThreading, switchesOf } from "../scenarios/switches";
import type { Failure, JudgedRun, RaceReport, ScenarioResult } from "./types";

const MAX_FAILURES = 8;
const MAX_ERRORS = 5;
const SEVERITY: Verdict["kind"][] = ["pass", "concretizationError", "semanticFailure"];

/** Failures of one kind are taken for one fault. */
export function kindOf(model: ApiModel, failure: Failure): string {
  const { layer, operation, seen = "" } = failure.verdict;
  // A learned net has several forms of one call, and many values, that all show one fault.
  if (isOpenEnded(model))
    return [layer, operation?.replace(/_timed$|_of_.+/, ""), /^[A-Z]\w*$/.test(seen) && seen].join();
  return [layer, operation, seen.replace(/\d+/g, ""), wakerOf(model, failure)].join();
}

/** The name of a run's exported test, such as `test_asyncio_barrier_wait_outcome`. */
export function testNameOf({ net }: ApiModel, { verdict }: JudgedRun): string {
  const fault = verdict.kind === "semanticFailure" ? [verdict.operation, verdict.layer] : ["scenario"];
  const title = ["test", net.source.name, ...fault].join(" ").toLowerCase();
  return (title.match(/[a-z0-9]+/g) ?? []).join("_");
}

/** A search that made no run has shown nothing. Its notes say which calls the subject does not offer. */
export function nothingRan({ notes }: RaceReport): CannotRun {
  return new CannotRun(notes.length > 0 ? `No scenario could be run. ${notes.join(" ")}` : NOTHING_TO_RUN);
}

/** Whether it found nothing, and could not have found a race. */
export function isVacuous({ runs, overlaps, failures, errors }: RaceReport): boolean {
  return runs > 0 && overlaps + failures.length + errors.length === 0;
}

function hasOverlap({ scenario, trace }: JudgedRun): boolean {
  let open = 0;
  return trace.some((entry) => {
    if (entry.kind === "start" && eventOf(scenario, entry.event)?.kind === "call") open++;
    if (entry.kind === "end") open--;
    return open > 1 || entry.kind === "overlap";
  });
}

/** A failure that every Python can have is worth more than a shorter one that needs free threading. */
function lengthOf({ schedule, trace }: Failure): number {
  return schedule.length + switchesOf(schedule).length / 10 + (needsFreeThreading(trace) ? 1000 : 0);
}

/** Whether it is a tour that the oracle gave up on. Shorter ones take its place. */
export function isTooLong({ scenario, verdict }: JudgedRun): boolean {
  return scenario.isTour === true && verdict.kind === "pass" && verdict.obstacle === TOO_MANY_ORDERS;
}

export function untried(scenario: Scenario): ScenarioResult {
  return { scenario, runs: 0, verdict: "pass", conflictsCovered: 0, isExhaustive: false };
}

/** Sums judged runs up in a report. */
export class Findings {
  readonly report: RaceReport = {
    runs: 0,
    verdicts: { pass: 0, semanticFailure: 0, concretizationError: 0 },
    scenarios: [],
    tours: 0,
    conflicts: { covered: 0, total: 0 },
    isExhaustive: false,
    failures: [],
    errors: [],
    uncontested: [],
    overlaps: 0,
    notes: [],
  };
  /** The kind of each failure in the report. */
  private readonly kinds: string[] = [];
  private readonly tallies = new Map<Scenario, { result: ScenarioResult; orders: Set<string> }>();
  private hasBlocked = false;

  constructor(
    private readonly model: ApiModel,
    private readonly usesThreads = false,
  ) {
    for (const name of contentionOf(model).uncontested)
      this.noteUncontested(
        name,
        `The net does not say what ${name} does when it cannot go ahead: add a transition with "api call ${name} blocks", or an "else raises".`,
      );
  }

  private noteUncontested(name: string, why: string): void {
    this.report.uncontested.push(name);
    this.note(`No two calls competed in ${name}, so a class that excludes nobody would pass. ${why}`);
  }

  /** Warns, after a search of the whole net, if calls can block and no scenario got far enough for that. */
  noteIfNoneBlocked(): void {
    const { failures, errors, runs } = this.report;
    if (runs === 0 || failures.length + errors.length > 0 || this.hasBlocked) return;
    for (const { name, canBlock } of this.model.operations.values())
      if (canBlock)
        this.noteUncontested(
          name,
          `No scenario got far enough for ${name} to block: give the net a smaller capacity.`,
        );
  }

  noteIfNoneOverlapped(): void {
    if (!(this.usesThreads || isOpenEnded(this.model)) || !isVacuous(this.report)) return;
    this.note(
      "No two calls ever overlapped, so no race could show, and this is no pass. " +
        (this.usesThreads
          ? "The code started no second thread."
          : "Tasks take turns only at an await that waits, and none did."),
    );
  }

  note(text: string): void {
    if (!this.report.notes.includes(text)) this.report.notes.push(text);
  }

  /** Gives nothing until one of the scenario's runs has been added. */
  resultOf(scenario: Scenario): ScenarioResult | undefined {
    return this.tallies.get(scenario)?.result;
  }

  add(run: JudgedRun): void {
    const { report } = this;
    const { verdict } = run;
    report.runs++;
    report.verdicts[verdict.kind]++;
    report.overlaps += Number(hasOverlap(run));
    // There are thousands of tours, and each is long.
    if (run.scenario.isTour) report.tours++;
    else this.tally(run);
    this.hasBlocked ||= run.scenario.events.some(
      ({ kind, outcome }) => kind === "call" && outcome === undefined,
    );
    for (const { kind, text } of run.trace) if (kind === "note") this.note(text);
    if (verdict.kind === "semanticFailure") this.keep({ ...run, verdict, foundAt: report.runs });
    else if (verdict.kind === "concretizationError") {
      const isNew = report.errors.every((each) => each.verdict.message !== verdict.message);
      if (isNew && report.errors.length < MAX_ERRORS) report.errors.push({ ...run, verdict });
    } else if (verdict.unspecified !== undefined && !isOpenEnded(this.model) && !isTooLong(run))
      this.note(`Some runs were judged only up to ${verdict.obstacle}.`);
  }

  private tally({ scenario, schedule, verdict }: JudgedRun): void {
    const { report, tallies } = this;
    const first = () => ({ result: untried(scenario), orders: new Set<string>() });
    const { result, orders } = getOrInsert(tallies, scenario, first);
    // Under threads the scheduler orders the calls, and not the schedule's slots.
    const hasOrders = scenario.family === "partial-order" && !this.usesThreads;
    if (result.runs++ === 0) {
      report.scenarios.push(result);
      if (hasOrders) report.conflicts.total += scenario.conflicts.length;
    }
    if (SEVERITY.indexOf(verdict.kind) > SEVERITY.indexOf(result.verdict)) result.verdict = verdict.kind;
    if (verdict.kind === "concretizationError" || !hasOrders) return;
    const position = (id: number) => schedule.findIndex(({ event }) => event === id);
    for (const { from, to } of scenario.conflicts)
      orders.add(position(from) < position(to) ? `${from}<${to}` : `${to}<${from}`);
    const covered = orders.size - scenario.conflicts.length;
    report.conflicts.covered += covered - result.conflictsCovered;
    result.conflictsCovered = covered;
  }

  /** Keeps the shortest failure of each kind. */
  private keep(failure: Failure): void {
    const { failures } = this.report;
    const kind = kindOf(this.model, failure);
    const at = this.kinds.indexOf(kind);
    const known = failures[at];
    if (!known && failures.length < MAX_FAILURES) {
      this.kinds.push(kind);
      failures.push(failure);
    } else if (known && lengthOf(failure) < lengthOf(known))
      failures[at] = { ...failure, foundAt: known.foundAt };
  }
}
