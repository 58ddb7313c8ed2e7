import fc from "fast-check";
import { describe, expect, it, vi } from "vitest";
import { fixture } from "../../../test/core";
import { fuzzOptions, mutatedJson, mutatedText } from "../../../test/fuzz";
import { databaseOf, storageOf } from "../../../test/storage";
import { Unreadable } from "../../base/errors";
import type { WebStorage } from "../../base/storage";
import { newWorkspace, type Workspace } from "../schema";
import { type HistoryEntry, packHistory } from "../undo/history";
import type { DraftDatabase } from "./database";
import { createDrafts, type Drafts } from "./drafts";

let clock = 0;

/** A tab that has loaded. It does not follow other tabs, so it meets their changes only in the database. */
async function tabOn(database: DraftDatabase, storage: WebStorage = {}, openIds?: string[]): Promise<Drafts> {
  const tab = createDrafts(database, storage, () => ++clock);
  await tab.load(openIds);
  await tab.flush();
  return tab;
}

const work = (text: string): Workspace => newWorkspace([{ path: "a.py", text }], "a.py");
const textsIn = (drafts: Drafts): unknown[] => drafts.list().map(({ id }) => drafts.peek(id)?.files[0]?.text);
const stored = async (database: DraftDatabase, storage?: WebStorage) =>
  textsIn(await tabOn(database, storage));
const LONG = "x".repeat(600);

/** Gives the id under which it ends up. */
async function save(tab: Drafts, ...given: Parameters<Drafts["save"]>): Promise<string> {
  const id = tab.save(...given);
  await tab.flush();
  return tab.idNow(id);
}

async function twoTabs(database = databaseOf()) {
  const left = await tabOn(database);
  const id = await save(left, undefined, work("shared"));
  const right = await tabOn(database);
  return { database, left, right, id, seen: right.open(id) };
}

const refuse = (): never => {
  throw new DOMException("denied", "SecurityError");
};
const BLOCKED = new Proxy({} as DraftDatabase, { get: () => async () => refuse() });

function removalOf(text: string): HistoryEntry {
  return { id: "1", done: "Removed it.", at: 0, isUndone: false, change: { kind: "value", before: text } };
}

function historyIn(tab: Drafts, id: string): HistoryEntry[] {
  tab.open(id);
  return tab.historyOf(id);
}

it("saves over a tab's own draft, and lists the newest first", async () => {
  const [database, local] = [databaseOf(), storageOf()];
  const tab = await tabOn(database, { local });
  const id = tab.save(undefined, work("first"));
  tab.save(undefined, work("other"));
  expect([await save(tab, id, work("second")), tab.isDurable(), local.length]).toEqual([id, true, 0]);
  expect(await stored(database)).toEqual(["second", "other"]);
});

it("lists the drafts once a database answers that did not at the start", async () => {
  const database = databaseOf();
  await save(await tabOn(database), undefined, work("earlier"));
  const getAll = vi.fn(database.getAll).mockRejectedValueOnce(new Error("too slow"));
  expect(textsIn(await tabOn({ ...database, getAll }))).toEqual(["earlier"]);
});

it("reads a large draft only when it is fetched", async () => {
  const database = databaseOf();
  const text = "x = 1\n".repeat(100_000);
  const id = await save(await tabOn(database), undefined, work(text));
  const tab = await tabOn(database);
  expect(textsIn(tab)).toEqual([undefined]);
  await tab.fetch(id);
  expect(textsIn(tab)).toEqual([text]);
});

it("names the fields of a newer release, and never saves over them", async () => {
  const database = databaseOf();
  const newer = { ...work("new"), files: [{ path: "a.py", text: "new", mode: 7 }], notes: "mine" };
  const id = await save(await tabOn(database), undefined, newer);
  const before = await database.get(id, true);
  const [tab, onUnknown] = [await tabOn(database), vi.fn()];
  expect(tab.open(id, onUnknown)).toEqual(work("new"));
  expect(onUnknown).toHaveBeenCalledWith(["files.mode", "notes"]);
  expect(await save(tab, id, { ...work("new"), view: "nets" })).toBe(id);
  expect(await save(tab, id, work("edited"))).not.toBe(id);
  expect(await database.get(id, true)).toBe(before);
});

it("stores a draft's history, but for entries too large, which last as long as the tab", async () => {
  const database = databaseOf();
  const tab = await tabOn(database);
  const history = [removalOf("x".repeat(600_000)), removalOf("small")];
  const id = await save(tab, undefined, work("a"), history);
  expect([historyIn(tab, id), historyIn(await tabOn(database), id)]).toEqual([history, [removalOf("small")]]);
});

it("lists neither a damaged draft nor a removed one", async () => {
  const local = storageOf();
  local.setItem("pathwise:draft:bad", "{");
  const tab = await tabOn(databaseOf(), { local });
  await tab.remove(tab.save(undefined, work("gone")));
  expect(tab.list()).toEqual([]);
  expect(() => tab.open("bad")).toThrow(Unreadable);
});

it("restores a deleted draft, even after a reload", async () => {
  const [database, session] = [databaseOf(), storageOf()];
  const id = await save(await tabOn(database, { session }), undefined, work("kept"));
  await (await tabOn(database, { session })).remove(id);
  const tab = await tabOn(database, { session });
  expect([await database.getAll(), tab.listRemoved().map((draft) => draft.id)]).toEqual([[], [id]]);
  await tab.restore(id);
  expect([await stored(database), tab.listRemoved(), session.length]).toEqual([["kept"], [], 0]);
});

it("does not list a deleted draft again because another tab had just stored it", async () => {
  const { left, right, id } = await twoTabs();
  void right.refresh(id, false);
  await right.remove(id);
  expect([right.list(), right.listRemoved().length]).toEqual([[], 1]);
  right.follow();
  await save(left, id, work("stored again"));
  await right.flush();
  expect([textsIn(right), right.listRemoved()]).toEqual([["stored again"], []]);
});

it("deletes with a draft the backup that another tab left as it closed", async () => {
  const [database, local] = [databaseOf(), storageOf()];
  const put: DraftDatabase["put"] = (draft) => database.put(draft).then(() => new Promise(() => {}));
  const [staying, closing] = [await tabOn(database, { local }), await tabOn({ ...database, put }, { local })];
  staying.follow();
  const id = closing.save(undefined, work("private"));
  closing.backUp();
  await vi.waitFor(() => expect([staying.has(id), local.length]).toEqual([true, 1]));
  await staying.remove(id);
  expect([local.length, await stored(database, { local })]).toEqual([0, []]);
});

describe("two tabs", () => {
  it.each([true, false])(
    "keep both versions under two titles (following each other: %s)",
    async (follows) => {
      const { database, left, right, id } = await twoTabs();
      if (follows) right.follow();
      await save(left, id, work("left"));
      await right.flush();
      const copy = await save(right, id, work("right"));
      expect(right.takeForks()).toMatchObject([{ from: id, copy: { id: copy, title: "a.py (copy 2)" } }]);
      expect([await save(left, id, work("left 2")), await save(right, copy, work("right 2"))]).toEqual([
        id,
        copy,
      ]);
      expect(await stored(database)).toEqual(["right 2", "left 2"]);
      expect((await tabOn(database)).list().map(({ title }) => title)).toEqual(["a.py (copy 2)", "a.py"]);
      expect([...left.takeForks(), ...right.takeForks()]).toEqual([]);
    },
  );

  it("make no second draft if one only looks, before or after the other edits", async () => {
    const { database, left, right, id, seen } = await twoTabs();
    await save(right, id, { ...seen, selection: { kind: "path", id: 1 } });
    expect((await tabOn(database)).open(id).selection).toEqual({ kind: "path", id: 1 });
    expect(await save(left, id, work("left"))).toBe(id);
    expect(await save(right, id, { ...seen, criterion: "prime", view: "nets" })).toBe(id);
    expect(await stored(database)).toEqual(["left"]);
    expect(await save(right, id, work("right"))).not.toBe(id);
    expect(await stored(database)).toEqual(["right", "left"]);
  });

  it("store again what is on show in one when the other has deleted it", async () => {
    const { database, left, right, id } = await twoTabs();
    await right.remove(id);
    await save(left, id, { ...work("shared"), view: "nets" });
    expect(await stored(database)).toEqual(["shared"]);
  });

  it("do not save over what one stored while the other had no room", async () => {
    const { database, left, right, id } = await twoTabs(databaseOf(500));
    await save(left, id, work(LONG));
    await save(right, id, work("right"));
    await save(left, id, work("left"));
    expect(await stored(database)).toEqual(["left", "right"]);
  });

  it("keep one's history when the other only looks", async () => {
    const { database, left, right, id, seen } = await twoTabs();
    await save(left, id, work("shared"), [removalOf("made and removed")]);
    await save(right, id, { ...seen, view: "nets" });
    expect(historyIn(await tabOn(database), id)).toEqual([removalOf("made and removed")]);
    expect(await stored(database)).toEqual(["shared"]);
  });

  it("do not save over an edit after peeking at it", async () => {
    const { database, left, right, id } = await twoTabs();
    left.follow();
    await save(right, id, work("right"));
    await left.flush();
    expect(left.peek(id)).toEqual(work("right"));
    await save(left, id, work("left"));
    expect(await stored(database)).toEqual(["left", "right"]);
  });
});

describe("a tab that closes before the database answers", () => {
  async function closeAfter(
    database: DraftDatabase,
    local: Storage,
    id: string,
    text: string,
  ): Promise<boolean> {
    // It was opened before any other tab left a backup.
    const storage = { ...local, length: 0 };
    const tab = await tabOn({ ...database, put: () => new Promise(() => {}) }, { local: storage });
    tab.open(id);
    tab.save(id, work(text));
    return tab.backUp();
  }

  it("leaves a backup, which the next tab moves into the database", async () => {
    const [{ database, id }, local] = [await twoTabs(), storageOf()];
    expect(await closeAfter(database, local, id, "typed")).toBe(true);
    expect([await stored(database, { local }), local.length, await stored(database)]).toEqual([
      ["typed"],
      0,
      ["typed"],
    ]);
  });

  it("loses nothing to another that closes with it", async () => {
    const [{ database, id }, local] = [await twoTabs(), storageOf()];
    for (const text of ["left", "right"]) await closeAfter(database, local, id, text);
    const next = await tabOn(database, { local });
    expect([textsIn(next), next.takeForks().length, local.length]).toEqual([["right", "left"], 1, 0]);
  });

  it("comes back to its own version after a reload, where another tab saved meanwhile", async () => {
    const { database, left, id } = await twoTabs();
    const storage = { local: storageOf(), session: storageOf() };
    const closing = await tabOn({ ...database, put: () => new Promise(() => {}) }, storage);
    closing.open(id);
    closing.save(id, work("own"));
    closing.backUp();
    await save(left, id, work("left"));
    const others = [storage.session, storageOf()].map((session) =>
      createDrafts(database, { ...storage, session }),
    );
    await Promise.all(others.map((tab) => tab.load()));
    expect(others.map((tab) => tab.peek(tab.idNow(id)))).toEqual([work("own"), work("left")]);
  });

  it("compresses a large backup to make it fit, and says when it does not", async () => {
    const [{ database, id }, local] = [await twoTabs(), storageOf(50_000)];
    const text = "x = 1\n".repeat(100_000);
    expect(await closeAfter(database, storageOf(100), id, text)).toBe(false);
    expect(await closeAfter(database, local, id, text)).toBe(true);
    expect(await stored(database, { local })).toEqual([text]);
  });
});

describe("full or blocked storage", () => {
  it("is told, and loses neither the stored version nor the new one", async () => {
    const { database, left, id } = await twoTabs(databaseOf(500));
    expect([await save(left, id, work(LONG)), left.isDurable()]).toEqual([id, false]);
    expect([textsIn(left), await stored(database)]).toEqual([[LONG], ["shared"]]);
    expect([await save(left, id, work("small again")), left.isDurable()]).toEqual([id, true]);
  });

  it("is told for as long as an earlier draft is only in memory", async () => {
    const tab = await tabOn(databaseOf(500));
    const large = await save(tab, undefined, work(LONG));
    await save(tab, undefined, work("small"));
    expect(tab.isDurable()).toBe(false);
    await tab.remove(large);
    expect(tab.isDurable()).toBe(true);
  });

  it("keeps what did not fit through a reload, and stores it once there is room", async () => {
    const [database, storage] = [databaseOf(500), { local: storageOf(500), session: storageOf() }];
    const id = await save(await tabOn(database, storage), undefined, work(LONG));
    const reloaded = await tabOn(database, storage);
    expect([reloaded.open(id), reloaded.isDurable()]).toEqual([work(LONG), false]);
    database.capacity = Infinity;
    expect((await tabOn(database, storage)).isDurable()).toBe(true);
    expect([await stored(database), storage.session.length]).toEqual([[LONG], 0]);
  });

  it("leaves localStorage to keep the drafts, once each, where only the database is blocked", async () => {
    const local = storageOf();
    const id = await save(await tabOn(BLOCKED, { local }), undefined, work("first"));
    const tab = await tabOn(BLOCKED, { local });
    tab.open(id);
    for (const text of ["second", "third"]) await save(tab, id, work(text));
    expect([tab.isDurable(), await stored(BLOCKED, { local }), local.length]).toEqual([true, ["third"], 1]);
  });

  it("keeps the work without its history when only that fits", async () => {
    const local = storageOf(400);
    const noise = Array.from({ length: 200 }, (_, index) => index ** 3).join();
    const tab = await tabOn(BLOCKED, { local });
    const id = await save(tab, undefined, work("a"), [removalOf(noise)]);
    expect([tab.isDurable(), await stored(BLOCKED, { local }), historyIn(tab, id)]).toEqual([
      true,
      ["a"],
      [removalOf(noise)],
    ]);
  });

  it.each([undefined, new Proxy({} as Storage, { get: refuse })])(
    "leaves the work in memory (%#)",
    async (each) => {
      const tab = await tabOn(BLOCKED, { local: each, session: each });
      await save(tab, undefined, work("kept"));
      expect([tab.isDurable(), textsIn(tab)]).toEqual([false, ["kept"]]);
    },
  );
});

describe("a draft of an earlier release", () => {
  function write(storage: Storage, text: string, history: HistoryEntry[] = []): Storage {
    const entry = { title: "a.py", savedAt: ++clock, packed: false, content: JSON.stringify(work(text)) };
    storage.setItem("pathwise:draft:a", JSON.stringify({ ...entry, history: packHistory(history) }));
    return storage;
  }

  it("moves with its history, and is removed only once the database has it", async () => {
    const [database, local] = [databaseOf(0), write(storageOf(), "old", [removalOf("gone")])];
    const tab = await tabOn(database, { local });
    expect([textsIn(tab), tab.isDurable(), local.key(0), local.length]).toEqual([
      ["old"],
      true,
      "pathwise:draft:a",
      1,
    ]);
    database.capacity = Infinity;
    await tab.flush();
    expect([local.length, historyIn(await tabOn(database), "a")]).toEqual([0, [removalOf("gone")]]);
  });

  it("stays while an old tab has it open, whose later edits are taken too", async () => {
    const [database, local] = [databaseOf(), write(storageOf(), "old")];
    await tabOn(database, { local }, ["a"]);
    expect(local.length).toBe(1);
    const tab = await tabOn(database, { local: write(local, "older tab") }, ["a"]);
    expect(tab.open("a")).toEqual(work("older tab"));
    await save(tab, "a", work("newer tab"));
    await tabOn(database, { local: write(local, "older tab again") }, ["a"]);
    expect([await stored(database, { local }), local.length]).toEqual([["older tab again", "newer tab"], 0]);
  });

  it("is not removed if an old tab has saved it again meanwhile", async () => {
    const [database, local] = [databaseOf(0), write(storageOf(), "old")];
    const tab = await tabOn(database, { local });
    write(local, "edited");
    database.capacity = Infinity;
    await tab.flush();
    expect(await stored(database, { local })).toEqual(["edited"]);
  });

  it("is kept beside the version that had no room there", async () => {
    const session = write(storageOf(), "no room");
    expect(await stored(databaseOf(), { session, local: write(storageOf(), "old") })).toEqual([
      "old",
      "no room",
    ]);
  });

  it("is refused if it is damaged, and stays in storage", async () => {
    const samples = Object.values<string>(JSON.parse(fixture("version-1/autosave.json")));
    const property = fc.asyncProperty(fc.oneof(mutatedText(samples), mutatedJson(samples)), async (raw) => {
      const [database, local] = [databaseOf(), storageOf()];
      local.setItem("pathwise:draft:a", raw);
      const tab = await tabOn(database, { local });
      await save(tab, "a", work("other"));
      if (local.getItem("pathwise:draft:a") !== raw)
        expect((await database.get("a", true))?.content).toBe(JSON.parse(raw).content);
      if (!tab.peek("a")) expect(() => tab.open("a")).toThrow(Unreadable);
    });
    await fc.assert(property, fuzzOptions(100));
  });
});
