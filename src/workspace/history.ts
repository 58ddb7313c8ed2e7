import { z } from "zod/mini";
import { changeSchema } from "./change";

/** An action that removed or replaced something. It is stored with a draft, and never in a link or a file. */
export const historyEntrySchema = z.object({
  id: z.string(),
  /** What was done, as a sentence. */
  done: z.string(),
  at: z.number(),
  /** Of an action that has been undone, this is what the undoing changed. */
  change: changeSchema,
  isUndone: z.boolean(),
  /** The exercise's task, and the view, in which it was done. */
  task: z.optional(z.string()),
  view: z.optional(z.enum(["paths", "nets", "experiment"])),
});

export type HistoryEntry = z.infer<typeof historyEntrySchema>;
