import { create } from "zustand";
import { browserHost } from "../../sandbox/browser/host";
import { createSandbox, type Sandbox } from "../../sandbox/sandbox";
import { browserZ3Host } from "../../sandbox/z3/browser-host";
import { createZ3 } from "../../sandbox/z3/z3";

/** Set by the build, so that a new release never gets an old runtime from the cache. */
declare const RUNTIME_VERSION: string;

const site = new URL(".", location.href);

const host = browserHost(site, RUNTIME_VERSION);

export const sandbox = createSandbox(host, { keepSpare: true });

/** For work that must not share the page's Python. Close it afterwards. */
export function newSandbox(): Sandbox {
  return createSandbox(host);
}

/** Nothing of it is fetched until it is first asked. */
export const z3 = createZ3(browserZ3Host(site, RUNTIME_VERSION));

export const usePython = create<{ isUp: boolean }>(() => ({ isUp: false }));

/** Starting Python runs none of the user's code. */
export async function startPython(): Promise<void> {
  await sandbox.ready();
  usePython.setState({ isUp: true });
}
