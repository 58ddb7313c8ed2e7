import { z } from "zod/mini";
import { pack, unpack } from "./link";
import { workspaceTitle } from "./naming";
import { type OnUnknown, readWorkspace, Unreadable, type Workspace } from "./schema";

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
  open(id: string, onUnknown?: OnUnknown): Workspace;
  /** Gives the id under which it was kept, and whether every draft of this tab will outlast it. */
  save(id: string | undefined, workspace: Workspace): { id: string; durable: boolean };
  remove(id: string): void;
  /** Tries again to store what did not fit, and says whether all is stored now. */
  flush(): boolean;
}

/** Storage may throw at any call: when it is full, blocked or corrupt. */
function shelfOf(storage: Storage | undefined) {
  const attempt = <T>(use: (storage: Storage) => T): T | undefined => {
    try {
      return storage && use(storage);
    } catch {
      return undefined;
    }
  };
  const keys = (all: Storage): string[] => Array.from({ length: all.length }, (_, at) => all.key(at) ?? "");
  return {
    ids: () =>
      (attempt(keys) ?? []).filter((key) => key.startsWith(PREFIX)).map((key) => key.slice(PREFIX.length)),
    get: (id: string) => attempt((all) => all.getItem(PREFIX + id)) ?? undefined,
    set: (id: string, raw: string) => attempt((all) => all.setItem(PREFIX + id, raw) ?? true) ?? false,
    remove: (id: string) => attempt((all) => all.removeItem(PREFIX + id)),
  };
}

/** What does not fit in `lasting` storage stays in memory, and in the `tab`'s own, which outlasts a reload. */
export function createDrafts(
  lasting: Storage | undefined,
  tab: Storage | undefined,
  now: () => number = Date.now,
): Drafts {
  const [shelf, spare] = [shelfOf(lasting), shelfOf(tab)];
  const waiting = new Map(spare.ids().map((id) => [id, spare.get(id) ?? ""]));
  /** For each draft that this tab may save over: what it last saw on the shelf. */
  const lastSeen = new Map<string, string | undefined>();
  /** Each draft as this tab last opened or saved it. */
  const lastHeld = new Map<string, Workspace>();
  const isOurs = (id: string): boolean => lastSeen.has(id) && holdSameWork(shelf.get(id), lastSeen.get(id));
  const newId = (): string => `${now().toString(36)}${Math.random().toString(36).slice(2, 6)}`;

  const entryOf = (id: string): Entry | undefined => readEntry(waiting.get(id) ?? shelf.get(id));

  const stopWaiting = (id: string): void => {
    waiting.delete(id);
    spare.remove(id);
  };

  const flush = (): boolean => {
    for (const [id, raw] of waiting) {
      const target = isOurs(id) || shelf.get(id) === undefined ? id : newId();
      if (!shelf.set(target, raw)) continue;
      lastSeen.set(target, raw);
      stopWaiting(id);
    }
    return waiting.size === 0;
  };

  return {
    flush,
    list: () =>
      [...new Set([...shelf.ids(), ...waiting.keys()])]
        .flatMap((id) => {
          const entry = entryOf(id);
          return entry ? [{ id, title: entry.title, savedAt: entry.savedAt }] : [];
        })
        .sort((a, b) => b.savedAt - a.savedAt),
    open(id, onUnknown) {
      const entry = entryOf(id);
      const json = entry && contentOf(entry);
      if (json === undefined) throw new Unreadable("This draft is gone or damaged.");
      let isWhole = true;
      const workspace = readWorkspace(json, "draft", (fields) => {
        isWhole = false;
        onUnknown?.(fields);
      });
      if (!isWhole) lastSeen.delete(id);
      else if (!waiting.has(id) || shelf.get(id) === undefined) lastSeen.set(id, shelf.get(id));
      lastHeld.set(id, workspace);
      return workspace;
    },
    save(known, workspace) {
      // If another tab has edited this draft meanwhile, or a newer release made it, both versions are kept.
      const id = known !== undefined && isOurs(known) ? known : newId();
      if (id !== known) {
        // Looking around makes no version, which would be the newest and would pass for the latest work.
        const held = known !== undefined && entryOf(known) && lastHeld.get(known);
        if (held && workIn(held) === workIn(workspace)) return { id: known, durable: flush() };
        lastSeen.set(id, undefined);
      }
      lastHeld.set(id, workspace);
      const json = JSON.stringify(workspace);
      const packed = json.length > PACK_ABOVE;
      const title = workspaceTitle(workspace);
      const raw = JSON.stringify({
        title,
        savedAt: now(),
        packed,
        content: packed ? pack(json) : json,
      } satisfies Entry);
      waiting.set(id, raw);
      const durable = flush();
      if (waiting.has(id)) spare.set(id, raw);
      return { id, durable };
    },
    remove(id) {
      stopWaiting(id);
      shelf.remove(id);
    },
  };
}

function readEntry(raw: string | undefined): Entry | undefined {
  try {
    return entrySchema.parse(JSON.parse(raw ?? ""));
  } catch {
    return undefined;
  }
}

/** All but what is on show, and what a run gives again. An author's criterion and split are the task's. */
function workIn({
  source,
  function: _,
  selection,
  view,
  results,
  criterion,
  split,
  ...work
}: Workspace): string {
  const inOrder = (_key: string, value: unknown): unknown =>
    typeof value === "object" && value && !Array.isArray(value)
      ? Object.fromEntries(Object.entries(value).sort(([one], [other]) => (one < other ? -1 : 1)))
      : value;
  return JSON.stringify([work, work.exercise?.isAuthor ? [criterion, split] : []], inOrder);
}

function holdSameWork(one: string | undefined, other: string | undefined): boolean {
  if (one === other) return true;
  try {
    const [first, second] = [one, other].map((raw) => {
      const entry = readEntry(raw);
      return workIn(JSON.parse((entry && contentOf(entry)) ?? ""));
    });
    return first === second;
  } catch {
    return false;
  }
}

function contentOf({ packed, content }: Entry): string | undefined {
  try {
    return packed ? unpack(content, Infinity) : content;
  } catch {
    return undefined;
  }
}
