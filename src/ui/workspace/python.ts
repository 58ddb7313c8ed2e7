import { atom } from "jotai/vanilla";
import type { App } from "../kit/app";

/** `fault` is why the last try to start it failed. */
export const pythonAtom = atom<{ isUp: boolean; fault?: string }>({ isUp: false });

/** Starting Python runs none of the user's code. */
export async function startPython(app: App): Promise<void> {
  await app.sandbox.ready().catch((error: Error) => {
    app.update(pythonAtom, { fault: error.message });
    throw error;
  });
  app.update(pythonAtom, { isUp: true, fault: undefined });
}
