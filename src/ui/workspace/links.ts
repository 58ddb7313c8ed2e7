// Opens what the address's fragment names: an example, a lesson, or a workspace that it holds.

import { Unreadable } from "../../base/errors";
import { entryNamed, fragmentOf, isShortLink, PATH_EXAMPLES } from "../../examples/catalogue";
import type { Entry } from "../../examples/examples";
import { exampleWorkspace, FIRST_EXAMPLE } from "../../examples/examples";
import { fromFragment } from "../../workspace/links/link";
import type { Workspace } from "../../workspace/schema";
import { isEqual } from "../../workspace/undo/change";
import type { App } from "../kit/app";
import { atomPerApp } from "../kit/atoms";
import { showError } from "../kit/messages";
import { noteUnknownFields } from "./open-draft";
import { openWorkspace, showReceived } from "./session";
import { currentWorkspace } from "./workspace";

/** The example or lesson that was opened last, as it came. */
const namedAtom = atomPerApp(() => ({ entry: PATH_EXAMPLES[0], workspace: exampleWorkspace(FIRST_EXAMPLE) }));

/** The fragment that names the workspace, for as long as nothing in it has changed. */
export function shortLink(app: App): string | undefined {
  const named = app.get(namedAtom);
  const isUnchanged = isEqual(currentWorkspace(app), named.workspace);
  return isUnchanged && named.entry ? fragmentOf(named.entry) : undefined;
}

async function load(app: App, entry: Entry): Promise<Workspace> {
  const workspace = await entry.load();
  app.set(namedAtom, { entry, workspace });
  return workspace;
}

export function openEntry(app: App, entry: Entry): Promise<void> {
  return load(app, entry).then(
    (workspace) => openWorkspace(app, workspace),
    (error) => showError(app, error),
  );
}

async function openLink(app: App): Promise<void> {
  const hash = app.window?.location.hash ?? "";
  if (hash.length < 2) return;
  try {
    const entry = entryNamed(hash);
    if (!entry && isShortLink(hash))
      throw new Unreadable(
        "There is no example or lesson of that name. Check the link, or pick one from the menus.",
      );
    const unknown: string[] = [];
    showReceived(
      app,
      entry ? await load(app, entry) : fromFragment(hash, (fields) => unknown.push(...fields)),
    );
    noteUnknownFields(app, unknown);
  } catch (error) {
    showError(app, error);
  }
}

/** Opens the address's link, now and whenever it changes. */
export async function startLinks(app: App): Promise<void> {
  await openLink(app);
  app.window?.addEventListener("hashchange", () => openLink(app), { signal: app.closed });
}
