// A tab holds a lock on its draft, so that others can tell that it is open. A site on plain http has no locks.

import type { Atom } from "jotai/vanilla";
import type { App } from "../kit/app";

const PREFIX = "pathwise:draft:";

/** Holds a lock on whichever draft the atom names, until the app is closed. */
export function holdDraftLock(app: App, idAtom: Atom<string | undefined>): void {
  let release = (): void => {};
  app.watch(idAtom, (id) => {
    release();
    const held = new Promise<void>((resolve) => {
      release = resolve;
    });
    if (id) app.window?.navigator.locks?.request(PREFIX + id, { mode: "shared" }, () => held).catch(() => {});
  });
  app.closed.addEventListener("abort", () => release());
}

/** The ids of the drafts that any tab has open. */
export async function openDraftIds(window: Window | undefined): Promise<string[]> {
  const state = await window?.navigator.locks?.query().catch(() => undefined);
  return (state?.held ?? []).flatMap(({ name }) =>
    name?.startsWith(PREFIX) ? name.slice(PREFIX.length) : [],
  );
}
