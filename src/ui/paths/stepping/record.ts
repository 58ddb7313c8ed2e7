import { callFormOf } from "../../../paths/stepping/call";
import { recordInput, recordTest, wentAnotherWay } from "../../../paths/stepping/recording";
import { describeProject } from "../../../project/project";
import { runOnSource } from "../../workspace/jobs";
import { sandbox } from "../../workspace/python";
import { select, testsPathOf } from "../../workspace/workspace";
import { requireAnalysis } from "../state/focus";
import { usePanes } from "../state/panes";
import { type Typed, useStepping } from "./store";

export function stepThrough(name: string): Promise<void> {
  return runOnSource(async (workspace, focus, signal) => {
    const { module, focal, graph } = requireAnalysis(focus);
    const project = describeProject(workspace.files, workspace.source);
    const recording = await recordTest(
      { sandbox, project, focal, signal },
      testsPathOf(workspace),
      name,
      workspace.results?.run,
    );
    const verdict = focus.verdicts?.tests.find(({ test }) => test.name === name);
    const differs = verdict !== undefined && wentAnotherWay(graph, verdict, recording);
    const subject = { kind: "test", name, outcome: recording.result?.outcome ?? "", differs } as const;
    select({ kind: "test", name });
    useStepping.setState({
      replay: { text: module.text, focal: focal.name, recording, subject },
      index: 0,
      isLit: true,
    });
    usePanes.setState({ tab: "step" });
  });
}

export function tryInput(typed: Typed): Promise<void> {
  return runOnSource(async (workspace, focus, signal) => {
    const { module, focal } = requireAnalysis(focus);
    const project = describeProject(workspace.files, workspace.source);
    try {
      const recording = await recordInput(
        { sandbox, project, focal, signal },
        callFormOf(module, focal),
        typed,
      );
      const { ending, output } = recording;
      const subject = { kind: "input", ending: ending ?? { kind: "stopped", text: "" }, output } as const;
      const replay = { text: module.text, focal: focal.name, recording, subject };
      select(undefined);
      useStepping.setState({ replay, index: Number.POSITIVE_INFINITY, isLit: true });
    } catch (error) {
      // The last call's path must not be taken for this one's.
      useStepping.setState({ replay: undefined });
      throw error;
    }
  });
}
