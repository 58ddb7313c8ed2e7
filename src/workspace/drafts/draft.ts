import { z } from "zod/mini";
import { Unreadable } from "../../base/errors";
import { orUndefined } from "../../base/or-undefined";
import { unpack } from "../links/link";
import { type OnUnknown, readWorkspace, type Workspace } from "../schema";

/** In characters of JSON. */
export const LARGE_DRAFT = 200_000;

/** A draft as it is stored. Version 1 wrote only the title, the time and the content. */
export const draftSchema = z.object({
  id: z.string(),
  title: z.string(),
  savedAt: z.number(),
  /** A version vector: for each time that the draft was opened and edited, the number of edits that it includes. */
  version: z.record(z.string(), z.number()),
  /** Its number among the copies that arose when two tabs edited one draft. */
  copy: z.optional(z.number()),
  /** The workspace's JSON, compressed if `packed`. If `isLazy`, the database gives it only when asked. */
  content: z.optional(z.string()),
  packed: z.boolean(),
  isLazy: z.optional(z.boolean()),
  /** What can be undone, packed. */
  history: z.optional(z.string()),
});

export type Draft = z.infer<typeof draftSchema>;

/** A writer who has edits in `draft` that `other` lacks. */
export function writerAhead(draft: Draft, other: Draft): string | undefined {
  return Object.entries(draft.version).find(([writer, edits]) => edits > (other.version[writer] ?? 0))?.[0];
}

/** The id of the draft that this one is, or is a copy of. A copy's id is the original's, a dot and its writer. */
export function originalOf({ id }: Draft): string {
  return id.replace(/\..*/, "");
}

/** Whether `draft` can take the place of `other` with no work lost. Of two with the same edits, the later can. */
export function supersedes(draft: Draft, other: Draft): boolean {
  if (originalOf(draft) !== originalOf(other) || writerAhead(other, draft)) return false;
  return writerAhead(draft, other) !== undefined || draft.savedAt >= other.savedAt;
}

/** For showing: a copy's title says that it is one. */
export function titled(draft: Draft): Draft {
  return draft.copy ? { ...draft, title: `${draft.title} (copy ${draft.copy})` } : draft;
}

export function workspaceIn(draft: Draft | undefined, onUnknown?: OnUnknown): Workspace {
  const json = draft?.packed ? orUndefined(() => unpack(draft.content ?? "", Infinity)) : draft?.content;
  if (!json) throw new Unreadable("This draft is gone or damaged.");
  return readWorkspace(json, "draft", onUnknown);
}
