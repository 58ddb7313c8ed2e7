import type { Results } from "../../workspace/schema";
import type { App } from "../kit/app";
import { currentWorkspace } from "../workspace/workspace";

/** Fills the slot that follows a run. Only a student's exercise loads the marking. */
export async function markAfterRun(app: App, results: Results, signal: AbortSignal): Promise<void> {
  const { exercise } = currentWorkspace(app);
  if (exercise && !exercise.isAuthor)
    await (await import("./student/checking")).markRun(app, results, signal);
}
