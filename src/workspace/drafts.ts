import { z } from "zod/mini";
import { pack, unpack } from "./link";
import { workspaceTitle } from "./naming";
import { readWorkspace, Unreadable, type Workspace } from "./schema";

// Each draft has a storage key of its own, so that two tabs never write over each other's.

const PREFIX = "pathwise:draft:";
/** Storage holds a few megabytes, so a larger draft is worth the time that compressing takes. */
const PACK_ABOVE = 200_000;

const entrySchema = z.object({
  title: z.string(),
  savedAt: z.number(),
  packed: z.boolean(),
  content: z.string(),
});
type Entry = z.infer<typeof entrySchema>;

export interface DraftInfo {
  id: string;
  title: string;
  savedAt: number;
}

export interface Drafts {
  /** The newest first. */
  list(): DraftInfo[];
  open(id: string): Workspace;
  /** Gives the id under which it was kept, and whether it will outlast the page. */
  save(id: string | undefined, workspace: Workspace): { id: string; durable: boolean };
  remove(id: string): void;
}

/** Where storage is blocked or full, drafts are kept in memory, and `save` says so. */
export function createDrafts(storage: Storage | undefined, now: () => number = Date.now): Drafts {
  const inMemory = new Map<string, string>();
  const lastSeen = new Map<string, string | undefined>();
  const rawOf = (id: string): string | undefined =>
    inMemory.get(id) ?? storage?.getItem(PREFIX + id) ?? undefined;

  const entryOf = (id: string): Entry | undefined => {
    try {
      return entrySchema.parse(JSON.parse(rawOf(id) ?? ""));
    } catch {
      return undefined;
    }
  };

  const store = (id: string, raw: string): boolean => {
    lastSeen.set(id, raw);
    try {
      if (!storage) throw new Error("blocked");
      storage.setItem(PREFIX + id, raw);
      inMemory.delete(id);
      return true;
    } catch {
      inMemory.set(id, raw);
      return false;
    }
  };

  return {
    list() {
      const keys = Array.from({ length: storage?.length ?? 0 }, (_, index) => storage?.key(index) ?? "");
      const ids = new Set([
        ...keys.filter((key) => key.startsWith(PREFIX)).map((key) => key.slice(PREFIX.length)),
        ...inMemory.keys(),
      ]);
      return [...ids]
        .flatMap((id) => {
          const entry = entryOf(id);
          return entry ? [{ id, title: entry.title, savedAt: entry.savedAt }] : [];
        })
        .sort((a, b) => b.savedAt - a.savedAt);
    },
    open(id) {
      const entry = entryOf(id);
      if (!entry) throw new Unreadable("This draft is gone or damaged.");
      lastSeen.set(id, rawOf(id));
      return readWorkspace(entry.packed ? unpack(entry.content) : entry.content, "draft");
    },
    save(known, workspace) {
      // If another tab has saved this draft meanwhile, both versions are kept.
      const isOurs = known !== undefined && rawOf(known) === lastSeen.get(known);
      const id = isOurs ? known : `${now().toString(36)}${Math.random().toString(36).slice(2, 6)}`;
      const json = JSON.stringify(workspace);
      const packed = json.length > PACK_ABOVE;
      const title = workspaceTitle(workspace);
      const entry: Entry = { title, savedAt: now(), packed, content: packed ? pack(json) : json };
      return { id, durable: store(id, JSON.stringify(entry)) };
    },
    remove(id) {
      inMemory.delete(id);
      storage?.removeItem(PREFIX + id);
    },
  };
}
