import { answerByHand, type Preview } from "../../../paths/prompting/by-hand";
import type { Strategy } from "../../../paths/prompting/strategies";
import { requireValid } from "../../../paths/run/source";
import { describeProject, withFile } from "../../../project/project";
import type { App } from "../../kit/app";
import { notify } from "../../kit/messages";
import { showStatus } from "../../workspace/jobs";
import { settingsAtom } from "../../workspace/settings";
import { currentWorkspace, testsPathOf, textOf } from "../../workspace/workspace";
import { requireAnalysis } from "../state/focus";
import { runAndKeep, runVisibly, standingProofs } from "../state/running";
import { transcriptRecorder } from "../state/transcripts";
import { writingTests } from "../state/writing";

/** Takes the replies to a preview's prompt and to those that followed it, and runs the tests. */
export function takeReplies(
  app: App,
  strategy: Strategy,
  { exchange: first, earlier }: Preview,
  replies: string[],
): Promise<void> {
  return runAndKeep(app, async (workspace, focus, signal) => {
    const [analysis, path] = [requireAnalysis(focus), testsPathOf(workspace)];
    await requireValid(app.sandbox, path, textOf(workspace, path), signal);
    showStatus(app, "Reading the reply");
    const project = describeProject(workspace.files, workspace.source);
    const proving = {
      z3: app.z3,
      seconds: app.get(settingsAtom).budget,
      proofs: [...standingProofs(workspace)],
    };
    await writingTests(app, workspace, signal, (tests) =>
      answerByHand(
        {
          sandbox: app.sandbox,
          parse: app.parse,
          project,
          analysis,
          tests,
          signal,
          earlier,
          onExchange: transcriptRecorder(app, workspace, analysis, strategy, signal),
          onNote: (text) => notify(app, text),
        },
        strategy,
        analysis.paths.find(({ id }) => id === first.path),
        replies,
        proving,
      ),
    );
    const files = withFile(workspace.files, path, textOf(currentWorkspace(app), path));
    const run = await runVisibly(app, { ...workspace, files }, { signal });
    return { run, files, proofs: proving.proofs };
  });
}
