import type { Exchange } from "../../../llm/records";
import { answerByHand, type Preview } from "../../../paths/prompting/by-hand";
import type { Strategy } from "../../../paths/prompting/strategies";
import { runTests } from "../../../paths/run/run";
import { requireValid } from "../../../paths/run/source";
import { describeProject, withFile } from "../../../project/project";
import type { App } from "../../kit/app";
import { notify } from "../../kit/messages";
import { showStatus } from "../../workspace/jobs";
import { settingsAtom } from "../../workspace/settings";
import { currentWorkspace, testsPathOf, textOf } from "../../workspace/workspace";
import { requireAnalysis } from "../state/focus";
import { perform, showPartial, standingProofs } from "../state/running";
import { beginTranscript, recordExchange } from "../state/transcripts";
import { writingTests } from "../state/writing";

/** Takes the replies to a preview's prompt and to those that followed it, and runs the tests. */
export function takeReplies(
  app: App,
  strategy: Strategy,
  { exchange: first, earlier }: Preview,
  replies: string[],
): Promise<void> {
  return perform(app, async (workspace, focus, signal) => {
    const [analysis, path] = [requireAnalysis(focus), testsPathOf(workspace)];
    await requireValid(app.sandbox, path, textOf(workspace, path), signal);
    showStatus(app, "Reading the reply");
    const project = describeProject(workspace.files, workspace.source);
    const proving = {
      z3: app.z3,
      seconds: app.get(settingsAtom).budget,
      proofs: [...standingProofs(workspace)],
    };
    const onExchange = (exchange: Exchange): void => recordExchange(app, analysis, strategy, exchange);
    beginTranscript(app, analysis, strategy, (exchange) => exchange.path !== first.path);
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
          onExchange,
          onNote: (text) => notify(app, text),
        },
        strategy,
        analysis.paths.find(({ id }) => id === first.path),
        replies,
        proving,
      ),
    );
    const files = withFile(workspace.files, path, textOf(currentWorkspace(app), path));
    const run = await runTests(app.sandbox, { ...project, files }, path, {
      signal,
      onProgress: (partial, total) => showPartial(app, partial, total),
    });
    return { run, files, proofs: proving.proofs };
  });
}
