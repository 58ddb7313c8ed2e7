import { allowedEndings, type Ending, endingsAsTimed, SKIPPED } from "../oracle/allowed";
import { BLOCKED, type Trace } from "../oracle/trace";
import type { ApiModel } from "../scenarios/model";
import { eventOf } from "../scenarios/scenario";
import type { JudgedRun, Trial } from "./types";

function endingOf({ scenario, trace }: JudgedRun): Ending {
  const ending: Ending = {};
  for (const mark of trace) {
    if (mark.kind === "look") ending[mark.operation] = mark.text;
    if (!("event" in mark) || eventOf(scenario, mark.event).kind !== "call") continue;
    ending[mark.event] = mark.kind === "end" ? mark.text : mark.kind === "skip" ? SKIPPED : BLOCKED;
  }
  return ending;
}

/** Those that a test of this schedule must accept. An empty one accepts any. */
export function acceptedEndings(
  model: ApiModel,
  { scenario, schedule, trace }: Trial & { trace?: Trace },
): Ending[] {
  const { endings, isComplete } = allowedEndings(model, scenario, schedule, trace);
  return isComplete ? endings : [{}];
}

/** The same for a run, but a failure's own ending is ruled out, if need be by holding the subject to its timing. */
export function endingsFor(model: ApiModel, run: JudgedRun): Ending[] {
  const { scenario, schedule, trace, verdict } = run;
  if (verdict.kind !== "semanticFailure" || verdict.allowed.length === 0) return acceptedEndings(model, run);
  const seen = endingOf(run);
  const { endings } = allowedEndings(model, scenario, schedule, trace);
  const isSeen = (ending: Ending) => Object.entries(ending).every(([key, text]) => seen[key] === text);
  return endings.length === 0 || endings.some(isSeen) ? endingsAsTimed(model, scenario, trace) : endings;
}
