import type { DraftDatabase } from "../src/workspace/drafts/database";
import { type Draft, supersedes } from "../src/workspace/drafts/draft";

/** Refuses any one item that is longer than `capacity`. */
export function storageOf(capacity = Infinity): Storage {
  const items = new Map<string, string>();
  return {
    get length() {
      return items.size;
    },
    key: (index) => [...items.keys()][index] ?? null,
    getItem: (key) => items.get(key) ?? null,
    setItem(key, value) {
      if (value.length > capacity) throw new DOMException("full", "QuotaExceededError");
      items.set(key, value);
    },
    removeItem: (key) => void items.delete(key),
    clear: () => items.clear(),
  };
}

/** Drafts as IndexedDB holds them, for any number of tabs. It refuses a draft whose content is longer than `capacity`. */
export function databaseOf(capacity = Infinity): DraftDatabase & { capacity: number } {
  const stored = new Map<string, Draft>();
  const changes = new EventTarget();
  const tell = (data: string) => void changes.dispatchEvent(new MessageEvent("message", { data }));
  const listed = (draft: Draft): Draft => (draft.isLazy ? { ...draft, content: undefined } : draft);
  return {
    capacity,
    getAll: async () => [...stored.values()].map(listed),
    async get(id, withLazyContent) {
      const draft = stored.get(id);
      return draft && !withLazyContent ? listed(draft) : draft;
    },
    async put(draft) {
      const old = stored.get(draft.id);
      if (old && !supersedes(draft, old)) return listed(old);
      if ((draft.content?.length ?? 0) > this.capacity) throw new DOMException("full", "QuotaExceededError");
      stored.set(draft.id, draft);
      tell(draft.id);
    },
    async delete(id) {
      stored.delete(id);
      tell(id);
    },
    watch: (listener) =>
      changes.addEventListener("message", (event) => listener((event as MessageEvent).data)),
  };
}
