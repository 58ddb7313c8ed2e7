import { z } from "zod/mini";
import { cachedPerObject } from "../../base/collections";
import { orUndefined } from "../../base/or-undefined";
import { pack, unpack } from "../links/link";
import { changeSchema } from "./change";

/** An action that removed or replaced something. It is stored with a draft, and never in a link or a file. */
const historyEntrySchema = z.object({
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

/** In characters of JSON. Every history is read at start-up, and a new one is compressed as the user works. */
const MAX_STORED = 500_000;

/** As many entries as fit, the newest first. Each can be undone without the others. */
export const packHistory = cachedPerObject((entries: HistoryEntry[]): string | undefined => {
  if (entries.length === 0) return undefined;
  const kept: string[] = [];
  let room = MAX_STORED;
  for (const json of entries.map((entry) => JSON.stringify(entry))) {
    if (json.length > room) continue;
    kept.push(json);
    room -= json.length;
  }
  return pack(`[${kept.join()}]`);
});

/** A draft opens even if its history cannot be read. */
export function unpackHistory(packed: string | undefined): HistoryEntry[] {
  if (!packed) return [];
  return orUndefined(() => z.array(historyEntrySchema).parse(JSON.parse(unpack(packed)))) ?? [];
}
