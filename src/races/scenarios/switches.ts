import { groupBy } from "../../base/collections";
import type { Trace, TraceEntry } from "../oracle/trace";
import type { Schedule, Switch } from "./scenario";

/** Another schedule that a run shows to be worth trying. */
export interface Branch {
  schedule: Schedule;
  preemptions: number;
  /** How likely it is to show a race, the likeliest being 0. */
  rank: number;
}

/** The event whose call started this thread, or is it. */
export function eventOfThread(thread: string): number {
  return Number.parseInt(thread, 10);
}

export function switchesOf(schedule: Schedule): Switch[] {
  return schedule.flatMap(({ switches = [] }) => switches);
}

export function withSwitches(schedule: Schedule, switches: Switch[]): Schedule {
  const events = schedule.map(({ event }) => event);
  // A thread that the constructor started belongs to no event.
  const bySlot = groupBy(switches, ({ thread }) => Math.max(0, events.indexOf(eventOfThread(thread))));
  return schedule.map(({ event, gap }, at) => ({
    event,
    gap,
    ...(bySlot.has(at) && { switches: bySlot.get(at) }),
  }));
}

/** For a scenario whose events have new numbers. A switch from or to one that is gone goes too. */
export function renumbered(switches: Switch[], ids: Map<number, number>): Switch[] {
  const isKept = (thread: string) => !(eventOfThread(thread) > 0) || ids.has(eventOfThread(thread));
  const rename = (thread: string) => thread.replace(/^\d+/, (id) => String(ids.get(Number(id)) ?? id));
  return switches
    .filter(({ thread, to }) => isKept(thread) && isKept(to))
    .map((each) => ({ ...each, thread: rename(each.thread), to: rename(each.to) }));
}

/** From `FROM TO VISIT STEP`, as a trace has it. */
export function readSwitch(text: string): Switch {
  const [thread = "", to = "", visit, ...step] = text.split(" ");
  return { thread, at: step.join(" "), visit: Number(visit) || 0, to };
}

/** Those that took effect, before that tick. */
export function switchesIn(trace: Trace, before = Infinity): Switch[] {
  return trace.flatMap(({ kind, tick, text }) =>
    kind === "switch" && tick < before ? readSwitch(text) : [],
  );
}

/** The schedule that runs as this one did up to an entry, and there makes another choice. */
export function departing(schedule: Schedule, trace: Trace, { tick }: TraceEntry, other: Switch): Schedule {
  return withSwitches(schedule, [...switchesIn(trace, tick), other]);
}

export function branchesIn(schedule: Schedule, trace: Trace): Branch[] {
  const switches = trace.filter(({ kind }) => kind === "switch");
  return trace.flatMap((entry) => {
    if (entry.kind !== "branch") return [];
    const [preemptions, rank, ...rest] = entry.text.split(" ");
    const other = departing(schedule, switches, entry, readSwitch(rest.join(" ")));
    return { schedule: other, preemptions: Number(preemptions), rank: Number(rank) };
  });
}

export function needsFreeThreading(trace: Trace): boolean {
  return trace.some(({ kind }) => kind === "nogil");
}
