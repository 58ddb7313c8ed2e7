import { partialCalls } from "../scenarios/contention";
import type { ApiModel } from "../scenarios/model";
import { eventOf, type Scenario } from "../scenarios/scenario";
import type { Schedule } from "../scenarios/schedule";
import { evenly, skeletonsOf } from "../scenarios/shape";
import { BLOCKED, type Trace } from "./trace";
import { type Change, cancelled, keyOfWorld, type Progress, Rules, started, type World } from "./worlds";

export const SKIPPED = "skipped";
const MAX_WORLDS = 20_000;
const MAX_ORDERS = 24;

/** How a run stands at its end: each call's outcome by its number, and what each observer gives by its name. */
export type Ending = Record<string, string>;

/** The worlds that some events can lead to, whatever their outcomes. Calls that have ended stay in them. */
class Possibilities {
  worlds: World[];
  /** Whether there were too many to keep them all. */
  isCut = false;
  /** Whether a call may come where the net does not say what it does. */
  isUnspecified = false;

  /** `isPlain` leaves out what the subject may do and never has to, but for timing out. */
  constructor(
    readonly rules: Rules,
    private readonly isPlain = false,
  ) {
    this.worlds = [{ state: rules.model.space.initial, calls: [] }];
  }

  /**
   * Lets the net go on, and keeps the worlds in which this holds. It need not go on from one where it `rests`,
   * as all that follows is still open to that world at the next step.
   */
  until(holds: (world: World) => boolean, rests = holds): void {
    const { rules } = this;
    const found = new Map(this.worlds.map((world) => [keyOfWorld(world), world]));
    const keep = ({ world }: Change) => found.set(keyOfWorld(world), world);
    const add = (change: Change) => {
      if (!rules.timesOut(change) && !(this.isPlain && change.move?.role.isOptional)) keep(change);
    };
    this.worlds = [];
    for (const world of found.values()) {
      if (holds(world)) this.worlds.push(world);
      if (found.size >= MAX_WORLDS || rests(world)) continue;
      for (const each of world.calls) {
        const changes = rules.changesOf(world, each);
        if (changes.length === 0 || each.cancel)
          this.isUnspecified ||= rules.isUnspecified(world.state, each);
        changes.forEach(add);
      }
      rules.internalChanges(world).forEach(add);
      this.timeoutsIn(world).forEach(keep);
    }
    this.isCut ||= rules.isCut || found.size >= MAX_WORLDS;
  }

  /** Time passes only once every call has taken effect. */
  private timeoutsIn(world: World): Change[] {
    return world.calls.every(hasTakenEffect)
      ? world.calls.flatMap((each) => this.rules.timeoutsOf(world, each))
      : [];
  }

  /** As `until`, while the test lets time pass. A call that can time out now may be unable to at the next step. */
  waitUntil(holds: (world: World) => boolean, isEnough: (world: World) => boolean = () => false): void {
    this.until(
      (world) => isEnough(world) || holds(world),
      (world) => isEnough(world) || (holds(world) && this.timeoutsIn(world).length === 0),
    );
  }

  perform(id: number): void {
    const { target, needs } = eventOf(this.rules.scenario, id);
    // What the event does depends on how far these have come.
    const others = target === undefined ? needs.map(({ call }) => call) : [target];
    if (others.length > 0)
      this.until(
        () => true,
        (world) => others.every((call) => outcomeIn(world, call) !== BLOCKED),
      );
    this.worlds = this.worlds.map((world) => {
      if (target !== undefined)
        return outcomeIn(world, target) === BLOCKED ? cancelled(world, target) : world;
      if (needs.every(({ call, outcome }) => outcomeIn(world, call) === outcome)) return started(world, id);
      return { ...world, calls: [...world.calls, { call: id, outcome: SKIPPED }] };
    });
  }

  endings(): Ending[] {
    const { rules } = this;
    this.until(
      (world) => rules.isSettled(world),
      () => false,
    );
    const endings = this.worlds.flatMap(({ state, calls }) =>
      [...rules.model.observers.keys()].reduce(
        (partial, name) => {
          const sights = rules.sights(state, name);
          return sights.length === 0
            ? partial
            : partial.flatMap((each) => sights.map((text) => ({ ...each, [name]: text })));
        },
        [Object.fromEntries(calls.map(({ call, outcome = BLOCKED }) => [call, outcome])) as Ending],
      ),
    );
    return [...new Map(endings.map((ending) => [JSON.stringify(ending), ending])).values()];
  }
}

function hasTakenEffect({ task, outcome }: Progress): boolean {
  return (task ?? outcome) !== undefined;
}

function outcomeIn({ calls }: World, id: number): string {
  return calls.find(({ call }) => call === id)?.outcome ?? BLOCKED;
}

/** Performs one slot of a schedule, however many ticks the subject takes over a call that can block. */
function follow(possible: Possibilities, { event, gap }: Schedule[number], onStart?: () => void): void {
  const { rules } = possible;
  const { awaits, kind } = eventOf(rules.scenario, event);
  const isReady = (world: World) =>
    gap !== "idle" && awaits.every((call) => outcomeIn(world, call) !== BLOCKED);
  if (gap === "idle" || awaits.length > 0) possible.waitUntil((world) => rules.isSettled(world), isReady);
  possible.perform(event);
  onStart?.();
  if (kind === "call" && !rules.operationOf(event).canBlock)
    possible.until((world) => outcomeIn(world, event) !== BLOCKED);
}

/** Whether a right subject can be given a call, under this schedule, for which no transition is enabled. */
export function makesForbiddenCall(model: ApiModel, scenario: Scenario, schedule: Schedule): boolean {
  const rules = new Rules(model, scenario);
  const possible = new Possibilities(rules, true);
  // Following every order is slow, and most nets say what each call does in every state.
  const partial = partialCalls(model, scenario);
  let isForbidden = false;
  for (const slot of schedule.slice(0, schedule.findLastIndex(({ event }) => partial.has(event)) + 1)) {
    if (isForbidden || possible.isCut) break;
    follow(possible, slot, () => {
      isForbidden = possible.worlds.some(({ state, calls }) =>
        calls.some((each) => each.call === slot.event && rules.isUnspecified(state, each)),
      );
    });
  }
  return isForbidden;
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
): { endings: Ending[]; isComplete: boolean } {
  const possible = new Possibilities(new Rules(model, scenario, seen));
  for (const slot of schedule) if (!possible.isCut) follow(possible, slot);
  const endings = possible.isCut ? [] : possible.endings();
  if (possible.isCut) return { endings: [], isComplete: false };
  return { endings, isComplete: !possible.isUnspecified };
}

/** Those of a subject whose calls each take effect as they start. */
function promptEndings(model: ApiModel, scenario: Scenario, order: number[]): Ending[] {
  const possible = new Possibilities(new Rules(model, scenario));
  for (const slot of evenly(order, 0)) {
    follow(possible, slot);
    possible.until(({ calls }) => calls.every(hasTakenEffect));
  }
  return possible.endings();
}

/** Fewer: those of a subject whose calls end just when they did in this trace. */
export function endingsAsTimed(model: ApiModel, scenario: Scenario, trace: Trace): Ending[] {
  const rules = new Rules(model, scenario, trace);
  const possible = new Possibilities(rules);
  const ended = new Set<number>();
  const lastStart = trace.findLastIndex(({ kind }) => kind === "start");
  for (const [at, mark] of trace.entries()) {
    if (mark.kind === "start" || mark.kind === "skip") possible.perform(mark.event);
    if (mark.kind === "end" || mark.kind === "skip") ended.add(mark.event);
    if (mark.kind === "end") possible.until((world) => outcomeIn(world, mark.event) !== BLOCKED);
    if (mark.kind === "idle" && at < lastStart)
      possible.waitUntil(
        (world) =>
          rules.isSettled(world) && world.calls.every(({ call, outcome }) => ended.has(call) || !outcome),
      );
  }
  return possible.endings();
}

const known = new WeakMap<Scenario, Map<number, string[]>>();

/** For each call, the outcomes that the net allows in some order of the scenario, `blocked` among them. */
export function allowedOutcomes(model: ApiModel, scenario: Scenario): Map<number, string[]> {
  let allowed = known.get(scenario);
  if (allowed) return allowed;
  const endings: Ending[] = [];
  let orders = 0;
  for (const order of skeletonsOf(scenario)) {
    endings.push(...promptEndings(model, scenario, order));
    if (++orders >= MAX_ORDERS) break;
  }
  const outcomesOf = (id: number) => [...new Set(endings.flatMap((ending) => ending[id] ?? []))].sort();
  allowed = new Map(
    scenario.events.filter(({ kind }) => kind === "call").map(({ id }) => [id, outcomesOf(id)]),
  );
  known.set(scenario, allowed);
  return allowed;
}
