import { atom } from "jotai/vanilla";
import { afterEach, expect, it, vi } from "vitest";
import { newApp } from "../../../test/page";
import { databaseOf, storageOf } from "../../../test/storage";
import { createDrafts } from "../../workspace/drafts/drafts";
import type { App } from "../kit/app";
import { messagesAtom } from "../kit/messages";
import { draftIdAtom, saveNow } from "../workspace/autosave";
import { displayAtom } from "../workspace/display";
import { removeSource } from "../workspace/files";
import { stepsAtom } from "../workspace/history";
import { jobAtom, runJob } from "../workspace/jobs";
import { settingsAtom } from "../workspace/settings";
import { currentWorkspace, textOf, workspaceAtom, writeFile } from "../workspace/workspace";

afterEach(() => vi.useRealTimers());

const type = (app: App, text: string): void => writeFile(app, currentWorkspace(app).source, text);
const typed = (app: App): string => textOf(currentWorkspace(app), currentWorkspace(app).source);

function startJob(app: App): Promise<void> {
  return runJob(
    app,
    { owner: "paths", status: "Working" },
    (signal) => new Promise((resolve) => signal.addEventListener("abort", () => resolve())),
  );
}

function stateOf(app: App) {
  const atoms = { workspaceAtom, draftIdAtom, settingsAtom, displayAtom, stepsAtom, jobAtom, messagesAtom };
  const values = Object.entries(atoms).map(([name, state]) => [name, app.get<unknown>(state)]);
  return { ...Object.fromEntries(values), drafts: app.drafts.list(), stored: app.storage.local?.length };
}

it("makes apps that share no state", async () => {
  const [one, other] = [
    newApp({ storage: { local: storageOf() } }),
    newApp({ storage: { local: storageOf() } }),
  ];
  await Promise.all([one.ready, other.ready]);
  const first = structuredClone(stateOf(other));
  const job = startJob(one);
  type(one, "x = 1");
  removeSource(one);
  one.update(settingsAtom, { theme: "dark" });
  one.update(displayAtom, { present: true });
  // A save that is waiting in one app is not the other's to make.
  saveNow(other);
  saveNow(one);
  for (const [name, value] of Object.entries(stateOf(one))) expect(value, name).not.toEqual(first[name]);
  expect(stateOf(other)).toEqual(first);
  one.close();
  await job;
  other.close();
});

it("closes an app: its work is saved, and its job, timers and listeners end", async () => {
  vi.useFakeTimers();
  const location = new URL("http://localhost/");
  const window = Object.assign(new EventTarget(), { location, navigator: {} }) as unknown as Window;
  const listen = vi.spyOn(window, "addEventListener");
  const app = newApp({ window });
  await app.ready;
  const [state, listener] = [atom(0), vi.fn()];
  app.watch(state, listener);
  const job = startJob(app);
  type(app, "x = 1");
  app.close();
  await job;
  app.set(state, 1);
  expect([app.drafts.list().length, vi.getTimerCount(), listener.mock.calls]).toEqual([1, 0, []]);
  const ended = listen.mock.calls.map(
    ([, , options]) => (options as AddEventListenerOptions).signal?.aborted,
  );
  expect(new Set(ended)).toEqual(new Set([true]));
});

it("tells the user when two tabs edit one draft, and keeps both versions under two titles", async () => {
  const database = databaseOf();
  const openTab = async (): Promise<App> => {
    const drafts = createDrafts(database, {});
    drafts.follow();
    await drafts.load();
    const app = newApp({ drafts });
    await app.ready;
    return app;
  };
  const edit = (app: App, text: string): Promise<void> => {
    type(app, text);
    saveNow(app);
    return app.drafts.flush();
  };
  const left = await openTab();
  await edit(left, "shared");
  const right = await openTab();
  await edit(left, "left");
  await edit(right, "right");
  const [original, copy] = right.drafts.list().sort((one, other) => one.id.length - other.id.length);
  expect([copy?.title, right.get(draftIdAtom)]).toEqual([`${original?.title} (copy 2)`, copy?.id]);
  const [notice] = right.get(messagesAtom).notices;
  expect(notice?.text).toContain(`both versions are kept. This tab's is now “${copy?.title}”`);
  expect([typed(left), typed(right)]).toEqual(["left", "right"]);
  notice?.action?.run();
  expect(typed(right)).toBe("left");
  left.close();
  right.close();
});
