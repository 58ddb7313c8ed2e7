import { CannotRun } from "../../../base/errors";
import { describeUsage } from "../../../llm/meter";
import type { GenerationResult } from "../../../paths/generate/generate";
import { NOT_ASKED } from "../../../paths/prompting/strategies";
import type { TestsFile } from "../../../paths/run/context";
import { withFile } from "../../../project/project";
import type { App } from "../../kit/app";
import { notify } from "../../kit/messages";
import { isLlmReady, openLlm, showFault, usageAtom } from "../../llm/llm";
import { isBusyAtom, showStatus } from "../../workspace/jobs";
import { restrictionsAtom } from "../../workspace/restrictions";
import { searchLimits, settingsAtom } from "../../workspace/settings";
import { currentWorkspace, hasFile, openAtom, textOf } from "../../workspace/workspace";
import { transcriptRecorder } from "../prompts/transcripts";
import { offerUpdates } from "./changes";
import { requireAnalysis } from "./focus";
import { tabAtom } from "./panes";
import { reusableProofs, runAndKeep, runVisibly, type SourceJob, showPartial } from "./running";
import { keepBaseline } from "./terms";
import { withTestsFile } from "./writing";

interface GenerateOptions {
  stub?: boolean;
  rewrite?: boolean;
}

function showNote(app: App, note: string): void {
  const offer = { label: "Write the tests anew", run: () => void generate(app, { rewrite: true }) };
  notify(app, note, note.endsWith(NOT_ASKED) ? offer : undefined);
}

function announceUsage(app: App): void {
  const usage = app.get(usageAtom);
  const action = { label: "Read its prompts and replies", run: () => app.set(tabAtom, "prompt") };
  if (usage && app.get(tabAtom) !== "prompt") notify(app, `The LLM took ${describeUsage(usage)}.`, action);
}

/** If the user typed meanwhile, the run was not of the file that they now see. */
async function rerunIfEdited(app: App, job: SourceJob, tested: GenerationResult): Promise<GenerationResult> {
  const { workspace, testsPath: path, signal } = job;
  const text = textOf(currentWorkspace(app), path);
  if (text === tested.text || app.parse(text).problem) return tested;
  const edited = { ...workspace, files: withFile(workspace.files, path, text) };
  try {
    return { ...tested, text, run: await runVisibly(app, edited, { signal }) };
  } catch (error) {
    // The user's test may be half typed, so the generator's own run stands.
    if (error instanceof CannotRun) return tested;
    throw error;
  }
}

function generateOnce(app: App, { stub, rewrite }: GenerateOptions): Promise<void> {
  const { generator, pathsOnly, strategy } = app.get(settingsAtom);
  offerUpdates(app, currentWorkspace(app), []);
  return runAndKeep(app, async (job) => {
    const { workspace, testsPath } = job;
    const analysis = requireAnalysis(job.focus);
    const onExchange = transcriptRecorder(app, job, analysis, strategy);
    const { generateTests } = await import("../../../paths/generate/generate");
    const write = async (tests: TestsFile): Promise<GenerationResult> =>
      generateTests({
        ...job,
        z3: app.z3,
        proofs: reusableProofs(workspace),
        module: analysis.module,
        analyses: [analysis],
        tests,
        llm: generator === "solver" ? undefined : { model: await openLlm(app), strategy, onExchange },
        useSolver: generator !== "llm",
        stub,
        rewrite,
        pathsOnly,
        ...searchLimits(app),
        onStatus: (status) => showStatus(app, status),
        onNote: (note) => showNote(app, note),
        onResults: (partial, total) => showPartial(app, partial, total),
      });
    const undoLabel = rewrite ? `Wrote the tests of ${analysis.focal.name} anew.` : undefined;
    const tested = await withTestsFile(app, job, write, undoLabel);
    offerUpdates(app, workspace, tested.updates ?? []);
    // If the behaviour has changed, the code before the change is the one worth comparing with.
    if (!tested.updates?.some(({ kind }) => kind === "changed")) keepBaseline(app, workspace);
    if (generator !== "solver") announceUsage(app);
    if (tested.fault) showFault(app, tested.fault);
    const { run, text, proofs } = await rerunIfEdited(app, job, tested);
    return { run, proofs, files: withFile(workspace.files, testsPath, text) };
  });
}

export async function generate(app: App, options: GenerateOptions = {}): Promise<void> {
  if (app.get(restrictionsAtom).hideGenerators || app.get(isBusyAtom)) return;
  const { generator } = app.get(settingsAtom);
  if (generator !== "solver" && !isLlmReady(app)) return;
  // A user who is watching the LLM's prompts stays on that tab.
  if (generator === "solver" || app.get(tabAtom) !== "prompt") app.set(tabAtom, "tests");

  // Renaming the file stops the job, whose tests would import the old name. It then goes on under the new one.
  const { source } = currentWorkspace(app);
  let newName: string | undefined;
  const unsubscribe = app.watch(openAtom, ({ workspace, openCount }, { workspace: before, ...old }) => {
    const isNewName = !hasFile(workspace, source) && !hasFile(before, workspace.source);
    const isSameText = textOf(workspace, workspace.source) === textOf(before, source);
    if (openCount === old.openCount && before.source === source && isNewName && isSameText)
      newName = workspace.source;
  });
  await generateOnce(app, options).finally(unsubscribe);
  if (currentWorkspace(app).source === newName) await generate(app, options);
}
