import { startFollowingSource } from "../classroom/author/follow-source";
import { markAfterRun } from "../classroom/slots";
import { type App, emptyApp, type Services } from "../kit/app";
import { loadEditor } from "../paths/state/first-graph";
import { afterRunAtom } from "../paths/state/running";
import { sourceErrorAtom, startSyntaxCheck } from "../paths/state/syntax-check";
import { StubOffer } from "../paths/tests/StubOffer";
import { startFollowingFiles } from "../races/learning/follow-file";
import { startAutosave } from "../workspace/autosave";
import { startDisplay } from "../workspace/display";
import { stop } from "../workspace/jobs";
import { startLinks } from "../workspace/links";
import { openLastDraft, startForkNotices } from "../workspace/open-draft";
import { startPackages } from "../workspace/packages/start";
import { startResting } from "../workspace/resting";
import { startSettings, startTheme } from "../workspace/settings";
import { type Slots, slotsAtom } from "../workspace/slots";
import { startOffline } from "./offline/offline";
import type { PageSite } from "./offline/site";

const SLOTS: Slots = {
  sourceError: sourceErrorAtom,
  Remedies: StubOffer,
  gradeHandIns: async (app, files) => (await import("../classroom/grading/grading")).takeHandIns(app, files),
  openNetFiles: async (app, files) => (await import("../nets/open")).openNetFiles(app, files),
};

export interface PageServices extends Services {
  site: PageSite;
}

/** Opens the first workspace, and in a page starts what needs a browser. */
async function openFirstWorkspace(app: App, site: PageSite | undefined): Promise<void> {
  await openLastDraft(app);
  await startLinks(app);
  startForkNotices(app);
  if (!site) return;
  startDisplay(app);
  startOffline(app, site);
  startPackages(app);
  startResting(app);
  // Python is ten times the editor's size, and would hold it up on a slow line.
  void loadEditor(app).then(() => {
    startSyntaxCheck(app);
    // It is small, and a connection that drops later then leaves Generate working.
    import("../../paths/generate/generate").catch(() => {});
  });
}

/**
 * Makes an app and starts its features. Two apps share only the services that they are given. `ready` settles once
 * the last draft, and any link over it, is open.
 */
export function createApp(services: Services | PageServices): App & { ready: Promise<void> } {
  const app = emptyApp(services);
  app.set(slotsAtom, SLOTS);
  app.set(afterRunAtom, [markAfterRun]);
  for (const feature of [startSettings, startAutosave, startFollowingSource, startFollowingFiles])
    app.start(feature);
  app.closed.addEventListener("abort", () => stop(app));
  const site = "site" in services ? services.site : undefined;
  if (site) startTheme(app);
  return Object.assign(app, { ready: openFirstWorkspace(app, site) });
}
