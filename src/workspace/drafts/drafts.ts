// A tab reads and saves its drafts in memory, at once. The database follows a moment later.

import { orUndefined } from "../../base/or-undefined";
import { newId } from "../../base/random";
import type { WebStorage } from "../../base/storage";
import { workspaceTitle } from "../naming";
import type { OnUnknown, Workspace } from "../schema";
import { isEqual } from "../undo/change";
import { type HistoryEntry, packHistory, unpackHistory } from "../undo/history";
import { createBackups } from "./backups";
import type { DraftDatabase } from "./database";
import { type Draft, LARGE_DRAFT, originalOf, supersedes, titled, workspaceIn, writerAhead } from "./draft";

/** Two tabs edited the draft `from`, so one's version became `copy`. */
export interface Fork {
  from: string;
  copy: Draft;
}

/** A draft as this tab last opened or saved it. */
interface Checkout {
  draft: Draft;
  workspace: Workspace;
  /** Whole, with the entries that are too large to store. */
  history: HistoryEntry[];
  /** The name of these edits in the draft's version. */
  writer: string;
  /** Whether a newer release stored fields that this one would drop. */
  isPartial?: boolean;
}

export type Drafts = ReturnType<typeof createDrafts>;

/** What is on show, and what a run gives again. */
const NOT_WORK = ["source", "function", "selection", "view", "results", "otherResults"];

/** An author's criterion and split are the task's, and so are work. */
function workIn(workspace: Workspace): object {
  const ignored = workspace.exercise?.isAuthor ? NOT_WORK : [...NOT_WORK, "criterion", "split"];
  return Object.fromEntries(Object.entries(workspace).filter(([field]) => !ignored.includes(field)));
}

function newestFirst(drafts: Map<string, Draft>): Draft[] {
  return [...drafts.values()].map(titled).sort((one, other) => other.savedAt - one.savedAt);
}

export function createDrafts(database: DraftDatabase, storage: WebStorage, now: () => number = Date.now) {
  const backups = createBackups(storage);
  const drafts = new Map<string, Draft>();
  const removed = new Map(backups.deleted().map((draft) => [draft.id, draft]));
  const checkouts = new Map<string, Checkout>();
  /** The ids of the drafts that the database does not have as they are here. */
  const unsaved = new Set<string>();
  const forks: Fork[] = [];
  /** For each draft of which this tab's version has become a copy, the copy's id. */
  const moves = new Map<string, string>();
  const changes = new EventTarget();
  /** The drafts that other tabs had open when this one loaded. */
  let openElsewhere: string[] = [];
  let isDurable = true;
  let isListed = false;
  let queue = Promise.resolve();

  /** Uses the database after all earlier uses. If it fails, what is in memory stands. */
  function enqueue(work: () => Promise<void>): Promise<void> {
    queue = queue
      .then(work)
      .catch(() => {})
      .then(() => void changes.dispatchEvent(new Event("change")));
    return queue;
  }

  /** Takes a version in, and gives its id. If it and the present one each have edits of their own, both are kept. */
  function merge(draft: Draft): string {
    const { id } = draft;
    const rival = drafts.get(id);
    if (rival && supersedes(rival, draft)) return id;
    if (!rival || supersedes(draft, rival)) {
      drafts.set(id, draft);
      unsaved.add(id);
      return id;
    }
    // The id follows from the edits, so that a backup which is read twice makes one copy.
    const copyId = `${id}.${writerAhead(draft, rival)}`;
    const numbers = [...drafts.values()].map(
      (each) => (originalOf(each) === originalOf(draft) && each.copy) || 1,
    );
    const copy = { ...draft, id: copyId, copy: drafts.get(copyId)?.copy ?? Math.max(...numbers) + 1 };
    const checkout = checkouts.get(id);
    if (checkout?.draft === draft) {
      checkouts.delete(id);
      checkouts.set(copyId, { ...checkout, draft: copy });
      moves.set(id, copyId);
    }
    if (!drafts.has(copyId)) forks.push({ from: id, copy: titled(copy) });
    return merge(copy);
  }

  /** The id under which this tab's version of a draft goes on, which a fork changes. */
  function idNow(id: string): string {
    const moved = !checkouts.has(id) && moves.get(id);
    return moved ? idNow(moved) : id;
  }

  async function store(id: string): Promise<void> {
    const draft = drafts.get(id) as Draft;
    const rival = await database.put(draft);
    const latest = drafts.get(id);
    backups.release(rival ?? draft, openElsewhere);
    if (!latest || (!rival && latest !== draft)) return;
    unsaved.delete(id);
    if (!rival) return;
    drafts.set(id, rival);
    merge(latest);
  }

  function backUp(ids: Iterable<string>): boolean {
    return [...ids].map((id) => backups.add(drafts.get(id) as Draft, openElsewhere)).every(Boolean);
  }

  /** Takes in each draft of the database that this tab has not met. */
  async function readAll(): Promise<Draft[]> {
    const stored = await database.getAll();
    isListed = true;
    for (const draft of stored) if (!drafts.has(draft.id)) drafts.set(draft.id, draft);
    return stored;
  }

  /** Stores what is unsaved: in the database, or failing that as a backup. */
  function flush(): Promise<void> {
    return enqueue(async () => {
      const failed = new Set<string>();
      // The loop also meets any copy that a conflict adds to the set.
      for (const id of unsaved) await store(id).catch(() => failed.add(id));
      isDurable = backUp([...failed].filter((id) => unsaved.has(id)));
      // A slow disk may have missed the time limit as the page loaded. One that has just failed is not waited for again.
      if (!isListed && failed.size === 0) await readAll();
    });
  }

  /** Takes the draft as the database has it, unless this tab has a version still to store. */
  function refresh(id: string, withLazyContent: boolean): Promise<void> {
    return enqueue(async () => {
      const stored = await database.get(id, withLazyContent);
      if (unsaved.has(id)) return;
      if (stored) drafts.set(id, stored);
      else drafts.delete(id);
    });
  }

  return {
    flush,
    refresh,
    idNow,
    list: () => newestFirst(drafts),
    /** Leaves out one that another tab has stored again. */
    listRemoved: () => newestFirst(removed).filter(({ id }) => !drafts.has(id)),
    has: (id: string) => drafts.has(id),
    /** Whether every draft that this tab has tried to store will outlast it. */
    isDurable: () => isDurable,
    /** For a tab that may be closing, and cannot wait for the database. Says whether all will outlast it. */
    backUp: () => backUp(unsaved),
    /** Gives each fork once. */
    takeForks: () => forks.splice(0),

    /**
     * Reads the database, and starts to move the backups into it. Those of `openIds` are left in place too, since a
     * tab of an earlier release would miss its draft, and save it again under a new id.
     */
    async load(openIds: string[] = []): Promise<void> {
      openElsewhere = openIds;
      // These are read first, or one that another tab is moving could be missed in both places.
      const found = backups.list();
      let stored: Draft[] = [];
      await enqueue(async () => {
        stored = await readAll();
      });
      for (const { draft, isOwn } of found) {
        const safe = stored.find((each) => supersedes(each, draft));
        if (safe) backups.release(safe, openElsewhere);
        const id = safe ? draft.id : merge(draft);
        if (isOwn && id !== draft.id) moves.set(draft.id, id);
      }
      void flush();
    },

    /** Follows what other tabs store and delete. */
    follow: () => database.watch((id) => refresh(id, false)),

    /** Calls the listener after each use of the database. */
    onChange: (listener: () => void, signal: AbortSignal) =>
      changes.addEventListener("change", listener, { signal }),

    /** A large draft must be fetched before it is opened. Nothing if there is no need. */
    fetch: (id: string) => (drafts.get(id)?.content === undefined ? refresh(id, true) : undefined),

    /** Reads a draft without taking it as this tab's to save over. Nothing if it cannot be read. */
    peek: (id: string) => orUndefined(() => workspaceIn(drafts.get(id))),

    open(id: string, onUnknown?: OnUnknown): Workspace {
      const draft = drafts.get(id) as Draft;
      let isPartial = false;
      const workspace = workspaceIn(draft, (fields) => {
        isPartial = true;
        onUnknown?.(fields);
      });
      const held = checkouts.get(id)?.history ?? [];
      const isAsHeld = draft.history === undefined || draft.history === packHistory(held);
      const history = isAsHeld ? held : unpackHistory(draft.history);
      checkouts.set(id, { draft, workspace, history, writer: newId(), isPartial });
      return workspace;
    },

    /** Of a draft that this tab has opened or saved. */
    historyOf: (id: string) => checkouts.get(id)?.history ?? [],

    /** Gives the id under which it is kept, which is a new one unless this tab may save over `id`. */
    save(id: string | undefined, workspace: Workspace, history: HistoryEntry[] = []): string {
      const last = checkouts.get(idNow(id ?? ""));
      // Looking around is no edit, so it never conflicts with another tab's work, nor replaces it.
      const isEdit = !last || !isEqual([workIn(last.workspace), last.history], [workIn(workspace), history]);
      if (last?.isPartial && !isEdit && drafts.has(last.draft.id)) return last.draft.id;
      const { draft: base, writer } = last && !last.isPartial ? last : { draft: undefined, writer: newId() };
      const version = { ...base?.version };
      if (isEdit) version[writer] = (version[writer] ?? 0) + 1;
      const content = JSON.stringify(workspace);
      const draft: Draft = {
        id: base?.id ?? newId(),
        title: workspaceTitle(workspace),
        savedAt: Math.max(now(), (base?.savedAt ?? 0) + 1),
        version,
        copy: base?.copy,
        content,
        packed: false,
        // An exercise's link looks for earlier attempts, so these are always at hand.
        isLazy: content.length > LARGE_DRAFT && !workspace.exercise,
        history: packHistory(history),
      };
      checkouts.set(draft.id, { draft, workspace, history, writer });
      void flush();
      return merge(draft);
    },

    /** It can be restored for as long as the tab is open. The room that it frees may be enough for what is unsaved. */
    remove(id: string): Promise<void> {
      const draft = drafts.get(id);
      if (draft?.content === undefined) return queue;
      drafts.delete(id);
      unsaved.delete(id);
      removed.set(id, draft);
      backups.release(draft);
      backups.setDeleted(id, draft);
      void enqueue(async () => (removed.has(id) ? database.delete(id) : undefined));
      // A read that was under way may have listed it again.
      void refresh(id, false);
      return flush();
    },

    restore(id: string): Promise<void> {
      const draft = removed.get(id);
      if (draft) merge(draft);
      removed.delete(id);
      backups.setDeleted(id);
      return flush();
    },
  };
}
