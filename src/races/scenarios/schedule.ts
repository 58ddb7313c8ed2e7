import { z } from "zod/mini";

/**
 * What passes before an event, once the calls that it awaits have ended: that many ticks of the loop, or all
 * until it is idle. In a tick, each task that is ready runs once, in the order in which they were woken.
 * With 0 the event follows at once, in the very task that it awaited if there is one. In Rust, a tick polls one.
 */
const gapSchema = z.union([z.int().check(z.minimum(0), z.maximum(1000)), z.literal("idle")]);

/** Every performed event of a scenario, in the order of performance. A run ends by going on until idle. */
export const scheduleSchema = z.array(z.object({ event: z.int(), gap: gapSchema }));

export type Gap = z.infer<typeof gapSchema>;
export type Schedule = z.infer<typeof scheduleSchema>;
