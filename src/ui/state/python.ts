import { create } from "zustand";
import { browserHost } from "../../sandbox/browser/host";
import { createSandbox } from "../../sandbox/sandbox";

/** Set by the build, so that a new release never gets an old runtime from the cache. */
declare const RUNTIME_VERSION: string;

export const sandbox = createSandbox(browserHost(new URL(".", location.href), RUNTIME_VERSION), {
  keepSpare: true,
});

export const usePython = create<{ isUp: boolean }>(() => ({ isUp: false }));

/** Starting Python runs none of the user's code. */
export async function startPython(): Promise<void> {
  await sandbox.ready();
  usePython.setState({ isUp: true });
}
