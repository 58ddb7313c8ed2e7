// Web storage is small, but it can be written as a tab closes, and IndexedDB cannot. So it holds a backup of each
// draft that the database lacks. Earlier releases kept all drafts there, and theirs are read as backups too.

import { cachedPerObject } from "../../base/collections";
import { keysStarting, readItem, readObject, type WebStorage, writeItem } from "../../base/storage";
import { pack } from "../links/link";
import { type Draft, draftSchema, LARGE_DRAFT, supersedes } from "./draft";

const PREFIX = "pathwise:draft:";
const DELETED_PREFIX = "pathwise:deleted-draft:";
const LAST_KEY = "pathwise:tab-backup";

interface Backup {
  storage: Storage | undefined;
  key: string;
  /** As it was read or written. If the item differs now, another tab has written it since. */
  text: string | undefined;
  draft: Draft;
}

const toText = cachedPerObject((draft: Draft): string => {
  const { packed, content = "" } = draft;
  const isSmall = packed || content.length <= LARGE_DRAFT;
  return JSON.stringify(isSmall ? draft : { ...draft, packed: true, content: pack(content) });
});

/** A draft of an earlier release has no version, so its time counts as the edits of `writer`. */
function readAll(storage: Storage | undefined, prefix: string, writer: string): Backup[] {
  return keysStarting(storage, prefix).flatMap((key) => {
    const text = readItem(storage, key);
    const stored: { savedAt?: number } = readObject(storage, key);
    const given = { id: key.slice(prefix.length), version: { [writer]: stored.savedAt }, ...stored };
    const draft = draftSchema.safeParse(given).data;
    return draft?.content !== undefined ? [{ storage, key, text, draft }] : [];
  });
}

/** `tab` goes into the keys of `localStorage`, so that two tabs never write over each other's backups. */
export function createBackups({ local, session }: WebStorage, tab: string) {
  const backups = new Set([...readAll(local, PREFIX, "old"), ...readAll(session, PREFIX, "old-tab")]);
  const isIntact = ({ storage, key, text }: Backup): boolean => readItem(storage, key) === text;

  /** Removes the backups that `safe` makes needless, except those with the keys of the `spared` drafts. */
  function release(safe: Draft, spared: string[] = []): void {
    for (const backup of backups) {
      if (!supersedes(safe, backup.draft) || spared.some((id) => backup.key === PREFIX + id)) continue;
      if (isIntact(backup)) writeItem(backup.storage, backup.key, undefined);
      backups.delete(backup);
    }
  }

  /** The work comes before its history, if only one of them fits. */
  function write(storage: Storage | undefined, key: string, draft: Draft): Backup | undefined {
    if (!storage) return undefined;
    let text = toText(draft);
    if (!writeItem(storage, key, text)) {
      text = JSON.stringify({ ...JSON.parse(text), history: undefined });
      if (!writeItem(storage, key, text)) return undefined;
    }
    return { storage, key, text, draft };
  }

  return {
    release,
    /** `isOwn` marks those that this tab left before a reload. */
    list: () =>
      [...backups].map(({ storage, key, draft }) => ({
        draft,
        isOwn: storage === session || key === readItem(session, LAST_KEY),
      })),

    /** Says whether the backup will outlast the tab. If not, `sessionStorage` may still take it through a reload. */
    add(draft: Draft, spared: string[]): boolean {
      const lasting = [...backups].filter(({ storage }) => storage === local);
      if (lasting.some((each) => supersedes(each.draft, draft) && isIntact(each))) return true;
      let backup = write(local, `${PREFIX}${draft.id} ${tab}`, draft);
      if (backup) {
        release(draft, spared);
        writeItem(session, LAST_KEY, backup.key);
      }
      backup ??= write(session, PREFIX + draft.id, draft);
      if (!backup) {
        // Live work needs the room more than deleted drafts do, which stay in memory.
        for (const key of keysStarting(session, DELETED_PREFIX)) writeItem(session, key, undefined);
        backup = write(session, PREFIX + draft.id, draft);
      }
      for (const old of backups) if (!isIntact(old)) backups.delete(old);
      if (backup) backups.add(backup);
      return backup !== undefined && backup.storage === local;
    },

    /** The drafts that were deleted in this tab, before any reload. */
    deleted: (): Draft[] => readAll(session, DELETED_PREFIX, "old").map(({ draft }) => draft),
    setDeleted: (id: string, draft?: Draft) =>
      writeItem(session, DELETED_PREFIX + id, draft && toText(draft)),
  };
}
