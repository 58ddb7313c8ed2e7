import { create } from "zustand";
import { browserHost } from "../../runtime/browser/host";
import { createSandbox, type Sandbox } from "../../runtime/sandbox";
import { browserZ3Host } from "../../runtime/z3/browser-host";
import { createZ3 } from "../../runtime/z3/z3";
import { site } from "../app/offline/site";

const host = browserHost(site);

/** In gigabytes. A browser that does not say is taken to have enough. */
const { deviceMemory = Infinity } = navigator as { deviceMemory?: number };

export const sandbox = createSandbox(host, { keepSpare: deviceMemory > 2 });

/** For work that must not share the page's Python. Close it afterwards. */
export function newSandbox(): Sandbox {
  return createSandbox(host);
}

/** Nothing of it is fetched until it is first asked. */
export const z3 = createZ3(browserZ3Host(site));

/** `fault` is why the last try to start it failed. */
export const usePython = create<{ isUp: boolean; fault?: string }>(() => ({ isUp: false }));

/** Starting Python runs none of the user's code. */
export async function startPython(): Promise<void> {
  await sandbox.ready().catch((error: Error) => {
    usePython.setState({ fault: error.message });
    throw error;
  });
  usePython.setState({ isUp: true, fault: undefined });
}
