// A tab holds a lock on its draft, so that others can tell that it is open. A site on plain http has no locks.

const PREFIX = "pathwise:draft:";

const locks: LockManager | undefined = globalThis.navigator?.locks;

let release = (): void => {};

/** Lets go of the one that was held before. */
export function holdDraft(id: string | undefined): void {
  release();
  if (id === undefined) return;
  const held = new Promise<void>((resolve) => {
    release = resolve;
  });
  locks?.request(PREFIX + id, { mode: "shared" }, () => held).catch(() => {});
}

/** The ids of the drafts that any tab has open. */
export async function openDraftIds(): Promise<string[]> {
  const state = await locks?.query().catch(() => undefined);
  return (state?.held ?? []).flatMap(({ name }) =>
    name?.startsWith(PREFIX) ? name.slice(PREFIX.length) : [],
  );
}
