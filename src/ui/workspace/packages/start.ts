import { needsOf } from "../../../packages/needs";
import { projectOfWorkspace } from "../../../workspace/project";
import type { App } from "../../kit/app";
import { currentWorkspace, openCountAtom, testsPathOf, workspaceAtom } from "../workspace";
import { offerAtom } from "./state";

const PAUSE_MS = 500;

/** Keeps the sandbox's packages, and the offer, in step with the open workspace. */
export function startPackages(app: App): void {
  const { packages } = app;
  if (!packages) return;
  packages.pins = () => app.get(workspaceAtom).packages ?? [];
  let timer: ReturnType<typeof setTimeout> | undefined;
  const look = async (): Promise<void> => {
    const workspace = currentWorkspace(app);
    const needs = needsOf(app.parse, projectOfWorkspace(workspace), testsPathOf(workspace));
    if (needs.length === 0 && !workspace.packages) app.set(offerAtom, undefined);
    else await (await import("./installing")).updateOffer(app);
  };
  const lookLater = (): void => {
    clearTimeout(timer);
    // With no connection there is no offer, and a run still names what is missing.
    timer = setTimeout(() => look().catch(() => {}), PAUSE_MS);
  };
  app.watch(workspaceAtom, (now, before) => {
    if (now.files !== before.files || now.source !== before.source || now.packages !== before.packages)
      lookLater();
  });
  app.watch(openCountAtom, () => {
    app.set(offerAtom, undefined);
    // What a package did as it was imported stays in its Python, and must not reach another workspace.
    if (packages.wereUsed) app.sandbox.renew();
    packages.wereUsed = false;
  });
  lookLater();
}
