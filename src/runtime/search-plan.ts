import { z } from "zod/mini";

const ids = z.array(z.int());
const signal = z.string();

/** What follows a signal: the edges taken, and the state that waits for the next signal. */
export const moveSchema = z.object({ edges: ids, to: z.int() });
export type Move = z.infer<typeof moveSchema>;

/** Turns the signals of a call into a walk of the graph. */
export const walkerSchema = z.object({
  start: moveSchema,
  states: z.array(
    z.object({ moves: z.record(signal, moveSchema), exit: z.optional(z.enum(["return", "raise"])) }),
  ),
});
export type Walker = z.infer<typeof walkerSchema>;

/** A goal as a nondeterministic automaton. State `n` means that the first `n` of its `edges` have been taken. */
export const matcherSchema = z.object({
  edges: ids,
  /** Further states, in which the walk may take the edges `within`, until a `closing` one brings it back to `resumes`. */
  detours: z.array(z.object({ resumes: z.int(), within: ids, closing: ids })),
  /** Whether the call must leave by an exit, or may still be under way. */
  exits: z.boolean(),
});
export type Matcher = z.infer<typeof matcherSchema>;

/** A requirement's target, as a regular expression over the symbols of a call. */
export const plannedTargetSchema = z.object({
  id: z.int(),
  pattern: z.string(),
  /**
   * One way to it, by which to tell how near a call came: edges that lead up to it, then its own
   * symbols. `signals` has one for each of both. Without a guide it is only noted, and not pursued.
   */
  guide: z.nullable(z.object({ lead: ids, symbols: ids, signals: z.array(z.nullable(signal)) })),
});
export type PlannedTarget = z.infer<typeof plannedTargetSchema>;

/** All that the solver knows of a function's graph. It never analyses control flow itself. */
export const searchPlanSchema = z.object({
  /** The line of the focal function's `def`. */
  line: z.int(),
  walker: walkerSchema,
  edges: z.array(
    z.object({ signal: z.nullable(signal), condition: z.nullable(z.string()), unlikely: z.boolean() }),
  ),
  goals: z.array(matcherSchema),
  /** The lines of functions whose branches need not be covered, because they get tests of their own. */
  ignoredFunctions: ids,
  /** Inputs to try first: values by parameter name, as Python literals. The rest are made up. */
  seeds: z.array(z.record(z.string(), z.string())),
  /** What earlier tests already cover, as the solver reported it. */
  settled: z.array(z.tuple([z.string(), z.int()])),
  /** More goals: signals to come one after another anywhere in a run, with no `watched` one between. */
  sequences: z.optional(z.object({ watched: z.array(signal), goals: z.array(z.array(signal)) })),
  targets: z.optional(z.array(plannedTargetSchema)),
  /** If it has any, the targets' symbols are places in this list, and not edges. */
  alphabet: z.optional(z.array(signal)),
});
export type SearchPlan = z.infer<typeof searchPlanSchema>;
