import { atom } from "jotai/vanilla";
import type { App } from "../../kit/app";
import { loadMonaco } from "../../kit/editor/LazyEditor";
import { displayAtom } from "../../workspace/display";
import { currentWorkspace } from "../../workspace/workspace";
import { focusAtom } from "./focus";

/** A hidden tab draws nothing, and neither does a graph that is too large. */
const LONGEST_WAIT_MS = 2000;

const firstGraphAtom = atom(() => {
  let resolve = (): void => {};
  const drawn = new Promise<void>((settle) => {
    resolve = settle;
  });
  return { drawn, resolve };
});

/** Called while the frame is being drawn, so it waits for the frame to be shown. */
export function announceGraph(app: App): void {
  setTimeout(app.get(firstGraphAtom).resolve);
}

/** Monaco is larger than all the rest of the page, so its download must not delay the first graph. */
export async function loadEditor(app: App): Promise<void> {
  const isShown =
    (currentWorkspace(app).view ?? "paths") === "paths" && app.get(displayAtom).panes.includes("graph");
  if (isShown && app.get(focusAtom).shownAnalysis)
    await Promise.race([
      app.get(firstGraphAtom).drawn,
      new Promise((resolve) => setTimeout(resolve, LONGEST_WAIT_MS)),
    ]);
  await loadMonaco(app);
}
