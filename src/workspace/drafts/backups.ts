// Web storage is small, but it can be written as a tab closes, and IndexedDB cannot. So it holds a backup of each
// draft that the database lacks. Earlier releases kept all drafts there, and theirs are read as backups too.

import { cachedPerObject } from "../../base/collections";
import { newId } from "../../base/random";
import { keysStarting, readItem, readObject, type WebStorage, writeItem } from "../../base/storage";
import { pack } from "../links/link";
import { type Draft, draftSchema, LARGE_DRAFT, originalOf, supersedes } from "./draft";

const PREFIX = "pathwise:draft:";
const DELETED_PREFIX = "pathwise:deleted-draft:";
const LAST_KEY = "pathwise:tab-backup";

const toText = cachedPerObject((draft: Draft): string => {
  const { packed, content = "" } = draft;
  const isSmall = packed || content.length <= LARGE_DRAFT;
  return JSON.stringify(isSmall ? draft : { ...draft, packed: true, content: pack(content) });
});

/** Storage is read anew each time, since other tabs write to it too. */
export function createBackups({ local, session }: WebStorage) {
  /** It goes into the keys of `localStorage`, so that two tabs never write over each other's backups. */
  const tab = newId();

  /** With `relative`, it reads only the versions and copies of that draft. */
  function read(storage: Storage | undefined, prefix: string, relative?: Draft) {
    return keysStarting(storage, prefix + (relative ? originalOf(relative) : "")).flatMap((key) => {
      const stored: { savedAt?: number } = readObject(storage, key);
      // A draft of an earlier release has no version, so its time counts as its number of edits.
      const version = { [storage === local ? "old" : "old-tab"]: stored.savedAt };
      const draft = draftSchema.safeParse({ id: key.slice(prefix.length), version, ...stored }).data;
      return draft?.content !== undefined ? [{ storage, key, draft }] : [];
    });
  }

  /** Removes the backups that `safe` makes needless. `spared` are keys, less their prefix. */
  function release(safe: Draft, spared: string[] = []): void {
    for (const { storage, key, draft } of [local, session].flatMap((each) => read(each, PREFIX, safe)))
      if (supersedes(safe, draft) && !(storage === local && spared.includes(key.slice(PREFIX.length))))
        writeItem(storage, key, undefined);
  }

  /** The work comes before its history, if only one of them fits. */
  function write(storage: Storage | undefined, name: string, draft: Draft): boolean {
    const text = toText(draft);
    return (
      writeItem(storage, PREFIX + name, text) ||
      writeItem(storage, PREFIX + name, JSON.stringify({ ...JSON.parse(text), history: undefined }))
    );
  }

  return {
    release,
    /** `isOwn` marks those that this tab left before a reload. */
    list: () =>
      [...read(local, PREFIX), ...read(session, PREFIX)].map(({ storage, key, draft }) => ({
        draft,
        isOwn: storage === session || key === readItem(session, LAST_KEY),
      })),

    /** Says whether the backup will outlast the tab. If not, `sessionStorage` may still take it through a reload. */
    add(draft: Draft, spared: string[]): boolean {
      if (read(local, PREFIX, draft).some((each) => supersedes(each.draft, draft))) return true;
      const name = `${draft.id} ${tab}`;
      if (write(local, name, draft)) {
        release(draft, [...spared, name]);
        writeItem(session, LAST_KEY, PREFIX + name);
        return true;
      }
      if (!write(session, draft.id, draft)) {
        // Live work needs the room more than deleted drafts do, which stay in memory.
        for (const key of keysStarting(session, DELETED_PREFIX)) writeItem(session, key, undefined);
        write(session, draft.id, draft);
      }
      return false;
    },

    /** The drafts that were deleted in this tab, before any reload. */
    deleted: (): Draft[] => read(session, DELETED_PREFIX).map(({ draft }) => draft),
    setDeleted: (id: string, draft?: Draft) =>
      writeItem(session, DELETED_PREFIX + id, draft && toText(draft)),
  };
}
