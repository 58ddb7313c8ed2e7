// Python is over half of the tab's memory. It is let go while nobody is there, and started again at the first sign of them.

import type { App } from "../kit/app";
import { isBusyAtom } from "./jobs";
import { pythonAtom, startPython } from "./python";

const AWAY_MS = 90_000;
const SIGNS = ["pointermove", "pointerdown", "keydown", "wheel", "focus"];

export function startResting(app: App): void {
  let timer: ReturnType<typeof setTimeout> | undefined;
  let isResting = false;
  const rest = (): void => {
    if (app.get(isBusyAtom) || !app.get(pythonAtom).isUp || !app.sandbox.rest()) return;
    isResting = true;
    app.update(pythonAtom, { isUp: false });
  };
  const notice = (): void => {
    clearTimeout(timer);
    timer = setTimeout(rest, AWAY_MS);
    if (isResting) startPython(app).catch(() => {});
    isResting = false;
  };
  for (const type of SIGNS)
    app.window?.addEventListener(type, notice, { capture: true, passive: true, signal: app.closed });
  app.watch(isBusyAtom, notice);
  app.watch(pythonAtom, ({ isUp }) => isUp && notice());
}
