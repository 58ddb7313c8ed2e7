import { z } from "zod/mini";
import { Unreadable } from "../base/errors";
import { pack, unpack } from "./links/link";
import { workspaceTitle } from "./naming";
import { type OnUnknown, readWorkspace, type Workspace } from "./schema";
import { type HistoryEntry, packHistory, unpackHistory } from "./undo/history";

// Each draft has a storage key of its own, so that two tabs never write over each other's.

const PREFIX = "pathwise:draft:";
const DELETED_PREFIX = "pathwise:deleted-draft:";
/** Storage holds a few megabytes, so a larger draft is worth the time that compressing takes. */
const PACK_ABOVE = 200_000;

const entrySchema = z.object({
  title: z.string(),
  savedAt: z.number(),
  packed: z.boolean(),
  content: z.string(),
  /** What can be undone, packed. */
  history: z.optional(z.string()),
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
  /** Reads a draft without taking it as this tab's to save over. Nothing if it cannot be read. */
  peek(id: string): Workspace | undefined;
  has(id: string): boolean;
  /** Of a draft that this tab has opened or saved. */
  historyOf(id: string): HistoryEntry[];
  /** Gives the id under which it was kept, and whether every draft of this tab will outlast it. */
  save(
    id: string | undefined,
    workspace: Workspace,
    history?: HistoryEntry[],
  ): { id: string; durable: boolean };
  /** It can be restored for as long as the tab is open. */
  remove(id: string): void;
  listRemoved(): DraftInfo[];
  restore(id: string): void;
  /** Tries again to store what did not fit, and says whether all is stored now. */
  flush(): boolean;
}

/** Storage may throw at any call: when it is full, blocked or corrupt. */
function shelfOf(storage: Storage | undefined, prefix = PREFIX) {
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
      (attempt(keys) ?? []).filter((key) => key.startsWith(prefix)).map((key) => key.slice(prefix.length)),
    get: (id: string) => attempt((all) => all.getItem(prefix + id)) ?? undefined,
    set: (id: string, raw: string) => attempt((all) => all.setItem(prefix + id, raw) ?? true) ?? false,
    remove: (id: string) => attempt((all) => all.removeItem(prefix + id)),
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
  const bin = shelfOf(tab, DELETED_PREFIX);
  const removed = new Map(bin.ids().map((id) => [id, bin.get(id) ?? ""]));
  /** For each draft that this tab may save over: what it last saw on the shelf. */
  const lastSeen = new Map<string, string | undefined>();
  /** Each draft as this tab last opened or saved it. */
  const lastHeld = new Map<string, Workspace>();
  /** Whole, with what was too large to store. */
  const histories = new Map<string, HistoryEntry[]>();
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
      if (!shelf.set(target, raw) && !shelf.set(target, withoutHistory(raw))) continue;
      lastSeen.set(target, shelf.get(target));
      stopWaiting(id);
    }
    return waiting.size === 0;
  };

  return {
    flush,
    list: () => describe([...new Set([...shelf.ids(), ...waiting.keys()])], entryOf),
    listRemoved: () => describe([...removed.keys()], (id) => readEntry(removed.get(id))),
    has: (id) => waiting.has(id) || shelf.get(id) !== undefined,
    peek(id) {
      try {
        return workspaceIn(entryOf(id));
      } catch {
        return undefined;
      }
    },
    historyOf: (id) => histories.get(id) ?? [],
    open(id, onUnknown) {
      const entry = entryOf(id);
      let isWhole = true;
      const workspace = workspaceIn(entry, (fields) => {
        isWhole = false;
        onUnknown?.(fields);
      });
      if (!isWhole) lastSeen.delete(id);
      else if (!waiting.has(id) || shelf.get(id) === undefined) lastSeen.set(id, shelf.get(id));
      lastHeld.set(id, workspace);
      const [stored, held = []] = [entry?.history, histories.get(id)];
      histories.set(id, stored === undefined || stored === packHistory(held) ? held : unpackHistory(stored));
      return workspace;
    },
    save(known, workspace, history = []) {
      // If another tab has edited this draft meanwhile, or a newer release made it, both versions are kept.
      const id = known !== undefined && isOurs(known) ? known : newId();
      if (id !== known) {
        // Looking around makes no version, which would be the newest and would pass for the latest work.
        const held = known !== undefined && entryOf(known) && lastHeld.get(known);
        const isAsHeld =
          held && workIn(held) === workIn(workspace) && history.length === histories.get(known)?.length;
        if (isAsHeld) return { id: known, durable: flush() };
        lastSeen.set(id, undefined);
      }
      lastHeld.set(id, workspace);
      histories.set(id, history);
      const json = JSON.stringify(workspace);
      const packed = json.length > PACK_ABOVE;
      const title = workspaceTitle(workspace);
      const raw = JSON.stringify({
        title,
        savedAt: now(),
        packed,
        content: packed ? pack(json) : json,
        history: packHistory(history),
      } satisfies Entry);
      waiting.set(id, raw);
      const durable = flush();
      if (waiting.has(id) && !spare.set(id, raw)) {
        // Live work needs the room more than deleted drafts do, which stay in memory.
        for (const each of bin.ids()) bin.remove(each);
        spare.set(id, withoutHistory(raw));
      }
      return { id, durable };
    },
    remove(id) {
      const raw = waiting.get(id) ?? shelf.get(id);
      stopWaiting(id);
      shelf.remove(id);
      if (raw === undefined) return;
      removed.set(id, raw);
      bin.set(id, raw);
    },
    restore(id) {
      const raw = removed.get(id);
      if (raw === undefined) return;
      removed.delete(id);
      bin.remove(id);
      waiting.set(id, raw);
      flush();
      if (waiting.has(id)) spare.set(id, raw);
    },
  };
}

function describe(ids: string[], entryOf: (id: string) => Entry | undefined): DraftInfo[] {
  return ids
    .flatMap((id) => {
      const entry = entryOf(id);
      return entry ? [{ id, title: entry.title, savedAt: entry.savedAt }] : [];
    })
    .sort((a, b) => b.savedAt - a.savedAt);
}

function workspaceIn(entry: Entry | undefined, onUnknown?: OnUnknown): Workspace {
  const json = entry && contentOf(entry);
  if (json === undefined) throw new Unreadable("This draft is gone or damaged.");
  return readWorkspace(json, "draft", onUnknown);
}

function withoutHistory(raw: string): string {
  return JSON.stringify({ ...readEntry(raw), history: undefined });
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
      return `${entry?.history} ${workIn(JSON.parse((entry && contentOf(entry)) ?? ""))}`;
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
