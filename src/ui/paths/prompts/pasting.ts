import type { Exchange } from "../../../llm/records";
import { answerByHand, type Preview } from "../../../paths/prompting/by-hand";
import type { Strategy } from "../../../paths/prompting/strategies";
import { runTests } from "../../../paths/run/run";
import { requireValid } from "../../../paths/run/source";
import { describeProject, withFile } from "../../../project/project";
import { notify } from "../../kit/messages";
import { perform, showPartial, showStatus, standingProofs } from "../../workspace/jobs";
import { parse } from "../../workspace/parser";
import { sandbox, z3 } from "../../workspace/python";
import { useSettings } from "../../workspace/settings";
import { currentWorkspace, testsPathOf, textOf } from "../../workspace/workspace";
import { requireAnalysis } from "../state/focus";
import { beginTranscript, recordExchange } from "../state/transcripts";
import { writingTests } from "../state/writing";

/** Takes the replies to a preview's prompt and to those that followed it, and runs the tests. */
export function takeReplies(
  strategy: Strategy,
  { exchange: first, earlier }: Preview,
  replies: string[],
): Promise<void> {
  return perform(async (workspace, focus, signal) => {
    const [analysis, path] = [requireAnalysis(focus), testsPathOf(workspace)];
    await requireValid(sandbox, path, textOf(workspace, path), signal);
    showStatus("Reading the reply");
    const project = describeProject(workspace.files, workspace.source);
    const proving = { z3, seconds: useSettings.getState().budget, proofs: [...standingProofs(workspace)] };
    const onExchange = (exchange: Exchange): void => recordExchange(analysis, strategy, exchange);
    beginTranscript(analysis, strategy, (exchange) => exchange.path !== first.path);
    await writingTests(workspace, signal, (tests) =>
      answerByHand(
        { sandbox, parse, project, analysis, tests, signal, earlier, onExchange, onNote: notify },
        strategy,
        analysis.paths.find(({ id }) => id === first.path),
        replies,
        proving,
      ),
    );
    const files = withFile(workspace.files, path, textOf(currentWorkspace(), path));
    const run = await runTests(sandbox, { ...project, files }, path, { signal, onProgress: showPartial });
    return { run, files, proofs: proving.proofs };
  });
}
