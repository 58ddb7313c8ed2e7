import type { Learned } from "../../../races/learning/learn";
import type { App } from "../../kit/app";
import { tabAtom } from "../../paths/state/panes";
import { runOnSource } from "../../paths/state/running";
import { learnFromSource, searchAsLearned } from "../../races/learning/learning";
import { isBusyAtom, showStatus } from "../../workspace/jobs";
import { restrictionsAtom } from "../../workspace/restrictions";

/** Find races, as pressed in the Paths view. */
export async function findRacesInSource(app: App): Promise<void> {
  if (app.get(restrictionsAtom).hideGenerators || app.get(isBusyAtom)) return;
  app.set(tabAtom, "races");
  let learned: Learned | undefined;
  await runOnSource(app, async ({ project, focus, signal }) => {
    showStatus(app, "Learning what each call does");
    learned = await learnFromSource(app, project, focus.analysis?.focal.name ?? "", signal);
  });
  if (learned) await searchAsLearned(app, learned);
}
