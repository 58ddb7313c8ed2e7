import { z } from "zod/mini";

export type Argument = number | string | boolean | Argument[];

const names = z.array(z.string());

/** One event to perform. With a `target` it is a cancel. */
export const actionSchema = z.object({
  event: z.int(),
  operation: z.string(),
  args: z.record(z.string(), z.custom<Argument>()),
  target: z.optional(z.int()),
  /** The call that made its resource, and whose thread or task may have to make this one. */
  holder: z.optional(z.int()),
  awaits: z.array(z.int()),
  /** Each earlier call that must have had a given outcome. */
  needs: z.array(z.tuple([z.int(), z.string()])),
});
export type Action = z.infer<typeof actionSchema>;

/** What the harness must know of the net: the fields of `Contract` in `harness.py`, which says what they mean. */
const contract = z.object({
  observers: names,
  refusals: z.record(z.string(), names),
  silent: names,
  nullable: names,
  blocking: names,
  untimed: names,
  impatient: names,
  makers: names,
  has_set_up: z.boolean(),
});
export type Contract = z.infer<typeof contract>;

/** The index of an action, and the ticks that pass before it. */
export const slotSchema = z.tuple([z.int(), z.union([z.int(), z.literal("idle")])]);

/** When `thread` comes to the step `at` for the `visit`-th time, the thread `to` runs next. */
export const threadSwitchSchema = z.object({
  thread: z.string(),
  at: z.string(),
  visit: z.int(),
  to: z.string(),
});

export const racesRequestSchema = z.object({
  usesThreads: z.boolean(),
  /** The parameters of each method that the adapter must have. */
  operations: z.record(z.string(), names),
  contract,
  scenarios: z.array(z.array(actionSchema)),
  /** The index of a scenario, and its schedule. */
  trials: z.array(z.tuple([z.int(), z.array(slotSchema), z.array(threadSwitchSchema)])),
  /** A test that someone else wrote, to be run in place of the one trial. */
  test: z.optional(z.string()),
  /** Also note the subject's lines, and measure its coverage. */
  watch: z.optional(z.boolean()),
});
