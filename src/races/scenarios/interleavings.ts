import type { Random } from "../../base/random";
import type { Trace } from "../oracle/trace";
import type { Exploration } from "./exploration";
import { type ApiModel, SET_UP } from "./model";
import { isPerformed, type Scenario, type ScenarioEvent, type Schedule } from "./scenario";
import { evenly } from "./shape";
import { type Branch, branchesIn } from "./switches";
import { statesPassed } from "./walk";

/** As `conflicts.py` has it. */
export const MAX_PREEMPTIONS = 2;
export const MAX_THREADS = 3;

const FIRST_ALLOWANCE = 30;
/** How many runs one set of calls gets before the next has its turn. */
const RUNS_PER_WINDOW = 14;
const MAX_FRONTIER = 5000;

/** Calls in a row that run together, while those before and after them come one at a time. */
interface Window {
  schedule: Schedule;
  /** Its operations, and then its calls with the state that they start from. */
  keys: [string, string];
  size: number;
}

function windowsOf(model: ApiModel, scenario: Scenario): Window[] {
  const events = scenario.events.filter(isPerformed);
  const alone = evenly(
    events.map(({ id }) => id),
    "idle",
  );
  const states = statesPassed(model, scenario);
  const windows: Window[] = [];
  for (let size = 2; size <= MAX_THREADS; size++)
    for (let first = events[0]?.operation === SET_UP ? 1 : 0; first + size <= events.length; first++) {
      const calls = events.slice(first, first + size);
      const sorted = (field: "operation" | "label") =>
        calls
          .map((each) => each[field])
          .sort()
          .join();
      const state = states[(calls[0] as ScenarioEvent).id - 1];
      windows.push({
        schedule: alone.map((slot, at) => (at > first && at < first + size ? { ...slot, gap: 0 } : slot)),
        keys: [sorted("operation"), `${sorted("label")} ${state && model.space.shapeOf(state)}`],
        size,
      });
    }
  return windows.length > 0 ? windows : [{ schedule: alone, keys: ["", scenario.title], size: 1 }];
}

function tierOf({ preemptions }: Branch): number {
  return Math.max(preemptions, 1);
}

/** Runs each window of a scenario, and then the switches that its runs show to matter, few preemptions first. */
export class Interleavings implements Exploration {
  taken = 0;
  allowance = FIRST_ALLOWANCE;
  private answered = 0;
  private isCut = false;
  private readonly windows: Window[];
  private readonly known = new Set<string>();
  /** Of the window that has its turn, the best first. */
  private frontier: Branch[] = [];
  private readonly postponed: Branch[] = [];
  private runsLeft = 0;
  /** Whether another scenario has had the same calls in the same state, and so has tried the best branches. */
  private isRepeat = false;

  /** `overlapped` counts the windows that any scenario has run. */
  constructor(
    model: ApiModel,
    readonly scenario: Scenario,
    private readonly random: Random,
    private readonly overlapped: Map<string, number>,
  ) {
    this.windows = windowsOf(model, scenario);
  }

  get isWaiting(): boolean {
    return this.answered < this.taken;
  }

  get isDone(): boolean {
    return !this.isWaiting && this.windows.length + this.frontier.length + this.postponed.length === 0;
  }

  get isExhaustive(): boolean {
    return this.isDone && !this.isCut;
  }

  next(): Schedule | undefined {
    const schedule = this.nextBranch() ?? (this.isWaiting ? undefined : this.nextWindow());
    if (schedule) this.taken++;
    return schedule;
  }

  private nextBranch(): Schedule | undefined {
    if (this.runsLeft <= 0 && this.windows.length > 0) return undefined;
    if (this.windows.length === 0) this.add(this.postponed.splice(0));
    const at =
      this.isRepeat && this.windows.length > 0 ? Math.floor(this.random() * this.frontier.length) : 0;
    const [branch] = this.frontier.splice(at, 1);
    if (branch) this.runsLeft -= tierOf(branch);
    return branch?.schedule;
  }

  private nextWindow(): Schedule | undefined {
    const count = (key: string) => this.overlapped.get(key) ?? 0;
    const wear = ({ keys: [operations, calls], size }: Window) =>
      3 * count(calls) + Math.log2(1 + count(operations)) + 2 * size;
    const window = this.windows.sort((a, b) => wear(a) - wear(b)).shift();
    if (!window) return undefined;
    this.isRepeat = count(window.keys[1]) > 0;
    for (const key of window.keys) this.overlapped.set(key, count(key) + 1);
    this.postponed.push(...this.frontier.splice(0));
    this.runsLeft = RUNS_PER_WINDOW;
    return window.schedule;
  }

  private add(branches: Branch[]): void {
    if (branches.length === 0) return;
    this.frontier = [...this.frontier, ...branches].sort((a, b) => tierOf(a) - tierOf(b) || a.rank - b.rank);
    this.isCut ||= this.frontier.splice(MAX_FRONTIER).length > 0;
  }

  record(schedule: Schedule, trace?: Trace): void {
    this.answered++;
    this.isCut ||= !trace || trace.some(({ kind }) => kind === "cut");
    const isNew = ({ schedule }: Branch) => this.known.size < this.known.add(JSON.stringify(schedule)).size;
    this.add(branchesIn(schedule, trace ?? []).filter(isNew));
  }
}
