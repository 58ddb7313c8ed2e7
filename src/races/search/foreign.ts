import { allowedOutcomes, SKIPPED } from "../oracle/allowed";
import { judgeTrace } from "../oracle/judge";
import { nameEvent } from "../oracle/structure";
import { BLOCKED, type Trace } from "../oracle/trace";
import { type ConcretizationError, refusal } from "../oracle/verdict";
import type { ApiModel } from "../scenarios/model";
import { eventOf, isPerformed, type Scenario } from "../scenarios/scenario";
import type { Schedule } from "../scenarios/schedule";
import { evenly } from "../scenarios/shape";
import type { Executor, JudgedRun } from "./types";

// A foreign test is one that was not made from the adapter, so nothing that it reports is taken on trust.

/** The schedule under which the adapter takes the same steps. Events that the trace lacks come last. */
export function scheduleOf(scenario: Scenario, trace: Trace): Schedule {
  const left = new Set(scenario.events.filter(isPerformed).map(({ id }) => id));
  const endedAt = new Map<number, number>();
  const schedule: Schedule = [];
  let [previous, isIdle] = [0, false];
  for (const mark of trace) {
    if (mark.kind === "idle") isIdle = true;
    if (mark.kind === "end") endedAt.set(mark.event, mark.tick);
    if ((mark.kind !== "start" && mark.kind !== "skip") || !left.delete(mark.event)) continue;
    const ends = eventOf(scenario, mark.event).awaits.map((call) => endedAt.get(call) ?? 0);
    const ticks = Math.min(1000, Math.max(0, mark.tick - Math.max(previous, ...ends)));
    schedule.push({ event: mark.event, gap: isIdle ? "idle" : ticks });
    [previous, isIdle] = [mark.tick, false];
  }
  return [...schedule, ...evenly([...left], "idle")];
}

/** A test that rules out a right outcome, and meets it, would fail on a right subject. */
function tooStrict(model: ApiModel, scenario: Scenario, trace: Trace): ConcretizationError | undefined {
  const marksOf = (kind: string, id: number) =>
    trace.filter((mark) => mark.kind === kind && "event" in mark && mark.event === id);
  for (const [id, allowed] of allowedOutcomes(model, scenario)) {
    const outcome = marksOf("end", id)[0]?.text ?? (marksOf("skip", id).length > 0 ? SKIPPED : BLOCKED);
    const expected = marksOf("expect", id).flatMap(({ text }) => text.split("|").map((each) => each.trim()));
    if (allowed.includes(outcome) && !expected.includes(outcome)) {
      const name = nameEvent(eventOf(scenario, id));
      return refusal(
        "crashed",
        `Event ${name} ended in ${outcome}. That is allowed, so the test must expect it.`,
      );
    }
  }
  return undefined;
}

/** Judges a foreign test's trace as it stands. */
export function judgeForeign(model: ApiModel, scenario: Scenario, trace: Trace): JudgedRun {
  const run = { scenario, trace, schedule: scheduleOf(scenario, trace) };
  const verdict = judgeTrace(model, scenario, trace, { foreign: true });
  return { ...run, verdict: (verdict.kind === "pass" && tooStrict(model, scenario, trace)) || verdict };
}

export async function runFromAdapter(
  model: ApiModel,
  executor: Executor,
  scenario: Scenario,
  schedule: Schedule,
  signal?: AbortSignal,
): Promise<JudgedRun> {
  const [trace = []] = await executor([{ scenario, schedule }], signal);
  return { scenario, schedule, trace, verdict: judgeTrace(model, scenario, trace) };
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

/**
 * Has the adapter alone take the same steps, and refuses the test unless the verdicts agree. A failure that
 * comes back is the adapter's own run, so no test can make one up, or hide one.
 */
export async function confirm(
  model: ApiModel,
  executor: Executor,
  run: JudgedRun,
  signal?: AbortSignal,
): Promise<JudgedRun> {
  const { scenario, schedule, verdict } = run;
  if (verdict.kind === "concretizationError") return run;
  const own = await runFromAdapter(model, executor, scenario, schedule, signal);
  if (own.verdict.kind === verdict.kind) return verdict.kind === "pass" ? run : own;
  const message =
    `The test ${verdict.kind === "pass" ? "passes" : "fails"}, and the same steps straight from the adapter do not. ` +
    "It must do nothing besides its events.";
  return { ...run, verdict: refusal("invented", message) };
}
