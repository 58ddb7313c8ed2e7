import { expect, it } from "vitest";
import { createDrafts, type Drafts } from "./drafts";
import { newWorkspace, Unreadable, type Workspace } from "./schema";

function storageOf(capacity = Infinity): Storage {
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

let clock = 0;
const tabOn = (storage: Storage | undefined): Drafts => createDrafts(storage, () => ++clock);
const work = (text: string): Workspace => newWorkspace([{ path: "a.py", text }], "a.py");
const textsIn = (drafts: Drafts): unknown[] => drafts.list().map(({ id }) => drafts.open(id).files[0]?.text);

it("saves over a tab's own draft, and lists the newest first", () => {
  const storage = storageOf();
  const tab = tabOn(storage);
  const { id } = tab.save(undefined, work("first"));
  tab.save(undefined, work("other"));
  expect(tab.save(id, work("second"))).toEqual({ id, durable: true });
  expect(textsIn(tabOn(storage))).toEqual(["second", "other"]);
});

it("keeps both versions when two tabs edit one draft", () => {
  const storage = storageOf();
  const [left, right] = [tabOn(storage), tabOn(storage)];
  const { id } = left.save(undefined, work("shared"));
  right.open(id);
  left.save(id, work("left"));
  right.save(id, work("right"));
  expect(textsIn(tabOn(storage))).toEqual(["right", "left"]);
});

it("says when storage is full, and loses neither the stored version nor the new one", () => {
  const storage = storageOf(500);
  const tab = tabOn(storage);
  const { id } = tab.save(undefined, work("small"));
  expect(tab.save(id, work("x".repeat(600)))).toEqual({ id, durable: false });
  expect([textsIn(tab), textsIn(tabOn(storage))]).toEqual([["x".repeat(600)], ["small"]]);
  expect(tab.save(id, work("small again"))).toEqual({ id, durable: true });
});

it("works in memory where storage is blocked", () => {
  const tab = tabOn(undefined);
  expect(tab.save(undefined, work("kept")).durable).toBe(false);
  expect(textsIn(tab)).toEqual(["kept"]);
});

it("compresses a large draft to make it fit", () => {
  const storage = storageOf(50_000);
  const text = "x = 1\n".repeat(100_000);
  tabOn(storage).save(undefined, work(text));
  expect(textsIn(tabOn(storage))).toEqual([text]);
});

it("lists neither a damaged draft nor a removed one", () => {
  const storage = storageOf();
  storage.setItem("pathwise:draft:bad", "{");
  const tab = tabOn(storage);
  tab.remove(tab.save(undefined, work("gone")).id);
  expect(tab.list()).toEqual([]);
  expect(() => tab.open("bad")).toThrow(Unreadable);
});
