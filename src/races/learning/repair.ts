import type { LearnedSubject } from "../../runtime/learn-protocol";
import { BLOCKED, isAside, isException, type Trace } from "../oracle/trace";
import { eventOf, isSequential, type ScenarioEvent } from "../scenarios/scenario";
import type { Executor, Failure, JudgedRun } from "../search/types";
import { behaviourOf, canBlock, type Repairs } from "./behaviour";

const MAX_EXTRAS = 3;
/** No scenario has so many resources. */
const UNUSED_LEASE = 1000;

/** The calls that were blocked at some time before that entry. */
function waitersIn(trace: Trace, upTo: number): number[] {
  const open = new Set<number>();
  const waiters = new Set<number>();
  for (const entry of trace.slice(0, upTo + 1)) {
    if (entry.kind === "start" && entry.text !== "cancel") open.add(entry.event);
    if (entry.kind === "end") open.delete(entry.event);
    if (entry.kind === "idle") for (const call of open) waiters.add(call);
  }
  return [...waiters];
}

/** Whether the same call, made anew at the moment of the failure, goes ahead while the first still waits. */
async function isOvertaken(
  { scenario, schedule, trace, verdict }: Failure,
  executor: Executor,
  signal?: AbortSignal,
): Promise<boolean> {
  const waiter = eventOf(scenario, verdict.call ?? 0);
  const begun = trace.slice(0, verdict.entryIndex).filter(({ kind }) => kind === "start" || kind === "skip");
  const args = { ...waiter.args, ...("lease" in waiter.args && { lease: UNUSED_LEASE }) };
  const again: ScenarioEvent = { ...waiter, id: scenario.events.length + 1, args, awaits: [], needs: [] };
  const trial = {
    scenario: { ...scenario, events: [...scenario.events, again] },
    schedule: [...schedule.slice(0, begun.length), { event: again.id, gap: "idle" as const }],
  };
  const [seen = []] = await executor([trial], signal);
  const ended = seen.flatMap((entry) => (entry.kind === "end" ? entry.event : []));
  return ended.includes(again.id) && !ended.includes(waiter.id);
}

/**
 * A run whose calls came one at a time shows how the class behaves, so if it fails, the net must give way. The
 * exceptions are a lost wake-up and a broken invariant, for which this gives nothing.
 */
export async function repairFor(
  { subject, repairs, executor }: { subject: LearnedSubject; repairs: Repairs; executor: Executor },
  run: JudgedRun,
  signal?: AbortSignal,
): Promise<Repairs | undefined> {
  const { scenario, schedule, trace, verdict } = run;
  if (verdict.kind !== "semanticFailure" || !verdict.operation || !isSequential(schedule)) return undefined;
  const { layer, operation, call, seen = "", entryIndex } = verdict;
  const { calls } = behaviourOf(subject, repairs);
  const find = (name?: string) => calls.find((each) => each.name === name);
  const blocks = (name: string) => calls.some((each) => each.name === name && canBlock(each));
  const waiters = waitersIn(trace, entryIndex);
  const more = (
    field: "dropped" | "resting" | "polite" | "unblocked",
    ...names: string[]
  ): Repairs | undefined =>
    names.some((name) => !repairs[field].includes(name))
      ? { ...repairs, [field]: [...new Set([...repairs[field], ...names])] }
      : undefined;
  const unblocked = () =>
    more("unblocked", ...waiters.map((each) => eventOf(scenario, each).operation).filter(blocks));
  const lastResort = () =>
    repairs.usesTable ? (unblocked() ?? more("dropped", operation)) : { ...repairs, usesTable: true };

  if (layer === "liveness") {
    const before = trace.slice(0, entryIndex).findLast((entry) => !isAside(entry) && entry.kind !== "timer");
    const hasWaited = !(before?.kind === "start" && before.event === call);
    if (hasWaited && (await isOvertaken({ ...run, verdict, foundAt: 0 }, executor, signal))) return undefined;
    return (
      (waiters.some((each) => each !== call) && blocks(operation) && more("polite", operation)) ||
      lastResort()
    );
  }
  if (waiters.length === 0) return lastResort();
  if (layer === "invariant") return more("resting", operation) ?? lastResort();
  const { release, edges = [] } = find(operation) ?? {};
  // A resource that the net knows nothing of would put every later step out.
  if (release && edges.some(({ outcome, tag }) => outcome === seen && tag !== null)) {
    const last = trace.slice(0, entryIndex).findLast(({ kind }) => kind === "start");
    const waker = find(last?.text);
    return (
      (waker && !waker.release && !waker.isRelease && more("dropped", waker.name)) ||
      unblocked() ||
      lastResort()
    );
  }
  const own = repairs.extras.filter((each) => each.operation === operation);
  const wasCancelled = scenario.events.some(({ kind, target }) => kind === "cancel" && target === call);
  if (
    wasCancelled ||
    seen === BLOCKED ||
    own.length >= MAX_EXTRAS ||
    own.some(({ outcome }) => outcome === seen)
  )
    return unblocked() ?? lastResort();
  return {
    ...repairs,
    extras: [...repairs.extras, { operation, outcome: seen, isRaised: isException(seen) }],
  };
}

/** What the net leaves out, and why. */
export function notesOf({ notes }: LearnedSubject, { dropped, unblocked }: Repairs): string[] {
  return [
    ...notes,
    ...dropped.map(
      (name) => `${name} is left out: even one call at a time, it does more than single calls had shown.`,
    ),
    ...unblocked.map(
      (name) =>
        `A call of ${name} that has to wait is not judged, since its waiting changes what other calls do.`,
    ),
  ];
}
