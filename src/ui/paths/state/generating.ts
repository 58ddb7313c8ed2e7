import { CannotRun } from "../../../base/errors";
import type { Exchange } from "../../../llm/records";
import { generateTests, type Tested } from "../../../paths/generate/generate";
import { NOT_ASKED } from "../../../paths/prompting/strategies";
import { runTests } from "../../../paths/run/run";
import { describeProject, withFile } from "../../../project/project";
import type { Workspace } from "../../../workspace/schema";
import type { App } from "../../kit/app";
import { notify } from "../../kit/messages";
import { announceUsage, isLlmReady, openLlm, showFault } from "../../llm/llm";
import { isBusyAtom, showStatus } from "../../workspace/jobs";
import { restrictionsAtom } from "../../workspace/restrictions";
import { settingsAtom } from "../../workspace/settings";
import { currentWorkspace, hasFile, openAtom, testsPathOf, textOf } from "../../workspace/workspace";
import { offerAtom } from "./changes";
import { requireAnalysis } from "./focus";
import { panesAtom } from "./panes";
import { perform, showPartial, standingProofs } from "./running";
import { beginTranscript, recordExchange } from "./transcripts";
import { writingTests } from "./writing";

interface Wishes {
  stub?: boolean;
  rewrite?: boolean;
}

function showNote(app: App, note: string): void {
  const offer = { label: "Write the tests anew", run: () => void generate(app, { rewrite: true }) };
  notify(app, note, note.endsWith(NOT_ASKED) ? offer : undefined);
}

/** If the user typed meanwhile, the run was not of the file that they now see. */
async function withTyping(
  app: App,
  workspace: Workspace,
  tested: Tested,
  signal: AbortSignal,
): Promise<Tested> {
  const path = testsPathOf(workspace);
  const text = textOf(currentWorkspace(app), path);
  if (text === tested.text || app.parse(text).problem) return tested;
  const project = describeProject(withFile(workspace.files, path, text), workspace.source);
  try {
    return {
      ...tested,
      text,
      run: await runTests(app.sandbox, project, path, {
        signal,
        onProgress: (partial, total) => showPartial(app, partial, total),
      }),
    };
  } catch (error) {
    // It may be half typed.
    if (error instanceof CannotRun) return tested;
    throw error;
  }
}

function generateOnce(app: App, { stub, rewrite }: Wishes): Promise<void> {
  const { generator, budget, strategy } = app.get(settingsAtom);
  app.update(offerAtom, { updates: [] });
  return perform(app, async (workspace, focus, signal) => {
    const analysis = requireAnalysis(focus);
    const { files, source } = workspace;
    if (generator !== "solver") beginTranscript(app, analysis, strategy);
    const onExchange = (exchange: Exchange): void => recordExchange(app, analysis, strategy, exchange);
    const tested = await writingTests(
      app,
      workspace,
      signal,
      async (tests) =>
        generateTests({
          sandbox: app.sandbox,
          z3: app.z3,
          proofs: standingProofs(workspace),
          parse: app.parse,
          module: analysis.module,
          signal,
          project: describeProject(files, source),
          analyses: [analysis],
          tests,
          llm: generator === "solver" ? undefined : { model: await openLlm(app), strategy, onExchange },
          useSolver: generator !== "llm",
          stub,
          rewrite,
          seconds: budget,
          seed: 0,
          onStatus: (status) => showStatus(app, status),
          onNote: (note) => showNote(app, note),
          onResults: (partial, total) => showPartial(app, partial, total),
        }),
      rewrite ? `Wrote the tests of ${analysis.focal.name} anew.` : undefined,
    );
    app.update(offerAtom, { source, text: textOf(workspace, source), updates: tested.updates ?? [] });
    if (generator !== "solver") announceUsage(app);
    if (tested.fault) showFault(app, tested.fault);
    const { run, text, proofs } = await withTyping(app, workspace, tested, signal);
    return { run, proofs, files: withFile(files, testsPathOf(workspace), text) };
  });
}

export async function generate(app: App, wishes: Wishes = {}): Promise<void> {
  if (app.get(restrictionsAtom).hideGenerators || app.get(isBusyAtom)) return;
  const { generator } = app.get(settingsAtom);
  if (generator !== "solver" && !isLlmReady(app)) return;
  // Whoever is watching the prompts stays with them.
  if (generator === "solver" || app.get(panesAtom).tab !== "prompt") app.update(panesAtom, { tab: "tests" });

  // Renaming the file stops the job, whose tests would import the old name. It then goes on under the new one.
  const { source } = currentWorkspace(app);
  let newName: string | undefined;
  const unsubscribe = app.watch(openAtom, ({ workspace, openCount }, { workspace: before, ...old }) => {
    const isNewName = !hasFile(workspace, source) && !hasFile(before, workspace.source);
    const isSameText = textOf(workspace, workspace.source) === textOf(before, source);
    if (openCount === old.openCount && before.source === source && isNewName && isSameText)
      newName = workspace.source;
  });
  await generateOnce(app, wishes).finally(unsubscribe);
  if (currentWorkspace(app).source === newName) await generate(app, wishes);
}
