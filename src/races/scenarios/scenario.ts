import { z } from "zod/mini";
import { stepSchema } from "../../nets/net";

export const FAMILIES = ["legal", "near-legal", "partial-order"] as const;
export type Family = (typeof FAMILIES)[number];

/** All that a workspace or a link holds of a scenario. `buildScenario` derives the rest from the net. */
export const scriptSchema = z.object({
  family: z.enum(FAMILIES),
  /** A firing sequence. In a near-legal one the last step is not enabled. */
  steps: z.array(stepSchema),
  /** Pairs of events to keep in order, besides those that the net demands. */
  order: z.optional(z.array(z.tuple([z.int(), z.int()]))),
  title: z.optional(z.string()),
});
export type Script = z.infer<typeof scriptSchema>;

/** A value as an adapter gets it. An identity is its number, and a member of an enumeration its name. */
export type Argument = number | string | boolean | Argument[];

/**
 * A test *performs* a `call` and a `cancel`. It waits for a `resume`, and never sees an `internal` event.
 */
export type EventKind = "call" | "cancel" | "resume" | "internal";

export interface ScenarioEvent {
  /** Its place in the scenario, from 1. A trace names it by this. */
  id: number;
  kind: EventKind;
  /** The adapter's method. Empty for an internal event. */
  operation: string;
  /** A call's arguments, in the order of the `api` line. */
  args: Record<string, Argument>;
  /** The same, as literals of the net. */
  literals: Record<string, string>;
  /** The call that a cancel or a resume is about. */
  target?: number;
  /** Its lane: `main`, or a letter for each call that blocks. */
  task: string;
  /** How the call ends with this event in the scenario's own order. Nothing if it stays blocked. */
  outcome?: string;
  /** Such as `put(1)`, `cancel A` or `A resumes`. */
  label: string;
  /** The performed events that must come before it, directly or not. */
  after: number[];
  /** The calls that it waits for: it comes once they have ended, or else once nothing is left to run. */
  awaits: number[];
  /** The calls that make its resources, or without which the net forbids it. It is skipped unless each has ended so. */
  needs: { call: number; outcome: string }[];
  /** The call that made its first resource. */
  holder?: number;
}

/** `place` holds the token that passes, or the resource that is shared. An edge of a script's own has none. */
export interface CausalEdge {
  from: number;
  to: number;
  place?: string;
}

/** Plain data. Event n is step n of the script, which is how it plays on the net. */
export interface Scenario extends Script {
  title: string;
  events: ScenarioEvent[];
  /** The causal order, transitively reduced. Only a partial-order scenario may be run in another order. */
  causes: CausalEdge[];
  /** Performed events that no cause orders, and that share a place which one of them changes. */
  conflicts: CausalEdge[];
  broken?: BrokenCondition;
  /** It is one of the long ones that a search runs once and does not keep. */
  isTour?: boolean;
}

/** In a near-legal scenario, the one condition that its last event breaks, and how the API must refuse. */
export type BrokenCondition = { condition: string; place?: string; refusals: string[] };

/**
 * What passes before an event, once the calls that it awaits have ended: that many ticks of the loop, or all
 * until it is idle. In a tick, each task that is ready runs once, in the order in which they were woken.
 * With 0 the event follows at once, in the very task that it awaited if there is one. In Rust, a tick polls one.
 * Threads have no ticks: calls with a number between them run together.
 */
const gapSchema = z.union([z.int().check(z.minimum(0), z.maximum(1000)), z.literal("idle")]);

/**
 * When `thread` comes to the step `at` for the `visit`-th time, the thread `to` runs next. A call's thread is named
 * by its event, and the first that event 2 starts is `2.1`. A switch is kept with the event of its `thread`.
 */
const switchSchema = z.object({ thread: z.string(), at: z.string(), visit: z.int(), to: z.string() });

/** Every performed event of a scenario, in the order of performance. A run ends by going on until idle. */
export const scheduleSchema = z.array(
  z.object({ event: z.int(), gap: gapSchema, switches: z.optional(z.array(switchSchema)) }),
);

export type Gap = z.infer<typeof gapSchema>;
export type Switch = z.infer<typeof switchSchema>;
export type Schedule = z.infer<typeof scheduleSchema>;

export function isPerformed({ kind }: { kind: EventKind }): boolean {
  return kind === "call" || kind === "cancel";
}

/** Whether each event comes only once all is at rest. */
export function isSequential(schedule: Schedule): boolean {
  return schedule.every(({ gap, switches }, at) => (at === 0 || gap === "idle") && !switches);
}

export function eventOf({ events }: Scenario, id: number): ScenarioEvent {
  return events[id - 1] as ScenarioEvent;
}

export function scriptOf({ family, steps, order, title }: Scenario): Script {
  return { family, steps, ...(order && { order }), title };
}
