import { allowedOutcomes, SKIPPED } from "../../oracle/allowed";
import { judgeTrace } from "../../oracle/judge";
import { nameEvent } from "../../oracle/structure";
import { BLOCKED, type Trace } from "../../oracle/trace";
import { type ConcretizationError, refusal } from "../../oracle/verdict";
import type { ApiModel } from "../../scenarios/model";
import { eventOf, type Scenario } from "../../scenarios/scenario";
import { runFromAdapter, scheduleOf } from "../../search/adapter-run";
import type { Executor, JudgedRun } from "../../search/types";

/** A test that rules out a right outcome, and meets it, would fail on a right subject. */
function tooStrict(model: ApiModel, scenario: Scenario, trace: Trace): ConcretizationError | undefined {
  const entriesOf = (kind: string, id: number) =>
    trace.filter((entry) => entry.kind === kind && "event" in entry && entry.event === id);
  for (const [id, allowed] of allowedOutcomes(model, scenario)) {
    const outcome = entriesOf("end", id)[0]?.text ?? (entriesOf("skip", id).length > 0 ? SKIPPED : BLOCKED);
    const expected = entriesOf("expect", id).flatMap(({ text }) =>
      text.split("|").map((each) => each.trim()),
    );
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

/** Judges the trace of a test that an LLM wrote. Only `confirm` shows that the trace is honest. */
export function judgeLlmTest(model: ApiModel, scenario: Scenario, trace: Trace): JudgedRun {
  const run = { scenario, trace, schedule: scheduleOf(scenario, trace) };
  const verdict = judgeTrace(model, scenario, trace, { isLlmTest: true });
  return { ...run, verdict: (verdict.kind === "pass" && tooStrict(model, scenario, trace)) || verdict };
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
