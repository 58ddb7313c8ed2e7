import { afterAll, beforeAll, vi } from "vitest";
import { createApp } from "../src/ui/app/create-app";
import type { App, Services } from "../src/ui/kit/app";
import { openWorkspace } from "../src/ui/workspace/session";
import { createDrafts } from "../src/workspace/drafts/drafts";
import { newWorkspace, type Workspace } from "../src/workspace/schema";
import { parse, sandbox, z3 } from "./core";
import { databaseOf } from "./storage";

/** The page's own state and actions, in Node, with the real parser, Python and Z3. */
export function newApp(services: Partial<Services> = {}): ReturnType<typeof createApp> {
  const storage = services.storage ?? {};
  const drafts = createDrafts(databaseOf(), storage);
  // A copy, so that a test may put its own `request` there.
  return createApp({
    parse,
    z3,
    drafts,
    storage,
    sandbox: { ...sandbox },
    newSandbox: () => sandbox,
    ...services,
  });
}

/** The app of the file that is running. */
export let app: App;

/** Call it at the top of a file. */
export function setUpPage(): void {
  beforeAll(() => {
    vi.stubGlobal("location", new URL("http://localhost/"));
    app = newApp();
  });
  afterAll(() => {
    firstVisit();
    app.close();
    vi.unstubAllGlobals();
  });
}

/** Deletes every draft, and opens this as the user's own work. */
export function firstVisit(workspace?: Workspace): void {
  openWorkspace(app, newWorkspace([{ path: "untitled.py", text: "" }], "untitled.py"));
  for (const { id } of app.drafts.list()) void app.drafts.remove(id);
  if (workspace) openWorkspace(app, workspace, true);
}
