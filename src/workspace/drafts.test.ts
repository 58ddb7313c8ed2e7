import { expect, it, vi } from "vitest";
import { storageOf } from "../../test/storage";
import { Unreadable } from "../base/errors";
import { createDrafts, type Drafts } from "./drafts";
import { newWorkspace, type Workspace } from "./schema";
import type { HistoryEntry } from "./undo/history";

let clock = 0;
const tabOn = (storage: Storage | undefined, own?: Storage): Drafts =>
  createDrafts(storage, own, () => ++clock);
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

it("makes no second draft for a tab that only looks, before or after the other edits", () => {
  const storage = storageOf();
  const [left, right] = [tabOn(storage), tabOn(storage)];
  const { id } = left.save(undefined, { selection: undefined, ...work("shared") });
  const seen = right.open(id);
  right.save(id, { ...seen, selection: { kind: "path", id: 1 } });
  expect(tabOn(storage).open(id).selection).toEqual({ kind: "path", id: 1 });
  expect(left.save(id, work("left"))).toEqual({ id, durable: true });
  expect(right.save(id, { ...seen, criterion: "prime", view: "nets" })).toEqual({ id, durable: true });
  expect(textsIn(tabOn(storage))).toEqual(["left"]);
  expect(right.save(id, work("right")).id).not.toBe(id);
  expect(textsIn(tabOn(storage))).toEqual(["right", "left"]);
});

it("stores again what is on show when another tab has deleted its draft", () => {
  const storage = storageOf();
  const [left, right] = [tabOn(storage), tabOn(storage)];
  const { id } = left.save(undefined, work("shared"));
  right.remove(id);
  left.save(id, { ...work("shared"), view: "nets" });
  expect(textsIn(tabOn(storage))).toEqual(["shared"]);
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

it("keeps what did not fit through a reload, and stores it once there is room", () => {
  const [storage, own] = [storageOf(500), storageOf()];
  const { id } = tabOn(storage, own).save(undefined, work("x".repeat(600)));
  expect(tabOn(storage, own).open(id)).toEqual(work("x".repeat(600)));
  const roomy = storageOf();
  expect(tabOn(roomy, own).flush()).toBe(true);
  expect([textsIn(tabOn(roomy)), own.length]).toEqual([["x".repeat(600)], 0]);
});

it("goes on warning while an earlier draft is only in memory", () => {
  const tab = tabOn(storageOf(500));
  const large = tab.save(undefined, work("x".repeat(600)));
  expect(tab.save(undefined, work("small")).durable).toBe(false);
  tab.remove(large.id);
  expect(tab.flush()).toBe(true);
});

it("does not save over what another tab stored while this one had no room", () => {
  const storage = storageOf(500);
  const [left, right] = [tabOn(storage), tabOn(storage)];
  const { id } = left.save(undefined, work("shared"));
  left.save(id, work("x".repeat(600)));
  right.open(id);
  right.save(id, work("right"));
  left.save(id, work("left"));
  expect(textsIn(tabOn(storage))).toEqual(["left", "right"]);
});

it("works where every use of storage throws", () => {
  const refuse = (): never => {
    throw new DOMException("denied", "SecurityError");
  };
  const tab = tabOn(new Proxy({} as Storage, { get: refuse }));
  expect(tab.save(undefined, work("kept")).durable).toBe(false);
  expect(textsIn(tab)).toEqual(["kept"]);
});

it("names the fields of a newer release, and never saves over them", () => {
  const storage = storageOf();
  const newer = { ...work("new"), files: [{ path: "a.py", text: "new", mode: 7 }], notes: "mine" };
  const { id } = tabOn(storage).save(undefined, newer);
  const stored = storage.getItem(`pathwise:draft:${id}`);
  const [tab, onUnknown] = [tabOn(storage), vi.fn()];
  expect(tab.open(id, onUnknown)).toEqual(work("new"));
  expect(onUnknown).toHaveBeenCalledWith(["files.mode", "notes"]);
  expect(tab.save(id, { ...work("new"), view: "nets" }).id).toBe(id);
  expect(tab.save(id, work("edited")).id).not.toBe(id);
  expect(storage.getItem(`pathwise:draft:${id}`)).toBe(stored);
});

function removalOf(text: string): HistoryEntry {
  return { id: "1", done: "Removed it.", at: 0, isUndone: false, change: { kind: "value", before: text } };
}

function historyIn(tab: Drafts, id: string): HistoryEntry[] {
  tab.open(id);
  return tab.historyOf(id);
}

it("stores a draft's history, but for entries too large, which last as long as the tab", () => {
  const storage = storageOf();
  const tab = tabOn(storage);
  const history = [removalOf("x".repeat(600_000)), removalOf("small")];
  const { id } = tab.save(undefined, work("a"), history);
  expect([historyIn(tab, id), historyIn(tabOn(storage), id)]).toEqual([history, [removalOf("small")]]);
});

it("stores the work without its history when only that fits", () => {
  const storage = storageOf(300);
  const noise = Array.from({ length: 200 }, (_, index) => index ** 3).join();
  const tab = tabOn(storage);
  const { id, durable } = tab.save(undefined, work("a"), [removalOf(noise)]);
  expect([durable, textsIn(tabOn(storage)), historyIn(tab, id)]).toEqual([true, ["a"], [removalOf(noise)]]);
});

it("does not let a tab that only looks wipe out another's history", () => {
  const storage = storageOf();
  const [left, right] = [tabOn(storage), tabOn(storage)];
  const { id } = left.save(undefined, work("shared"));
  const seen = right.open(id);
  left.save(id, work("shared"), [removalOf("made and removed")]);
  right.save(id, { ...seen, view: "nets" });
  expect([historyIn(tabOn(storage), id), textsIn(left)]).toEqual([
    [removalOf("made and removed")],
    ["shared"],
  ]);
});

it("does not save over another tab's edit after peeking at it", () => {
  const storage = storageOf();
  const [left, right] = [tabOn(storage), tabOn(storage)];
  const { id } = left.save(undefined, work("shared"));
  right.open(id);
  right.save(id, work("right"));
  expect(left.peek(id)).toEqual(work("right"));
  left.save(id, work("left"));
  expect(textsIn(tabOn(storage))).toEqual(["left", "right"]);
});

it("restores a deleted draft, even after a reload", () => {
  const [storage, own] = [storageOf(), storageOf()];
  const { id } = tabOn(storage, own).save(undefined, work("kept"));
  tabOn(storage, own).remove(id);
  const tab = tabOn(storage, own);
  expect([storage.length, tab.listRemoved().map((draft) => draft.id)]).toEqual([0, [id]]);
  tab.restore(id);
  expect([textsIn(tabOn(storage)), tab.listRemoved(), own.length]).toEqual([["kept"], [], 0]);
});
