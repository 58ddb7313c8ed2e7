import type { App } from "../../kit/app";
import { displayAtom } from "../../workspace/display";
import { currentWorkspace } from "../../workspace/workspace";
import { focusAtom } from "./focus";

/** A hidden tab draws nothing, and neither does a graph that is too large. */
const LONGEST_WAIT_MS = 2000;

let announce = (): void => {};
const drawn = new Promise<void>((resolve) => {
  announce = resolve;
});

/** Called as the frame is being made, which is shown only afterwards. */
export function announceGraph(): void {
  setTimeout(announce);
}

/** What is heavy waits for this, so that the line is free for the first thing worth seeing. */
export async function afterFirstGraph(app: App): Promise<void> {
  const isShown =
    (currentWorkspace(app).view ?? "paths") === "paths" && app.get(displayAtom).panes.includes("graph");
  if (!isShown || !app.get(focusAtom).shownAnalysis) return;
  await Promise.race([drawn, new Promise((resolve) => setTimeout(resolve, LONGEST_WAIT_MS))]);
}
