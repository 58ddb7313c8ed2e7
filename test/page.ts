import { readFileSync } from "node:fs";
import { afterAll, beforeAll, vi } from "vitest";
import { newWorkspace, type Workspace } from "../src/workspace/schema";
import { sandbox } from "./core";

// The page's own stores and actions, in Node. Test files share their modules, so none of those is mocked.

vi.stubGlobal("location", new URL("http://localhost/"));
vi.stubGlobal("navigator", {});
const [python, { loadParser }, { startFocus }, session] = await Promise.all([
  import("../src/ui/workspace/python"),
  import("../src/ui/workspace/parser"),
  import("../src/ui/paths/state/focus"),
  import("../src/ui/workspace/session"),
]);
vi.stubGlobal("fetch", (path: string) => new Response(readFileSync(`.${path}`)));
await loadParser();
vi.unstubAllGlobals();
startFocus();

/** The page's way to Python. A test may put its own `request` here, until its file ends. */
export const pageSandbox = python.sandbox;

/** Call it at the top of a file. Import this module before any of the page's that starts Python. */
export function setUpPage(): void {
  let stopSaving = (): void => {};
  beforeAll(() => {
    vi.stubGlobal("location", new URL("http://localhost/"));
    Object.assign(pageSandbox, sandbox);
    stopSaving = session.startSaving();
  });
  afterAll(() => {
    firstVisit();
    stopSaving();
    vi.unstubAllGlobals();
  });
}

/** Deletes every draft, and opens this as the user's own work. */
export function firstVisit(workspace?: Workspace): void {
  session.openWorkspace(newWorkspace([{ path: "untitled.py", text: "" }], "untitled.py"));
  for (const { id } of session.drafts.list()) session.drafts.remove(id);
  if (workspace) session.openWorkspace(workspace, true);
}
