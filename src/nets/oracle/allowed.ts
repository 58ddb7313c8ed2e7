import type { Model } from "../scenarios/model";
import { eventOf, type Scenario } from "../scenarios/scenario";
import type { Schedule } from "../scenarios/schedule";
import { evenly, skeletonsOf } from "../scenarios/shape";
import { BLOCKED, type Trace } from "./trace";
import { cancelled, keyOfWorld, Rules, started, type World } from "./worlds";

export const SKIPPED = "skipped";
const MAX_WORLDS = 50_000;
const MAX_ORDERS = 24;

/** How a run stands at its end: each call's outcome by its number, and what each observer gives by its name. */
export type Ending = Record<string, string>;

/** The worlds that some events can lead to, whatever their outcomes. Calls that have ended stay in them. */
class Possibilities {
  worlds: World[];

  constructor(private readonly rules: Rules) {
    this.worlds = [{ state: rules.model.space.initial, calls: [] }];
  }

  /** Lets the net go on, and keeps the worlds in which this holds. */
  until(holds: (world: World) => boolean): void {
    const { rules } = this;
    const found = new Map(this.worlds.map((world) => [keyOfWorld(world), world]));
    for (const world of found.values()) {
      const changes = [
        ...world.calls.flatMap((each) => rules.changesOf(world, each)),
        ...rules.internalChanges(world),
      ];
      if (found.size < MAX_WORLDS) for (const { world } of changes) found.set(keyOfWorld(world), world);
    }
    this.worlds = [...found.values()].filter(holds);
  }

  perform(id: number): void {
    const { target, needs } = eventOf(this.rules.scenario, id);
    if (target !== undefined || needs.length > 0) this.until(() => true);
    this.worlds = this.worlds.map((world) => {
      if (target !== undefined)
        return outcomeIn(world, target) === BLOCKED ? cancelled(world, target) : world;
      if (needs.every(({ call, outcome }) => outcomeIn(world, call) === outcome)) return started(world, id);
      return { ...world, calls: [...world.calls, { call: id, outcome: SKIPPED }] };
    });
  }

  endings(): Ending[] {
    const { rules } = this;
    this.until((world) => rules.isSettled(world));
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

function outcomeIn({ calls }: World, id: number): string {
  return calls.find(({ call }) => call === id)?.outcome ?? BLOCKED;
}

/** Every ending that the net allows under a schedule, however many ticks the subject takes over a call that can block. One that `isPrompt` lets each call take effect as it starts. */
export function allowedEndings(
  model: Model,
  scenario: Scenario,
  schedule: Schedule,
  isPrompt = false,
): Ending[] {
  const rules = new Rules(model, scenario);
  const possible = new Possibilities(rules);
  for (const { event, gap } of schedule) {
    const { awaits, kind } = eventOf(scenario, event);
    const isReady = (world: World) =>
      gap !== "idle" && awaits.every((call) => outcomeIn(world, call) !== BLOCKED);
    if (gap === "idle" || awaits.length > 0)
      possible.until((world) => isReady(world) || rules.isSettled(world));
    possible.perform(event);
    if (isPrompt)
      possible.until(({ calls }) => calls.every(({ task, outcome }) => (task ?? outcome) !== undefined));
    if (kind === "call" && !rules.operationOf(event).canBlock)
      possible.until((world) => outcomeIn(world, event) !== BLOCKED);
  }
  return possible.endings();
}

/** Fewer: those of a subject whose calls end just when they did in this trace. */
export function endingsAsTimed(model: Model, scenario: Scenario, trace: Trace): Ending[] {
  const rules = new Rules(model, scenario);
  const possible = new Possibilities(rules);
  const ended = new Set<number>();
  const lastStart = trace.findLastIndex(({ kind }) => kind === "start");
  for (const [at, mark] of trace.entries()) {
    if (mark.kind === "start" || mark.kind === "skip") possible.perform(mark.event);
    if (mark.kind === "end" || mark.kind === "skip") ended.add(mark.event);
    if (mark.kind === "end") possible.until((world) => outcomeIn(world, mark.event) !== BLOCKED);
    if (mark.kind === "idle" && at < lastStart)
      possible.until(
        (world) =>
          rules.isSettled(world) && world.calls.every(({ call, outcome }) => ended.has(call) || !outcome),
      );
  }
  return possible.endings();
}

const known = new WeakMap<Scenario, Map<number, string[]>>();

/** For each call, the outcomes that the net allows in some order of the scenario, `blocked` among them. */
export function allowedOutcomes(model: Model, scenario: Scenario): Map<number, string[]> {
  let allowed = known.get(scenario);
  if (allowed) return allowed;
  const endings: Ending[] = [];
  let orders = 0;
  for (const order of skeletonsOf(scenario)) {
    endings.push(...allowedEndings(model, scenario, evenly(order, 0), true));
    if (++orders >= MAX_ORDERS) break;
  }
  const outcomesOf = (id: number) => [...new Set(endings.flatMap((ending) => ending[id] ?? []))].sort();
  allowed = new Map(
    scenario.events.filter(({ kind }) => kind === "call").map(({ id }) => [id, outcomesOf(id)]),
  );
  known.set(scenario, allowed);
  return allowed;
}
