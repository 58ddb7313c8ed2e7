import { atom } from "jotai/vanilla";
import type { App } from "../../kit/app";
import { loadMonaco } from "../../kit/editor/LazyEditor";
import { isNarrow } from "../../kit/narrow";
import { displayAtom } from "../../workspace/display";
import { currentWorkspace } from "../../workspace/workspace";
import { focusAtom } from "./focus";

/** A hidden tab draws nothing, and neither does a graph that is too large. */
const LONGEST_WAIT_MS = 2000;

export const isGraphDrawnAtom = atom(false);

/** Monaco is larger than all the rest of the page, so its download must not delay the first graph. */
export async function loadEditor(app: App): Promise<void> {
  const isShown =
    !isNarrow() &&
    (currentWorkspace(app).view ?? "paths") === "paths" &&
    app.get(displayAtom).panes.includes("graph");
  if (isShown && app.get(focusAtom).shownAnalysis && !app.get(isGraphDrawnAtom))
    await new Promise((resolve) => {
      // The graph is reported while its frame is being drawn, so this waits for the frame to be shown.
      app.watch(isGraphDrawnAtom, () => setTimeout(resolve));
      setTimeout(resolve, LONGEST_WAIT_MS);
    });
  await loadMonaco(app);
}
