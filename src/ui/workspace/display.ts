import { atom } from "jotai/vanilla";
import { orUndefined } from "../../base/or-undefined";
import { type Display, PANES, readDisplay, withDisplay } from "../../workspace/links/display";
import type { App } from "../kit/app";
import { atomPer, atomPerApp, type StateAtom, shallowAtom } from "../kit/atoms";
import { openCountAtom, workspaceAtom } from "./workspace";

/** Changes whenever another list of paths or requirements is shown. */
const listAtom = shallowAtom((get) => {
  const { function: focal, criterion } = get(workspaceAtom);
  return [get(openCountAtom), focal, criterion];
});

/** `list` is the one for which the options were chosen. The address's own options have none until a list is shown. */
const chosenAtom = atomPerApp<{ display: Display; list?: unknown }>((app) => ({
  display: readDisplay(app.window?.location.search ?? ""),
}));

/** The display options. When paths are revealed one by one, each new list starts with none shown. */
export const displayAtom: StateAtom<Display> = atom(
  (get) => {
    const { display, list } = get(chosenAtom);
    return display.reveal && list && list !== get(listAtom) ? { ...display, reveal: 0 } : display;
  },
  (get, set, next) => {
    const display = typeof next === "function" ? next(get(displayAtom)) : next;
    set(chosenAtom, { display, list: get(listAtom) });
  },
);

/** Beside an exercise, large type leaves no room for four panes. The list is the one to go, and a press brings it back. */
export function startPresenting(app: App): void {
  const { panes } = app.get(displayAtom);
  const isCrowded = app.get(workspaceAtom).exercise && panes.length === PANES.length;
  app.update(displayAtom, {
    present: true,
    panes: isCrowded ? panes.filter((pane) => pane !== "paths") : panes,
  });
}

/** Hand-ins are no part of any workspace, so the grading table lies over whichever view is open. */
export const isGradingAtom = atomPer(openCountAtom, () => false);

/** A sandboxed frame may not change its address, and does well enough without. */
function replaceAddress(app: App, address: string): void {
  orUndefined(() => app.window?.history.replaceState(null, "", address));
}

/** Once the work is the user's own, a reload must bring back the draft and not the link. */
export function forgetLink(app: App): void {
  const location = app.window?.location;
  if (location?.hash) replaceAddress(app, location.pathname + location.search);
}

/** Keeps the address in step with the options. Start it once the link's workspace is open. */
export function startDisplay(app: App): void {
  // This ties the address's `reveal` to the list that the link opened.
  app.update(displayAtom, {});
  document.documentElement.toggleAttribute("data-presenting", app.get(displayAtom).present);
  app.watch(displayAtom, (display) => {
    document.documentElement.toggleAttribute("data-presenting", display.present);
    replaceAddress(app, withDisplay(location.href, display) + location.hash);
  });
}
