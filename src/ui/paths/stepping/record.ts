import { callFormOf } from "../../../paths/stepping/call";
import { recordInput, recordTest, wentAnotherWay } from "../../../paths/stepping/recording";
import { describeProject } from "../../../project/project";
import type { App } from "../../kit/app";
import { select, testsPathOf } from "../../workspace/workspace";
import { requireAnalysis } from "../state/focus";
import { panesAtom } from "../state/panes";
import { runOnSource } from "../state/running";
import { steppingAtom, type Typed } from "./store";

export function stepThrough(app: App, name: string): Promise<void> {
  return runOnSource(app, async (workspace, focus, signal) => {
    const { module, focal, graph } = requireAnalysis(focus);
    const project = describeProject(workspace.files, workspace.source);
    const recording = await recordTest(
      { sandbox: app.sandbox, project, focal, signal },
      testsPathOf(workspace),
      name,
      workspace.results?.run,
    );
    const verdict = focus.verdicts?.tests.find(({ test }) => test.name === name);
    const differs = verdict !== undefined && wentAnotherWay(graph, verdict, recording);
    const subject = { kind: "test", name, outcome: recording.result?.outcome ?? "", differs } as const;
    select(app, { kind: "test", name });
    app.update(steppingAtom, {
      replay: { text: module.text, focal: focal.name, recording, subject },
      index: 0,
      isLit: true,
    });
    app.update(panesAtom, { tab: "step" });
  });
}

export function tryInput(app: App, typed: Typed): Promise<void> {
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
      const subject = { kind: "input", ending: ending ?? { kind: "stopped", text: "" }, output } as const;
      const replay = { text: module.text, focal: focal.name, recording, subject };
      select(app, undefined);
      app.update(steppingAtom, { replay, index: Number.POSITIVE_INFINITY, isLit: true });
    } catch (error) {
      // The last call's path must not be taken for this one's.
      app.update(steppingAtom, { replay: undefined });
      throw error;
    }
  });
}
