import { atom } from "jotai/vanilla";
import { newId } from "../../../classroom/task";
import type { Exchange } from "../../../llm/exchange";
import { LlmError } from "../../../llm/llm";
import type { Experiment, Suite } from "../../../llm/records";
import { needsLlm, newExperiment, type Plan } from "../../../paths/experiment/plan";
import { runExperiment } from "../../../paths/experiment/run";
import { describeProject, testsPathFor, withFile } from "../../../project/project";
import { withoutResultsOf } from "../../../workspace/results";
import type { App } from "../../kit/app";
import { isLlmReady, openLlm, showFault } from "../../llm/llm";
import { runJob, showStatus } from "../../workspace/jobs";
import { startPython } from "../../workspace/python";
import { openWorkspace } from "../../workspace/session";
import { endpointOf, settingsAtom } from "../../workspace/settings";
import { offerUndo } from "../../workspace/undo";
import { currentWorkspace, openCountAtom, updateWorkspace } from "../../workspace/workspace";

/** The exchange that is under way. */
export const liveExchangeAtom = atom<Exchange | undefined>(undefined);

/** Writes the suites that an experiment lacks. What is on screen stays until the first of them is done. */
export async function continueExperiment(app: App, begun: Experiment): Promise<void> {
  if (needsLlm(begun) && !isLlmReady(app)) return;
  const [openCount, workspace] = [app.get(openCountAtom), currentWorkspace(app)];
  const replaced = begun.suites.length === 0 ? workspace.experiment : undefined;
  const undoId = newId();
  const keep = (experiment: Experiment): void => {
    if (app.get(openCountAtom) !== openCount) return;
    updateWorkspace(app, { experiment }, true);
    const before = { ...currentWorkspace(app), experiment: replaced };
    if (replaced) offerUndo(app, "Replaced the earlier run of the experiment.", before, undoId);
  };
  await runJob(app, { owner: "experiment", status: "Starting the experiment" }, async (signal) => {
    startPython(app).catch(() => {});
    const options = {
      sandbox: app.sandbox,
      parse: app.parse,
      z3: app.z3,
      signal,
      files: workspace.files,
      llm: needsLlm(begun) ? await openLlm(app) : undefined,
      seconds: app.get(settingsAtom).budget,
      onStatus: (status: string) => showStatus(app, status),
      onExchange: (exchange: Exchange) => app.set(liveExchangeAtom, exchange),
    };
    await runExperiment(options, begun, keep).catch((error) => {
      if (!(error instanceof LlmError)) throw error;
      showFault(app, error);
    });
  });
  app.set(liveExchangeAtom, undefined);
}

export function startExperiment(app: App, plan: Plan): Promise<void> {
  const { model } = endpointOf(app.get(settingsAtom));
  return continueExperiment(app, newExperiment(plan, model, currentWorkspace(app).files));
}

/** The workspace as it was stays behind as a draft, with any tests of the user's. */
export function openInPaths(app: App, { file, function: name, testFile }: Suite): void {
  const workspace = currentWorkspace(app);
  const files = withFile(workspace.files, testsPathFor(describeProject(workspace.files, file)), testFile);
  openWorkspace(app, {
    ...workspace,
    files,
    source: file,
    function: name,
    criterion: "minimal",
    split: false,
    view: undefined,
    selection: undefined,
    ...withoutResultsOf(workspace, file),
  });
}
