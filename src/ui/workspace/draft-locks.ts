// A tab holds a lock on its draft, so that others can tell that it is open. A site on plain http has no locks.

const PREFIX = "pathwise:draft:";

/** Gives the way to let go. */
export function lockDraft(window: Window | undefined, id: string | undefined): () => void {
  let release = (): void => {};
  const held = new Promise<void>((resolve) => {
    release = resolve;
  });
  if (id) window?.navigator.locks?.request(PREFIX + id, { mode: "shared" }, () => held).catch(() => {});
  return release;
}

/** The ids of the drafts that any tab has open. */
export async function openDraftIds(window: Window | undefined): Promise<string[]> {
  const state = await window?.navigator.locks?.query().catch(() => undefined);
  return (state?.held ?? []).flatMap(({ name }) =>
    name?.startsWith(PREFIX) ? name.slice(PREFIX.length) : [],
  );
}
