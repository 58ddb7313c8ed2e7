import type { Random } from "../../base/random";
import type { Trace } from "../oracle/trace";
import type { Scenario, Schedule } from "./scenario";
import { evenly, ordersOf, refine } from "./shape";

/** Faults are spread over scenarios more than over one scenario's schedules, so each gets only a share at first. */
const FIRST_ALLOWANCE = { legal: 10, "near-legal": 3, "partial-order": 16 };
const BRIEF_ALLOWANCE = { legal: 3, "near-legal": 3, "partial-order": 4 };
const MAX_FRONTIER = 5000;
/** After so many schedules in a row that the net does not allow, a scenario is given up. */
const MAX_REJECTED = 100;

/** Draws schedules without regard to earlier runs, as the benchmark's baseline does. */
export type Sampler = (scenario: Scenario, random: Random) => Schedule;

interface Manner {
  sample?: Sampler;
  /** It starts with few runs, as in a search that gives more to the scenarios whose runs show something new. */
  isBrief?: boolean;
}

/** The search through one scenario's schedules. Each run's trace shows which others there are. */
export interface Exploration {
  readonly scenario: Scenario;
  /** How many schedules have been handed out. */
  readonly taken: number;
  /** How many the search may take before other scenarios have their turn. */
  allowance: number;
  /** Whether a run that is under way may yet bring more schedules. */
  readonly isWaiting: boolean;
  readonly isDone: boolean;
  readonly isExhaustive: boolean;
  /** Gives nothing if no schedule is known yet, or none is left. */
  next(): Schedule | undefined;
  /** Without a trace, the schedule was not run to its end. */
  record(schedule: Schedule, trace?: Trace): void;
}

/** Tries each order of the events, and each tick of the loop for each event. */
export class TickPlacements implements Exploration {
  taken = 0;
  allowance: number;
  private answered = 0;
  private isCut = false;
  private readonly orders: Generator<number[]>;
  private readonly sample?: Sampler;
  private upcoming?: number[];
  private readonly frontier: Schedule[] = [];

  constructor(
    readonly scenario: Scenario,
    private readonly random: Random,
    private readonly isAllowed: (schedule: Schedule) => boolean,
    { sample, isBrief }: Manner = {},
  ) {
    this.sample = sample;
    this.allowance = (isBrief ? BRIEF_ALLOWANCE : FIRST_ALLOWANCE)[scenario.family];
    this.orders = isBrief ? this.distinctOrders() : ordersOf(scenario);
    this.upcoming = this.orders.next().value;
  }

  /** Passes over each order that differs from an earlier one only in events that are independent in the net. */
  private *distinctOrders(): Generator<number[]> {
    const seen = new Set<string>();
    let skipped = 0;
    for (const order of ordersOf(this.scenario)) {
      const key = this.scenario.conflicts
        .map(({ from, to }) => order.indexOf(from) < order.indexOf(to))
        .join();
      if (seen.size < seen.add(key).size) yield order;
      else {
        // The subject may tie together what the net does not.
        this.isCut = true;
        if (++skipped > MAX_REJECTED) return;
      }
    }
  }

  get isWaiting(): boolean {
    return this.answered < this.taken;
  }

  get isDone(): boolean {
    return !this.sample && !this.isWaiting && !this.upcoming && this.frontier.length === 0;
  }

  get isExhaustive(): boolean {
    return this.isDone && !this.isCut;
  }

  next(): Schedule | undefined {
    for (let tries = 0; tries < MAX_REJECTED; tries++) {
      const schedule = this.sample?.(this.scenario, this.random) ?? this.shaped();
      if (!schedule) return undefined;
      if (!this.isAllowed(schedule)) continue;
      this.taken++;
      return schedule;
    }
    [this.upcoming, this.frontier.length, this.isCut] = [undefined, 0, true];
    return undefined;
  }

  private shaped(): Schedule | undefined {
    const { frontier, upcoming } = this;
    if (upcoming && (frontier.length === 0 || this.taken % 3 === 0)) {
      this.upcoming = this.orders.next().value;
      return evenly(upcoming, "idle");
    }
    // Breadth-first and random picks alternate, so that deep schedules do not wait for all the others.
    return frontier.splice(this.taken % 2 ? 0 : Math.floor(this.random() * frontier.length), 1)[0];
  }

  record(schedule: Schedule, trace?: Trace): void {
    this.answered++;
    if (!trace) this.isCut = true;
    if (!trace || this.sample) return;
    const { finer, isCut } = refine(this.scenario, schedule, trace);
    const hasRoom = this.frontier.length < MAX_FRONTIER;
    // What matters most is whether the last call is refused while the one before it is under way.
    if (this.scenario.family === "near-legal") finer.reverse();
    if (hasRoom) this.frontier.push(...finer);
    this.isCut ||= isCut || (!hasRoom && finer.length > 0);
  }
}
