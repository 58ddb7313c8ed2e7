import { withSuiteFor } from "../../../paths/run/suite";
import { callFormOf } from "../../../paths/stepping/call";
import { recordInput, recordTest, wentAnotherWay } from "../../../paths/stepping/recording";
import { stepsOf } from "../../../paths/stepping/steps";
import type { Recording } from "../../../runtime/protocol";
import { resultsOf } from "../../../workspace/results";
import type { App } from "../../kit/app";
import { select } from "../../workspace/workspace";
import { requireAnalysis } from "../state/focus";
import { tabAtom } from "../state/panes";
import { runOnSource, type SourceJob } from "../state/running";
import { forgetReplay, type Replay, showReplay, type TypedCall } from "./state";

function show(app: App, { workspace, focus }: SourceJob, recording: Recording, call: Replay["call"]): void {
  const replay: Replay = { recording, call, stepsIn: (graph) => stepsOf(graph, recording) };
  select(app, call.kind === "test" ? { kind: "test", name: call.name } : undefined);
  showReplay(app, workspace, requireAnalysis(focus).focal.name, replay);
}

export function stepThrough(app: App, name: string): Promise<void> {
  return runOnSource(app, async (job) => {
    const { focal, graph } = requireAnalysis(job.focus);
    const recording = await recordTest(
      { ...job, project: withSuiteFor(job.project, [name]), focal },
      job.testsPath,
      name,
      resultsOf(job.workspace)?.run,
    );
    const verdict = job.focus.verdicts?.tests.find(({ test }) => test.name === name);
    const differs = verdict !== undefined && wentAnotherWay(graph, verdict, recording);
    show(app, job, recording, { kind: "test", name, outcome: recording.result?.outcome ?? "", differs });
    app.set(tabAtom, "step");
  });
}

export function tryInput(app: App, typed: TypedCall): Promise<void> {
  return runOnSource(app, async (job) => {
    const { module, focal } = requireAnalysis(job.focus);
    try {
      const recording = await recordInput({ ...job, focal }, callFormOf(module, focal), typed);
      const { ending, output } = recording;
      show(app, job, recording, { kind: "input", ending: ending ?? { kind: "stopped", text: "" }, output });
    } catch (error) {
      // The last call's path must not be taken for this one's.
      forgetReplay(app);
      throw error;
    }
  });
}
