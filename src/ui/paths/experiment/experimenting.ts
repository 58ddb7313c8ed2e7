import { create } from "zustand";
import { newId } from "../../../classroom/exercise";
import { LlmError } from "../../../llm/llm";
import type { Exchange, Experiment, Suite } from "../../../llm/records";
import { needsLlm, newExperiment, type Plan } from "../../../paths/experiment/plan";
import { runExperiment } from "../../../paths/experiment/run";
import { describeProject, testsPathFor, withFile } from "../../../project/project";
import { isLlmReady, openLlm, showFault } from "../../llm/llm";
import { runJob, showStatus } from "../../workspace/jobs";
import { parse } from "../../workspace/parser";
import { sandbox, startPython, z3 } from "../../workspace/python";
import { openWorkspace } from "../../workspace/session";
import { endpointOf, useSettings } from "../../workspace/settings";
import { offerUndo } from "../../workspace/undo";
import { currentWorkspace, updateWorkspace, useWorkspace } from "../../workspace/workspace";

/** The exchange that is under way. */
export const useLive = create<{ exchange: Exchange | undefined }>(() => ({ exchange: undefined }));

/** Writes the suites that an experiment lacks. What is on screen stays until the first of them is done. */
export async function carryOut(begun: Experiment): Promise<void> {
  if (needsLlm(begun) && !isLlmReady()) return;
  const { opening, workspace } = useWorkspace.getState();
  const replaced = begun.suites.length === 0 ? workspace.experiment : undefined;
  const undoId = newId();
  const keep = (experiment: Experiment): void => {
    if (useWorkspace.getState().opening !== opening) return;
    updateWorkspace({ experiment }, true);
    if (replaced)
      offerUndo(
        "Replaced the earlier run of the experiment.",
        { ...currentWorkspace(), experiment: replaced },
        undoId,
      );
  };
  await runJob("Starting the experiment", async (signal) => {
    startPython().catch(() => {});
    const laboratory = {
      sandbox,
      parse,
      z3,
      signal,
      files: workspace.files,
      llm: needsLlm(begun) ? await openLlm() : undefined,
      seconds: useSettings.getState().budget,
      onStatus: showStatus,
      onExchange: (exchange: Exchange) => useLive.setState({ exchange }),
    };
    await runExperiment(laboratory, begun, keep).catch((error) => {
      if (!(error instanceof LlmError)) throw error;
      showFault(error);
    });
  });
  useLive.setState({ exchange: undefined });
}

export function begin(plan: Plan): Promise<void> {
  return carryOut(newExperiment(plan, endpointOf(useSettings.getState()).model, currentWorkspace().files));
}

/** The workspace as it was stays behind as a draft, with any tests of the user's. */
export function openInPaths({ file, function: name, testFile }: Suite): void {
  const workspace = currentWorkspace();
  const files = withFile(workspace.files, testsPathFor(describeProject(workspace.files, file)), testFile);
  openWorkspace({
    ...workspace,
    files,
    source: file,
    function: name,
    criterion: "minimal",
    split: false,
    view: undefined,
    selection: undefined,
    results: undefined,
  });
}
