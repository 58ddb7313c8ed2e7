import type { Trace } from "../oracle/trace";
import { SET_UP } from "./model";
import { eventOf, type Scenario } from "./scenario";

/** A call that takes longer than this has been blocked, for however long. */
const MOST_TICKS = 3;

/**
 * What the subject has been seen to do: how a call ended, how many ticks after which event, and while which others
 * were under way. A new one means that the subject has come to a new state, or has taken a new branch.
 */
export class Behaviours {
  /** The operations that have let others run in mid-call, where the net has them end at once. */
  readonly yielding = new Set<string>();
  private readonly seen = new Set<string>();

  /** Whether the run shows one that no earlier run has. */
  add(scenario: Scenario, trace: Trace): boolean {
    const { size } = this.seen;
    const open = new Map<number, string>();
    let [latest, since] = ["", 0];
    // In another order, or straight after another event, a call may rightly have had to wait.
    const keepsOrder = scenario.family !== "partial-order";
    const alone = new Set<number>();
    let isIdle = true;
    for (const entry of trace) {
      isIdle ||= entry.kind === "idle";
      if (entry.kind !== "start" && entry.kind !== "end") continue;
      const { kind, operation, outcome } = eventOf(scenario, entry.event) ?? {};
      if (entry.kind === "start") {
        [latest, since] = [`${kind} ${operation}`, entry.tick];
        if (kind === "call") open.set(entry.event, operation);
        if (isIdle && keepsOrder && outcome !== undefined) alone.add(entry.event);
        isIdle = false;
      } else if (open.delete(entry.event)) {
        const others = [...new Set(open.values())].sort();
        const ticks = Math.min(entry.tick - since, MOST_TICKS);
        if (ticks > 0 && alone.has(entry.event) && operation !== SET_UP) this.yielding.add(operation);
        this.seen.add(`${operation} ${entry.text.replace(/\d+/g, "")} ${ticks} ${latest} ${others}`);
      }
    }
    return this.seen.size > size;
  }
}
