import { type IDBPTransaction, openDB } from "idb";
import { orUndefined } from "../../base/or-undefined";
import { type Draft, draftSchema, supersedes } from "./draft";

/** Where all tabs keep their drafts. Any call may fail, when storage is full or blocked. */
export interface DraftDatabase {
  getAll(): Promise<Draft[]>;
  get(id: string, withLazyContent: boolean): Promise<Draft | undefined>;
  /** Stores the draft if it supersedes the one with its id. Otherwise gives that one. */
  put(draft: Draft): Promise<Draft | undefined>;
  delete(id: string): Promise<void>;
  /** Gives the id of each draft that another tab stores or deletes. */
  watch(listener: (id: string) => void): void;
}

const NAME = "pathwise";
const STORES = ["drafts", "contents"];
/** Some versions of Safari never answer a request to open a database. */
const OPEN_TIMEOUT_MS = 5000;

/** Each transaction has its own connection, so that none is ever stale or holds up a newer release's upgrade. */
async function transact<Mode extends IDBTransactionMode, T>(
  mode: Mode,
  work: (transaction: IDBPTransaction<unknown, string[], Mode>) => Promise<T>,
): Promise<T> {
  const opening = openDB(NAME, 1, {
    upgrade(database) {
      for (const name of STORES) database.createObjectStore(name);
    },
  });
  const timeout = new Promise<never>((_, reject) => setTimeout(reject, OPEN_TIMEOUT_MS));
  try {
    const database = await Promise.race([opening, timeout]);
    // A copy in web storage is removed next, so the write must have reached the disk.
    const transaction = database.transaction(STORES, mode, { durability: "strict" });
    return (await Promise.all([work(transaction), transaction.done]))[0];
  } finally {
    opening.then((database) => database.close()).catch(() => {});
  }
}

function parse(stored: unknown): Draft | undefined {
  return draftSchema.safeParse(stored).data;
}

/** The browser's IndexedDB. Lazy contents have a store of their own, so that listing the drafts reads none. */
export function indexedDatabase(): DraftDatabase {
  const channel = orUndefined(() => new BroadcastChannel("pathwise:drafts"));
  return {
    getAll: () =>
      transact("readonly", async (tx) =>
        (await tx.objectStore("drafts").getAll()).flatMap((each) => parse(each) ?? []),
      ),
    get: (id, withLazyContent) =>
      transact("readonly", async (tx) => {
        const draft = parse(await tx.objectStore("drafts").get(id));
        if (draft?.isLazy && withLazyContent) draft.content = await tx.objectStore("contents").get(id);
        return draft;
      }),
    async put(draft) {
      const { id, isLazy, content } = draft;
      const rival = await transact("readwrite", async (tx) => {
        const stored = parse(await tx.objectStore("drafts").get(id));
        if (stored && !supersedes(draft, stored)) return stored;
        await (isLazy ? tx.objectStore("contents").put(content, id) : tx.objectStore("contents").delete(id));
        await tx.objectStore("drafts").put(isLazy ? { ...draft, content: undefined } : draft, id);
      });
      if (!rival) channel?.postMessage(id);
      return rival;
    },
    async delete(id) {
      await transact("readwrite", (tx) => Promise.all(STORES.map((name) => tx.objectStore(name).delete(id))));
      channel?.postMessage(id);
    },
    watch: (listener) => channel?.addEventListener("message", ({ data }) => listener(data)),
  };
}
