import type { Page } from "@playwright/test";

/** Reads the page's database of drafts, and may then empty it as another tab would. */
function useDatabase(page: Page, clears: boolean): Promise<string> {
  return page.evaluate(async (clears) => {
    const result = <T>(request: IDBRequest<T>) =>
      new Promise<T>((resolve, reject) => {
        request.onsuccess = () => resolve(request.result);
        request.onerror = () => reject(request.error);
      });
    const database = await result(indexedDB.open("pathwise"));
    const transaction = database.transaction(["drafts", "contents"], "readwrite");
    const drafts = await result(transaction.objectStore("drafts").getAll());
    if (clears) for (const name of ["drafts", "contents"]) transaction.objectStore(name).clear();
    await new Promise((resolve) => transaction.addEventListener("complete", resolve));
    database.close();
    if (clears) for (const { id } of drafts) new BroadcastChannel("pathwise:drafts").postMessage(id);
    return JSON.stringify(drafts);
  }, clears);
}

/** As JSON. */
export const storedDrafts = (page: Page): Promise<string> => useDatabase(page, false);

export const deleteDrafts = (page: Page): Promise<string> => useDatabase(page, true);
