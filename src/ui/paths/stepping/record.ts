import { callFormOf } from "../../../paths/stepping/call";
import { recordInput, recordTest, wentAnotherWay } from "../../../paths/stepping/recording";
import { stepsOf } from "../../../paths/stepping/steps";
import { describeProject } from "../../../project/project";
import { resultsOf } from "../../../workspace/results";
import type { App } from "../../kit/app";
import { select, testsPathOf } from "../../workspace/workspace";
import { requireAnalysis } from "../state/focus";
import { tabAtom } from "../state/panes";
import { runOnSource } from "../state/running";
import { forgetReplay, showReplay, type TypedCall } from "./store";

export function stepThrough(app: App, name: string): Promise<void> {
  return runOnSource(app, async (workspace, focus, signal) => {
    const { focal, graph } = requireAnalysis(focus);
    const project = describeProject(workspace.files, workspace.source);
    const recording = await recordTest(
      { sandbox: app.sandbox, project, focal, signal },
      testsPathOf(workspace),
      name,
      resultsOf(workspace)?.run,
    );
    const verdict = focus.verdicts?.tests.find(({ test }) => test.name === name);
    const differs = verdict !== undefined && wentAnotherWay(graph, verdict, recording);
    const call = { kind: "test", name, outcome: recording.result?.outcome ?? "", differs } as const;
    select(app, { kind: "test", name });
    showReplay(app, workspace, focal.name, {
      recording,
      call,
      stepsIn: (shown) => stepsOf(shown, recording),
    });
    app.set(tabAtom, "step");
  });
}

export function tryInput(app: App, typed: TypedCall): Promise<void> {
  return runOnSource(app, async (workspace, focus, signal) => {
    const { module, focal } = requireAnalysis(focus);
    const project = describeProject(workspace.files, workspace.source);
    try {
      const recording = await recordInput(
        { sandbox: app.sandbox, project, focal, signal },
        callFormOf(module, focal),
        typed,
      );
      const { ending, output } = recording;
      const call = { kind: "input", ending: ending ?? { kind: "stopped", text: "" }, output } as const;
      select(app, undefined);
      showReplay(app, workspace, focal.name, {
        recording,
        call,
        stepsIn: (graph) => stepsOf(graph, recording),
      });
    } catch (error) {
      // The last call's path must not be taken for this one's.
      forgetReplay(app);
      throw error;
    }
  });
}
