import { create } from "zustand";
import { generateTests } from "../../generate/generate";
import type { Exchange } from "../../generate/symprompt";
import { describeProject, withFile } from "../../judge/project";
import { CannotRun } from "../../judge/run";
import { connectLlm } from "../../llm/connect";
import { endpointProblem } from "../../llm/llm";
import { perform, showPartial, showStatus, standingProofs } from "./jobs";
import { notify, showError } from "./messages";
import { usePanes } from "./panes";
import { parse } from "./parser";
import { sandbox, z3 } from "./python";
import { useRestrictions } from "./restrictions";
import { useSettings } from "./settings";
import { currentWorkspace, testsPathOf, textOf, useWorkspace, writeFile } from "./workspace";

export const useExchanges = create<{ exchanges: Exchange[] }>(() => ({ exchanges: [] }));

useWorkspace.subscribe(({ opening, workspace }, before) => {
  if (opening !== before.opening || workspace.source !== before.workspace.source)
    useExchanges.setState({ exchanges: [] });
});

export async function generate({ stub = false } = {}): Promise<void> {
  if (useRestrictions.getState().hideGenerators) return;
  const { generator, budget, baseUrl, model, key } = useSettings.getState();
  const endpoint = { baseUrl: baseUrl.trim(), model: model.trim(), key: key.trim() };
  if (generator !== "solver" && endpointProblem(endpoint)) {
    showError("An LLM needs a base URL and a model. Enter them in Settings, or choose the built-in solver.");
    return usePanes.setState({ settingsOpen: true });
  }
  usePanes.setState({ tab: "tests" });
  await perform(async (workspace, { module, analysis, refusal, isBehind }, signal) => {
    if (!module || !analysis || isBehind)
      throw new CannotRun(refusal ?? "There is no function to test. Paste or type a def into the source.");
    const path = testsPathOf(workspace);
    useExchanges.setState({ exchanges: [] });
    const { run, text, proofs } = await generateTests({
      sandbox,
      z3,
      proofs: standingProofs(workspace),
      parse,
      module,
      signal,
      project: describeProject(workspace.files, workspace.source),
      analyses: [analysis],
      tests: { path, read: () => textOf(currentWorkspace(), path), write: (text) => writeFile(path, text) },
      llm: generator === "solver" ? undefined : await connectLlm(endpoint),
      useSolver: generator !== "llm",
      stub,
      seconds: budget,
      seed: 0,
      onStatus: showStatus,
      onNote: notify,
      onResults: showPartial,
      onExchange: (exchange) =>
        useExchanges.setState(({ exchanges }) => ({
          exchanges: [...exchanges.filter((each) => each.path !== exchange.path), exchange],
        })),
    });
    return { run, proofs, files: withFile(workspace.files, path, text) };
  });
}
