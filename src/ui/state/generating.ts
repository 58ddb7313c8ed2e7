import { generateTests } from "../../generate/generate";
import { describeProject, withFile } from "../../judge/project";
import type { Exchange } from "../../llm/records";
import { requireAnalysis } from "./focus";
import { perform, showPartial, showStatus, standingProofs } from "./jobs";
import { announceUsage, isLlmReady, openLlm, showFault } from "./llm";
import { notify } from "./messages";
import { usePanes } from "./panes";
import { parse } from "./parser";
import { sandbox, z3 } from "./python";
import { useRestrictions } from "./restrictions";
import { useSettings } from "./settings";
import { beginTranscript, recordExchange } from "./transcripts";
import { liveTestsOf } from "./workspace";

export async function generate({ stub = false } = {}): Promise<void> {
  if (useRestrictions.getState().hideGenerators) return;
  const { generator, budget, strategy } = useSettings.getState();
  if (generator !== "solver" && !isLlmReady()) return;
  // Whoever is watching the prompts stays with them.
  if (generator === "solver" || usePanes.getState().tab !== "prompt") usePanes.setState({ tab: "tests" });
  await perform(async (workspace, focus, signal) => {
    const [analysis, tests] = [requireAnalysis(focus), liveTestsOf(workspace)];
    if (generator !== "solver") beginTranscript(analysis, strategy);
    const onExchange = (exchange: Exchange): void => recordExchange(analysis, strategy, exchange);
    const { run, text, proofs, fault } = await generateTests({
      sandbox,
      z3,
      proofs: standingProofs(workspace),
      parse,
      module: analysis.module,
      signal,
      project: describeProject(workspace.files, workspace.source),
      analyses: [analysis],
      tests,
      llm: generator === "solver" ? undefined : { model: await openLlm(), strategy, onExchange },
      useSolver: generator !== "llm",
      stub,
      seconds: budget,
      seed: 0,
      onStatus: showStatus,
      onNote: notify,
      onResults: showPartial,
    });
    if (generator !== "solver") announceUsage();
    if (fault) showFault(fault);
    return { run, proofs, files: withFile(workspace.files, tests.path, text) };
  });
}
