import { counted } from "../../base/text/plurals";
import { MAX_PREEMPTIONS, MAX_THREADS } from "../scenarios/interleavings";
import { isPerformed } from "../scenarios/scenario";
import type { RaceReport } from "./types";

/** How far a search under threads, or of a whole program, was exhaustive. */
export function describeReach({ scenarios }: RaceReport, usesThreads = false): string {
  const exhausted = scenarios.filter(({ isExhaustive }) => isExhaustive).length;
  const isProgram = scenarios.every(({ scenario }) => scenario.events.filter(isPerformed).length === 1);
  const departures = usesThreads ? "preemptions, or forced switches of thread" : "sleeps that last longer";
  const together = isProgram ? "" : `${MAX_THREADS} calls in a row at once, and `;
  const bound =
    usesThreads || isProgram
      ? `every schedule with up to ${together}${MAX_PREEMPTIONS} ${departures}`
      : "every schedule";
  if (isProgram && exhausted === scenarios.length)
    return `The search was exhaustive within its bound: it covered ${bound}.`;
  if (isProgram) return `The search was not exhaustive: it did not cover ${bound}.`;
  return `It tried ${counted(scenarios.length, "scenario")}, or sets of calls, and no others. For ${exhausted.toLocaleString("en")} of them it covered ${bound}.`;
}
