import { allowedEndings, type Ending, endingsAsTimed, SKIPPED } from "../oracle/allowed";
import { BLOCKED, type Trace } from "../oracle/trace";
import type { ApiModel } from "../scenarios/model";
import { eventOf } from "../scenarios/scenario";
import type { JudgedRun, Trial } from "./types";

function endingOf({ scenario, trace }: JudgedRun): Ending {
  const ending: Ending = {};
  for (const entry of trace) {
    if (entry.kind === "look") ending[entry.operation] = entry.text;
    if (!("event" in entry) || eventOf(scenario, entry.event).kind !== "call") continue;
    ending[entry.event] = entry.kind === "end" ? entry.text : entry.kind === "skip" ? SKIPPED : BLOCKED;
  }
  return ending;
}

/** The endings that a test of this schedule must accept. An empty ending accepts any. */
export function acceptedEndings(
  model: ApiModel,
  { scenario, schedule, trace }: Trial & { trace?: Trace },
): Ending[] {
  const { endings, isComplete } = allowedEndings(model, scenario, schedule, trace);
  return isComplete ? endings : [{}];
}

/** The endings that a run's test accepts. A failure's own is ruled out, if need be by fixing the subject's timing. */
export function endingsFor(model: ApiModel, run: JudgedRun): Ending[] {
  const { scenario, schedule, trace, verdict } = run;
  if (verdict.kind !== "semanticFailure" || verdict.allowed.length === 0) return acceptedEndings(model, run);
  const seen = endingOf(run);
  const { endings } = allowedEndings(model, scenario, schedule, trace);
  const isSeen = (ending: Ending) => Object.entries(ending).every(([key, text]) => seen[key] === text);
  return endings.length === 0 || endings.some(isSeen) ? endingsAsTimed(model, scenario, trace) : endings;
}
