import { makesForbiddenCall } from "../oracle/allowed";
import { judgeRun } from "../oracle/judge";
import { tryBuilding } from "../scenarios/build";
import { type ApiModel, isOpenEnded, type Operation, SET_UP } from "../scenarios/model";
import {
  eventOf,
  isPerformed,
  type Scenario,
  type ScenarioEvent,
  type Schedule,
} from "../scenarios/scenario";
import { keyOf, type Move } from "../scenarios/space";
import { needsFreeThreading, renumbered, switchesOf, withSwitches } from "../scenarios/switches";
import { violationsOf } from "../scenarios/violations";
import { RandomWalk } from "../scenarios/walk";
import { kindOf } from "./findings";
import type { Executor, Failure, SearchOptions, Trial } from "./types";

/** For each failure. */
const SHRINK_MILLISECONDS = 4000;
const BATCH = 24;

/** A scenario with just the events of this schedule, in its order, if the net has one. */
function rebuild(model: ApiModel, original: Scenario, slots: Schedule): Trial | undefined {
  const walk = new RandomWalk(model);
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
    const [violation] = calls.flatMap((role) => violationsOf(model, walk.state, role, walk.moves, literals));
    if (!violation) return undefined;
    refused = [violation.step];
  }
  if (refused.length === 0) walk.settle();
  const steps = [...walk.moves.map(({ step }) => step), ...refused];
  const scenario = tryBuilding(model, { family: refused.length > 0 ? "near-legal" : "legal", steps });
  if (!scenario) return undefined;
  const events = scenario.events.filter(isPerformed);
  const ids = new Map(slots.map(({ event }, at) => [event, (events[at] as ScenarioEvent).id]));
  const schedule = slots.map(({ event, gap }) => ({ event: ids.get(event) as number, gap }));
  return { scenario, schedule: withSwitches(schedule, renumbered(switchesOf(slots), ids)) };
}

/** The schedule without these events, their cancels, and the events that need their resources. */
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

/** A long run loses whole stretches, as in delta debugging: each half, then each quarter, and so on. */
function withoutStretches({ scenario, schedule }: Trial): Schedule[] {
  const ids = schedule.map(({ event }) => event);
  const simpler: Schedule[] = [];
  for (let length = Math.floor(ids.length / 2); length > 2; length = Math.floor(length / 2))
    for (let at = 1; at < ids.length; at += Math.ceil(length / 2))
      simpler.push(...without(scenario, schedule, ids.slice(at, at + length)));
  return simpler;
}

function withoutOne({ scenario, schedule }: Trial): Schedule[] {
  return schedule.flatMap(({ event }) => without(scenario, schedule, [event]));
}

/** The scenario with each other `set_up` that differs only in smaller numbers, such as a capacity. */
function smallerSetUps(model: ApiModel, scenario: Scenario): Scenario[] {
  const [first] = scenario.events;
  // A learned net knows too little of its other constructors' states.
  if (first?.operation !== SET_UP || isOpenEnded(model)) return [];
  const { calls } = model.operations.get(SET_UP) as Operation;
  const isSmaller = ({ args }: Move): boolean => {
    const changed = Object.entries(args).filter(
      ([name, value]) => String(value) !== String(first.args[name]),
    );
    return (
      changed.length > 0 &&
      changed.every(([name, value]) => typeof value === "number" && value < Number(first.args[name]))
    );
  };
  const moves = model.space.movesOfAll(model.space.initial, calls).filter(isSmaller);
  const distinct = new Map(moves.map(({ literals }) => [keyOf(literals), literals]));
  return [...distinct.values()].map((literals) => ({
    ...scenario,
    events: scenario.events.with(0, { ...first, literals }),
  }));
}

/** The ways to make a failing run simpler, the boldest first. Whether one still fails is for a run to show. */
const SIMPLIFICATIONS: ((run: Trial) => Schedule[])[] = [
  ({ schedule }) => schedule.map((_, at) => schedule.slice(0, at)),
  withoutStretches,
  withoutOne,
  ({ scenario, schedule }) => {
    const ids = schedule.map(({ event }) => event);
    const pairs = ids.flatMap((first, at) => ids.slice(at + 1).map((second) => [first, second]));
    const stretches = ids.flatMap((_, at) => [3, 4].map((length) => ids.slice(at, at + length)));
    return [...pairs, ...stretches].flatMap((gone) => without(scenario, schedule, gone));
  },
  ({ schedule }) =>
    schedule.flatMap((slot, at) =>
      slot.gap === "idle" ? [] : [schedule.with(at, { ...slot, gap: "idle" })],
    ),
  ({ schedule }) => switchesOf(schedule).map((_, at, all) => withSwitches(schedule, all.toSpliced(at, 1))),
];

/** The runs that the net can play, the shortest first. They come in batches, since the rest are not needed once one fails. */
function* batchesOf(model: ApiModel, original: Scenario, simpler: Schedule[]): Generator<Trial[]> {
  const distinct = new Map(simpler.map((slots) => [JSON.stringify(slots), slots]));
  const schedules = [...distinct.values()].sort((a, b) => a.length - b.length);
  while (schedules.length > 0)
    yield schedules
      .splice(0, BATCH)
      .flatMap((slots) => rebuild(model, original, slots) ?? [])
      .filter(({ scenario, schedule }) => !makesForbiddenCall(model, scenario, schedule));
}

function* simplerThan(model: ApiModel, run: Trial): Generator<Trial[]> {
  for (const simplification of SIMPLIFICATIONS) yield* batchesOf(model, run.scenario, simplification(run));
  // A smaller capacity takes fewer calls to fill.
  for (const scenario of smallerSetUps(model, run.scenario))
    yield* batchesOf(model, scenario, [run.schedule, ...withoutOne(run)]);
}

/** The first simpler run that still fails in the same layer. */
async function simplify(
  model: ApiModel,
  executor: Executor,
  failure: Failure,
  signal?: AbortSignal,
): Promise<Failure | undefined> {
  for (const trials of simplerThan(model, failure)) {
    const traces = trials.length > 0 ? await executor(trials, signal) : [];
    for (const [at, trace] of traces.slice(0, trials.length).entries()) {
      const { verdict, ...run } = judgeRun(model, trials[at] as Trial, trace);
      const isRarer = needsFreeThreading(trace) && !needsFreeThreading(failure.trace);
      if (verdict.kind === "semanticFailure" && verdict.layer === failure.verdict.layer && !isRarer)
        return { ...run, verdict, foundAt: failure.foundAt };
    }
  }
  return undefined;
}

/** Drops events and switches, and opens gaps, for as long as each run still fails. Of those that turn out alike, the first is kept. */
export async function shrinkAll(
  model: ApiModel,
  executor: Executor,
  found: Failure[],
  { seconds, signal }: SearchOptions,
): Promise<Failure[]> {
  const failures: Failure[] = [];
  const known = new Set<string>();
  for (let failure of found) {
    // A search that is bounded by runs alone must not depend on the machine's speed.
    const deadline = seconds === Infinity ? Infinity : performance.now() + SHRINK_MILLISECONDS;
    while (performance.now() < deadline) {
      const simpler = await simplify(model, executor, failure, signal);
      if (!simpler) break;
      failure = simpler;
    }
    const keys = [failure.scenario.title.replace(/\d+/g, ""), kindOf(model, failure)];
    if (!keys.some((key) => known.has(key))) failures.push(failure);
    for (const key of keys) known.add(key);
  }
  return failures.sort((a, b) => a.schedule.length - b.schedule.length);
}
