import { NetError } from "../../nets/net";
import { breachesOf } from "./breaches";
import { buildScenario } from "./build";
import type { ApiModel, Operation } from "./model";
import { eventOf, isPerformed, type Scenario, type ScenarioEvent } from "./scenario";
import type { Schedule } from "./schedule";
import { Walk } from "./walk";

export interface Placed {
  scenario: Scenario;
  schedule: Schedule;
}

/** A scenario with just the events of this schedule, in its order, if the net has one. */
function restage(model: ApiModel, original: Scenario, slots: Schedule): Placed | undefined {
  const walk = new Walk(model);
  const tasks = new Map<number, string | undefined>();
  let refused: Scenario["steps"] = [];
  for (const [at, { event: id, gap }] of slots.entries()) {
    const { target, operation, literals, awaits } = eventOf(original, id);
    const isOpen = (call: number) => walk.blocked.has(tasks.get(call) ?? "");
    const { calls } = model.operations.get(operation) as Operation;
    const next = () =>
      target === undefined
        ? model.space.movesOfAll(walk.state, calls, literals).find(({ role }) => !role.isOptional)
        : walk.continuationsOf(tasks.get(target) ?? "", "cancel")[0];
    walk.settle(() => gap !== "idle" && !awaits.some(isOpen) && next() !== undefined);
    const move = next();
    if (move) {
      for (const [call, task] of tasks) if (task === move.task && target === undefined) tasks.delete(call);
      if (target === undefined && move.outcome === undefined) tasks.set(id, move.task);
      walk.take(move);
      continue;
    }
    if (target !== undefined || at < slots.length - 1) return undefined;
    const [breach] = calls.flatMap((role) => breachesOf(model, walk.state, role, walk.moves, literals));
    if (!breach) return undefined;
    refused = [breach.step];
  }
  if (refused.length === 0) walk.settle();
  try {
    const steps = [...walk.moves.map(({ step }) => step), ...refused];
    const scenario = buildScenario(model, { family: refused.length > 0 ? "near-legal" : "legal", steps });
    const events = scenario.events.filter(isPerformed);
    return {
      scenario,
      schedule: slots.map(({ gap }, at) => ({ event: (events[at] as ScenarioEvent).id, gap })),
    };
  } catch (error) {
    if (error instanceof NetError) return undefined;
    throw error;
  }
}

/** Without these events, the cancels of them and what needs their resources. */
function without(scenario: Scenario, slots: Schedule, ids: number[]): Schedule[] {
  const gone = new Set(ids);
  for (const { id, target, needs } of scenario.events)
    if (gone.has(target ?? 0) || needs.some(({ call }) => gone.has(call))) gone.add(id);
  const isKept = ({ event }: Schedule[number]) => !gone.has(event);
  // The event that follows one that goes either keeps its gap, or takes over the other's.
  const inherited = slots.map((slot, at) => {
    const before = slots[at - 1];
    return before && !isKept(before) ? { ...slot, gap: before.gap } : slot;
  });
  return [slots.filter(isKept), inherited.filter(isKept)];
}

function staged(model: ApiModel, { scenario }: Placed, schedules: Schedule[]): Placed[] {
  const distinct = new Map(schedules.map((slots) => [JSON.stringify(slots), slots]));
  return [...distinct.values()]
    .sort((a, b) => a.length - b.length)
    .flatMap((slots) => restage(model, scenario, slots) ?? []);
}

/** The ways to make a failing run simpler, the boldest first. Whether one still fails is for a run to show. */
export const SIMPLIFICATIONS: ((model: ApiModel, run: Placed) => Placed[])[] = [
  (model, run) =>
    staged(
      model,
      run,
      run.schedule.map((_, at) => run.schedule.slice(0, at)),
    ),
  (model, run) =>
    staged(
      model,
      run,
      run.schedule.flatMap(({ event }) => without(run.scenario, run.schedule, [event])),
    ),
  (model, run) => {
    const { scenario, schedule } = run;
    const ids = schedule.map(({ event }) => event);
    const pairs = ids.flatMap((first, at) => ids.slice(at + 1).map((second) => [first, second]));
    const stretches = ids.flatMap((_, at) => [3, 4].map((length) => ids.slice(at, at + length)));
    return staged(
      model,
      run,
      [...pairs, ...stretches].flatMap((gone) => without(scenario, schedule, gone)),
    );
  },
  (model, run) =>
    staged(
      model,
      run,
      run.schedule.flatMap((slot, at) =>
        slot.gap === "idle" ? [] : [run.schedule.with(at, { ...slot, gap: "idle" })],
      ),
    ),
];
