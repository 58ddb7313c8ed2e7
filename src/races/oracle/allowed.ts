import { getOrInsert } from "../../base/collections";
import { partialCalls } from "../scenarios/contention";
import { type ApiModel, isOpenEnded } from "../scenarios/model";
import { eventOf, type Scenario, type Schedule } from "../scenarios/scenario";
import { evenly, firstOrders } from "../scenarios/shape";
import type { JudgedRun, Trial } from "../search/types";
import {
  type Configuration,
  cancelled,
  hasTakenEffect,
  keyOfConfig,
  type Successor,
  SuccessorRules,
  started,
} from "./configurations";
import { BLOCKED, type Trace } from "./trace";

export const SKIPPED = "skipped";
const MAX_CONFIGS = 20_000;
/** Another tour is cheaper than a long look at one. */
const MAX_TOUR_CONFIGS = 300;
const MAX_ORDERS = 24;

/** How a run stands at its end: each call's outcome by its number, and what each observer gives by its name. */
export type Ending = Record<string, string>;

/** The configurations that some events can lead to, whatever their outcomes. Calls that have ended stay in them. */
class Reachable {
  configs: Configuration[];
  /** Whether there were too many to keep them all. */
  isCut = false;
  /** Whether a call may come where the net does not say what it does. */
  isUnspecified = false;

  /** `isPlain` leaves out what the subject may do and never has to, but for timing out. */
  constructor(
    readonly rules: SuccessorRules,
    private readonly isPlain = false,
  ) {
    this.configs = [{ state: rules.model.space.initial, calls: [] }];
  }

  /**
   * Lets the net go on, and keeps the configurations in which this holds. It need not go on from one where it `rests`,
   * as all that follows is still open to that configuration at the next step.
   */
  until(holds: (config: Configuration) => boolean, rests = holds): void {
    const { rules } = this;
    const most = rules.scenario.isTour ? MAX_TOUR_CONFIGS : MAX_CONFIGS;
    const found = new Map(this.configs.map((config) => [keyOfConfig(config), config]));
    const keep = ({ config }: Successor) => found.set(keyOfConfig(config), config);
    const add = (change: Successor) => {
      if (!rules.timesOut(change) && !(this.isPlain && change.move?.role.isOptional)) keep(change);
    };
    this.configs = [];
    for (const config of found.values()) {
      if (holds(config)) this.configs.push(config);
      if (found.size >= most || rests(config)) continue;
      for (const each of config.calls) {
        const changes = rules.changesOf(config, each);
        if (changes.length === 0 || each.cancel)
          this.isUnspecified ||= rules.isUnspecified(config.state, each);
        changes.forEach(add);
      }
      rules.internalChanges(config).forEach(add);
      this.timeoutsIn(config).forEach(keep);
    }
    this.isCut ||= rules.isCut || found.size >= most;
  }

  /** Time passes only once every call has taken effect. */
  private timeoutsIn(config: Configuration): Successor[] {
    return config.calls.every(hasTakenEffect)
      ? config.calls.flatMap((each) => this.rules.timeoutsOf(config, each))
      : [];
  }

  /** As `until`, while the test lets time pass. A call that can time out now may be unable to at the next step. */
  waitUntil(
    holds: (config: Configuration) => boolean,
    isEnough: (config: Configuration) => boolean = () => false,
  ): void {
    this.until(
      (config) => isEnough(config) || holds(config),
      (config) => isEnough(config) || (holds(config) && this.timeoutsIn(config).length === 0),
    );
  }

  perform(id: number): void {
    const { target, needs } = eventOf(this.rules.scenario, id);
    // What the event does depends on how far these have come.
    const others = target === undefined ? needs.map(({ call }) => call) : [target];
    if (others.length > 0)
      this.until(
        () => true,
        (config) => others.every((call) => outcomeIn(config, call) !== BLOCKED),
      );
    this.configs = this.configs.map((config) => {
      if (target !== undefined)
        return outcomeIn(config, target) === BLOCKED ? cancelled(config, target) : config;
      if (needs.every(({ call, outcome }) => outcomeIn(config, call) === outcome)) return started(config, id);
      return { ...config, calls: [...config.calls, { call: id, outcome: SKIPPED }] };
    });
  }

  /** Drops the calls that have ended and that nothing in `rest` looks back on, so that their outcomes do not multiply. */
  forget(rest: Schedule): void {
    const wanted = new Set(
      rest.flatMap(({ event }) => {
        const { awaits, target } = eventOf(this.rules.scenario, event);
        return [...awaits, target];
      }),
    );
    this.configs = this.configs.map(({ state, calls }) => ({
      state,
      calls: calls.filter(({ call, outcome }) => outcome === undefined || wanted.has(call)),
    }));
  }

  endings(): Ending[] {
    const { rules } = this;
    this.until(
      (config) => rules.isSettled(config),
      () => false,
    );
    const endings = this.configs.flatMap(({ state, calls }) =>
      [...rules.model.observers.keys()].reduce(
        (partial, name) => {
          const observations = rules.observations(state, name);
          return observations.length === 0
            ? partial
            : partial.flatMap((each) => observations.map((text) => ({ ...each, [name]: text })));
        },
        [Object.fromEntries(calls.map(({ call, outcome = BLOCKED }) => [call, outcome])) as Ending],
      ),
    );
    return [...new Map(endings.map((ending) => [JSON.stringify(ending), ending])).values()];
  }
}

function outcomeIn({ calls }: Configuration, id: number): string {
  return calls.find(({ call }) => call === id)?.outcome ?? BLOCKED;
}

/**
 * Performs one slot of a schedule, however many ticks the subject takes over a call that can block. It gives the
 * configurations in which the event starts. If calls `mayOverlap`, any call may take its time.
 */
function follow(possible: Reachable, { event, gap }: Schedule[number], mayOverlap = false): Configuration[] {
  const { rules } = possible;
  const { awaits, kind } = eventOf(rules.scenario, event);
  const isReady = (config: Configuration) =>
    gap !== "idle" && awaits.every((call) => outcomeIn(config, call) !== BLOCKED);
  if (gap === "idle" || awaits.length > 0) possible.waitUntil((config) => rules.isSettled(config), isReady);
  possible.perform(event);
  const { configs } = possible;
  if (kind === "call" && !mayOverlap && !rules.operationOf(event).canBlock)
    possible.until((config) => outcomeIn(config, event) !== BLOCKED);
  return configs;
}

/**
 * Whether a right subject can be given a call, under this schedule, for which no transition is enabled.
 * A tour with too many ways to try is taken to.
 */
export function makesForbiddenCall(model: ApiModel, scenario: Scenario, schedule: Schedule): boolean {
  const rules = new SuccessorRules(model, scenario);
  const possible = new Reachable(rules, true);
  // Following every order is slow, and most nets say what each call does in every state.
  const partial = partialCalls(model, scenario);
  const isForbidden = (call: number) => (config: Configuration) =>
    config.calls.some((each) => each.call === call && rules.isUnspecified(config.state, each));
  const slots = schedule.slice(0, schedule.findLastIndex(({ event }) => partial.has(event)) + 1);
  for (const [at, slot] of slots.entries()) {
    if (follow(possible, slot).some(isForbidden(slot.event))) return true;
    if (possible.isCut) return scenario.isTour === true;
    possible.forget(slots.slice(at + 1));
  }
  return false;
}

/**
 * Every ending that the net allows under a schedule, or none if there are too many ways to try. Unless they
 * are `isComplete`, a right subject may end in yet another.
 */
export function allowedEndings(
  model: ApiModel,
  scenario: Scenario,
  schedule: Schedule,
  seen?: Trace,
  mayOverlap = false,
): { endings: Ending[]; isComplete: boolean } {
  const possible = new Reachable(new SuccessorRules(model, scenario, seen));
  for (const slot of schedule) if (!possible.isCut) follow(possible, slot, mayOverlap);
  const endings = possible.isCut ? [] : possible.endings();
  if (possible.isCut) return { endings: [], isComplete: false };
  return { endings, isComplete: !possible.isUnspecified };
}

/** The endings of a subject whose calls each take effect as they start. */
function immediateEndings(model: ApiModel, scenario: Scenario, order: number[]): Ending[] {
  const possible = new Reachable(new SuccessorRules(model, scenario));
  for (const slot of evenly(order, 0)) {
    follow(possible, slot);
    possible.until(({ calls }) => calls.every(hasTakenEffect));
  }
  return possible.endings();
}

/** The endings of a subject whose calls end just when they did in this trace. */
function endingsAsTimed(model: ApiModel, scenario: Scenario, trace: Trace): Ending[] {
  const rules = new SuccessorRules(model, scenario, trace);
  const possible = new Reachable(rules);
  const ended = new Set<number>();
  const lastStart = trace.findLastIndex(({ kind }) => kind === "start");
  for (const [at, entry] of trace.entries()) {
    if (entry.kind === "start" || entry.kind === "skip") possible.perform(entry.event);
    if (entry.kind === "end" || entry.kind === "skip") ended.add(entry.event);
    if (entry.kind === "end") possible.until((config) => outcomeIn(config, entry.event) !== BLOCKED);
    if (entry.kind === "idle" && at < lastStart)
      possible.waitUntil(
        (config) =>
          rules.isSettled(config) && config.calls.every(({ call, outcome }) => ended.has(call) || !outcome),
      );
  }
  return possible.endings();
}

const known = new WeakMap<Scenario, Map<number, string[]>>();

/** For each call, the outcomes that the net allows in some order of the scenario, `blocked` among them. */
export function allowedOutcomes(model: ApiModel, scenario: Scenario): Map<number, string[]> {
  return getOrInsert(known, scenario, () => {
    const endings = firstOrders(scenario, MAX_ORDERS).flatMap((order) =>
      immediateEndings(model, scenario, order),
    );
    const outcomesOf = (id: number) => [...new Set(endings.flatMap((ending) => ending[id] ?? []))].sort();
    return new Map(
      scenario.events.filter(({ kind }) => kind === "call").map(({ id }) => [id, outcomesOf(id)]),
    );
  });
}

function endingOf(scenario: Scenario, trace: Trace): Ending {
  const ending: Ending = {};
  for (const entry of trace) {
    if (entry.kind === "look") ending[entry.operation] = entry.text;
    if (!("event" in entry) || eventOf(scenario, entry.event).kind !== "call") continue;
    ending[entry.event] = entry.kind === "end" ? entry.text : entry.kind === "skip" ? SKIPPED : BLOCKED;
  }
  return ending;
}

/** The endings that a test of this schedule must accept. An empty ending accepts any. */
export function acceptedEndings(
  model: ApiModel,
  { scenario, schedule }: Trial,
  trace?: Trace,
  mayOverlap = false,
): Ending[] {
  const { endings, isComplete } = allowedEndings(model, scenario, schedule, trace, mayOverlap);
  return isComplete ? endings : [{}];
}

/** The endings that a run's test accepts. A failure's own is ruled out, if need be by fixing the subject's timing. */
export function endingsFor(model: ApiModel, run: JudgedRun, mayOverlap = isOpenEnded(model)): Ending[] {
  const { scenario, schedule, trace, verdict } = run;
  if (verdict.kind !== "semanticFailure" || verdict.allowed.length === 0)
    return acceptedEndings(model, run, trace, mayOverlap);
  const seen = endingOf(scenario, trace);
  const { endings } = allowedEndings(model, scenario, schedule, trace, mayOverlap);
  const isSeen = (ending: Ending) => Object.entries(ending).every(([key, text]) => seen[key] === text);
  return endings.length === 0 || endings.some(isSeen) ? endingsAsTimed(model, scenario, trace) : endings;
}
