import { getOrInsert } from "../../base/collections";
import type { Trace } from "../oracle/trace";
import { SET_UP } from "./model";
import { eventOf, type Gap, isPerformed, type Scenario, type ScenarioEvent, type Schedule } from "./scenario";

/** A gap is searched up to this many ticks. A subject that polls would otherwise have no last one. */
const MAX_GAP = 6;

interface Prefix {
  visits: number;
  isDone: boolean;
  next: Map<number, Prefix>;
}

export function readyAfter(events: ScenarioEvent[], done: number[]): ScenarioEvent[] {
  return events.filter(({ id, after }) => !done.includes(id) && after.every((each) => done.includes(each)));
}

/**
 * Every order that the scenario allows, its own first. From then on the next event is the one with the most
 * conflicts that have not run with it in front, then the one least tried here, then the rarest operation.
 */
export function* ordersOf(scenario: Scenario): Generator<number[]> {
  const events = scenario.events.filter(isPerformed);
  const uncovered = new Set(scenario.conflicts.flatMap(({ from, to }) => [`${from}<${to}`, `${to}<${from}`]));
  const commonness = ({ operation }: ScenarioEvent) =>
    events.filter((each) => each.operation === operation).length;
  const newPrefix = (): Prefix => ({ visits: 0, isDone: false, next: new Map() });
  const root = newPrefix();

  const descend = (prefix: Prefix, order: number[], isOwn: boolean): void => {
    prefix.visits++;
    const ready = readyAfter(events, order);
    const gain = ({ id }: ScenarioEvent) =>
      events.filter((other) => !order.includes(other.id) && uncovered.has(`${id}<${other.id}`)).length;
    const visits = ({ id }: ScenarioEvent) => prefix.next.get(id)?.visits ?? 0;
    const open = ready.filter(({ id }) => !prefix.next.get(id)?.isDone);
    if (!isOwn)
      open.sort((a, b) => gain(b) - gain(a) || visits(a) - visits(b) || commonness(a) - commonness(b));
    const [event] = open;
    if (event) {
      order.push(event.id);
      descend(getOrInsert(prefix.next, event.id, newPrefix), order, isOwn);
    }
    prefix.isDone = ready.every(({ id }) => prefix.next.get(id)?.isDone);
  };

  while (!root.isDone) {
    const order: number[] = [];
    descend(root, order, root.visits === 0);
    for (const [at, first] of order.entries())
      for (const second of order.slice(at + 1)) uncovered.delete(`${first}<${second}`);
    yield order;
  }
}

export function firstOrders(scenario: Scenario, limit: number): number[][] {
  const orders: number[][] = [];
  for (const order of ordersOf(scenario)) if (orders.push(order) >= limit) break;
  return orders;
}

export function evenly(order: number[], gap: Gap): Schedule {
  return order.map((event) => ({ event, gap }));
}

/**
 * The schedules that differ from a run's in one more gap, after the last that is not `idle`. The trace says
 * for how many ticks the loop had work there, and each is a place for the event. So, from the schedule in
 * which all gaps are `idle`, every placement in ticks is reached exactly once.
 */
export function refine(
  scenario: Scenario,
  schedule: Schedule,
  trace: Trace,
): { finer: Schedule[]; isCut: boolean } {
  // Nothing can be called while an asynchronous `set_up` is still making the subject.
  const isSlowToMake = scenario.events.find(isPerformed)?.operation === SET_UP && trace[1]?.kind !== "end";
  const first = Math.max(isSlowToMake ? 2 : 0, schedule.findLastIndex(({ gap }) => gap !== "idle") + 1);
  const endedAt = new Map<number, number>();
  const finer: Schedule[] = [];
  let [at, previous, isCut] = [0, 0, false];
  for (const entry of trace) {
    if (entry.kind === "end") endedAt.set(entry.event, entry.tick);
    if (entry.kind !== "start" && entry.kind !== "skip") continue;
    const ends = eventOf(scenario, entry.event).awaits.map((call) => endedAt.get(call) ?? entry.tick);
    const slack = at < first ? 0 : entry.tick - Math.max(previous, ...ends);
    isCut ||= slack > MAX_GAP;
    for (let gap = 0; gap < Math.min(slack, MAX_GAP); gap++)
      finer.push(schedule.with(at, { event: entry.event, gap }));
    previous = entry.tick;
    at++;
  }
  return { finer, isCut };
}

/** Schedules that need no earlier run: each order with every gap idle, with every gap 0, and with one gap 0. */
export function shapedSchedules(scenario: Scenario, limit: number): Schedule[] {
  const orders = firstOrders(scenario, limit);
  const whole = orders.flatMap((order) => [evenly(order, "idle"), evenly(order, 0)]);
  const single = orders.flatMap((order) =>
    order.slice(1).map((event, at) => evenly(order, "idle").with(at + 1, { event, gap: 0 })),
  );
  return [...whole, ...single].slice(0, limit);
}
