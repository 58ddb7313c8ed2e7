import { answerByHand, type Preview } from "../../../paths/prompting/by-hand";
import type { Strategy } from "../../../paths/prompting/strategies";
import { requireValid } from "../../../paths/run/validity";
import { withFile } from "../../../project/project";
import type { App } from "../../kit/app";
import { notify } from "../../kit/messages";
import { showStatus } from "../../workspace/jobs";
import { settingsAtom } from "../../workspace/settings";
import { currentWorkspace, textOf } from "../../workspace/workspace";
import { requireAnalysis } from "../state/focus";
import { reusableProofs, runAndKeep, runVisibly } from "../state/running";
import { withTestsFile } from "../state/writing";
import { transcriptRecorder } from "./transcripts";

/** Takes the replies to a preview's prompt and to those that followed it, and runs the tests. */
export function takeReplies(
  app: App,
  strategy: Strategy,
  { exchange: first, earlier }: Preview,
  replies: string[],
): Promise<void> {
  return runAndKeep(app, async (job) => {
    const { workspace, testsPath, signal } = job;
    const analysis = requireAnalysis(job.focus);
    await requireValid(app.sandbox, testsPath, textOf(workspace, testsPath), signal);
    showStatus(app, "Reading the reply");
    const proving = { z3: app.z3, seconds: app.get(settingsAtom).budget, proofs: reusableProofs(workspace) };
    const onExchange = transcriptRecorder(app, job, analysis, strategy);
    const conversation = {
      ...job,
      analysis,
      earlier,
      onExchange,
      onNote: (text: string) => notify(app, text),
    };
    const path = analysis.paths.find(({ id }) => id === first.path);
    await withTestsFile(app, job, (tests) =>
      answerByHand({ ...conversation, tests }, strategy, path, replies, proving),
    );
    const files = withFile(workspace.files, testsPath, textOf(currentWorkspace(app), testsPath));
    return { run: await runVisibly(app, { ...workspace, files }, { signal }), files, proofs: proving.proofs };
  });
}
