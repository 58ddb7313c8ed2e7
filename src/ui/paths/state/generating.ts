import { CannotRun } from "../../../base/errors";
import type { Exchange } from "../../../llm/records";
import { generateTests, type Tested } from "../../../paths/generate/generate";
import { NOT_ASKED } from "../../../paths/prompting/strategies";
import { runTests } from "../../../paths/run/run";
import { describeProject, withFile } from "../../../project/project";
import type { Workspace } from "../../../workspace/schema";
import { notify } from "../../kit/messages";
import { announceUsage, isLlmReady, openLlm, showFault } from "../../llm/llm";
import { hasFile, perform, showPartial, showStatus, standingProofs, useJob } from "../../workspace/jobs";
import { parse } from "../../workspace/parser";
import { sandbox, z3 } from "../../workspace/python";
import { useRestrictions } from "../../workspace/restrictions";
import { useSettings } from "../../workspace/settings";
import { currentWorkspace, testsPathOf, textOf, useWorkspace } from "../../workspace/workspace";
import { useOffer } from "./changes";
import { requireAnalysis } from "./focus";
import { usePanes } from "./panes";
import { beginTranscript, recordExchange } from "./transcripts";
import { writingTests } from "./writing";

interface Wishes {
  stub?: boolean;
  rewrite?: boolean;
}

function showNote(note: string): void {
  const offer = { label: "Write the tests anew", run: () => void generate({ rewrite: true }) };
  notify(note, note.endsWith(NOT_ASKED) ? offer : undefined);
}

/** If the user typed meanwhile, the run was not of the file that they now see. */
async function withTyping(workspace: Workspace, tested: Tested, signal: AbortSignal): Promise<Tested> {
  const path = testsPathOf(workspace);
  const text = textOf(currentWorkspace(), path);
  if (text === tested.text || parse(text).problem) return tested;
  const project = describeProject(withFile(workspace.files, path, text), workspace.source);
  try {
    return {
      ...tested,
      text,
      run: await runTests(sandbox, project, path, { signal, onProgress: showPartial }),
    };
  } catch (error) {
    // It may be half typed.
    if (error instanceof CannotRun) return tested;
    throw error;
  }
}

function generateOnce({ stub, rewrite }: Wishes): Promise<void> {
  const { generator, budget, strategy } = useSettings.getState();
  useOffer.setState({ updates: [] });
  return perform(async (workspace, focus, signal) => {
    const analysis = requireAnalysis(focus);
    const { files, source } = workspace;
    if (generator !== "solver") beginTranscript(analysis, strategy);
    const onExchange = (exchange: Exchange): void => recordExchange(analysis, strategy, exchange);
    const tested = await writingTests(
      workspace,
      signal,
      async (tests) =>
        generateTests({
          sandbox,
          z3,
          proofs: standingProofs(workspace),
          parse,
          module: analysis.module,
          signal,
          project: describeProject(files, source),
          analyses: [analysis],
          tests,
          llm: generator === "solver" ? undefined : { model: await openLlm(), strategy, onExchange },
          useSolver: generator !== "llm",
          stub,
          rewrite,
          seconds: budget,
          seed: 0,
          onStatus: showStatus,
          onNote: showNote,
          onResults: showPartial,
        }),
      rewrite ? `Wrote the tests of ${analysis.focal.name} anew.` : undefined,
    );
    useOffer.setState({ source, text: textOf(workspace, source), updates: tested.updates ?? [] });
    if (generator !== "solver") announceUsage();
    if (tested.fault) showFault(tested.fault);
    const { run, text, proofs } = await withTyping(workspace, tested, signal);
    return { run, proofs, files: withFile(files, testsPathOf(workspace), text) };
  });
}

export async function generate(wishes: Wishes = {}): Promise<void> {
  if (useRestrictions.getState().hideGenerators || useJob.getState().status !== undefined) return;
  const { generator } = useSettings.getState();
  if (generator !== "solver" && !isLlmReady()) return;
  // Whoever is watching the prompts stays with them.
  if (generator === "solver" || usePanes.getState().tab !== "prompt") usePanes.setState({ tab: "tests" });

  // Renaming the file stops the job, whose tests would import the old name. It then goes on under the new one.
  const { source } = currentWorkspace();
  let newName: string | undefined;
  const unsubscribe = useWorkspace.subscribe(({ workspace, opening }, { workspace: before, ...old }) => {
    const isNewName = !hasFile(workspace, source) && !hasFile(before, workspace.source);
    const isSameText = textOf(workspace, workspace.source) === textOf(before, source);
    if (opening === old.opening && before.source === source && isNewName && isSameText)
      newName = workspace.source;
  });
  await generateOnce(wishes).finally(unsubscribe);
  if (currentWorkspace().source === newName) await generate(wishes);
}
