import { judgeRun } from "../oracle/judge";
import type { Trace } from "../oracle/trace";
import type { ApiModel } from "../scenarios/model";
import { eventOf, isPerformed, type Scenario, type Schedule } from "../scenarios/scenario";
import { evenly } from "../scenarios/shape";
import type { Executor, JudgedRun } from "./types";

/** The schedule under which the adapter takes the same steps. Events that the trace lacks come last. */
export function scheduleOf(scenario: Scenario, trace: Trace): Schedule {
  const left = new Set(scenario.events.filter(isPerformed).map(({ id }) => id));
  const endedAt = new Map<number, number>();
  const schedule: Schedule = [];
  let [previous, isIdle] = [0, false];
  for (const entry of trace) {
    if (entry.kind === "idle") isIdle = true;
    if (entry.kind === "end") endedAt.set(entry.event, entry.tick);
    if ((entry.kind !== "start" && entry.kind !== "skip") || !left.delete(entry.event)) continue;
    const ends = eventOf(scenario, entry.event).awaits.map((call) => endedAt.get(call) ?? 0);
    const ticks = Math.min(1000, Math.max(0, entry.tick - Math.max(previous, ...ends)));
    schedule.push({ event: entry.event, gap: isIdle ? "idle" : ticks });
    [previous, isIdle] = [entry.tick, false];
  }
  return [...schedule, ...evenly([...left], "idle")];
}

export async function runFromAdapter(
  model: ApiModel,
  executor: Executor,
  scenario: Scenario,
  schedule: Schedule,
  signal?: AbortSignal,
): Promise<JudgedRun> {
  const [trace = []] = await executor([{ scenario, schedule }], signal);
  return judgeRun(model, { scenario, schedule }, trace);
}

/** Why the adapter itself cannot perform the scenario. No test could mend that. */
export async function adapterFault(
  model: ApiModel,
  executor: Executor,
  scenario: Scenario,
  signal?: AbortSignal,
): Promise<string | undefined> {
  const { verdict } = await runFromAdapter(model, executor, scenario, scheduleOf(scenario, []), signal);
  return verdict.kind === "concretizationError" ? verdict.message : undefined;
}
