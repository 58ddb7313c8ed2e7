import { create } from "zustand";
import { generateTests } from "../../generate/generate";
import type { Exchange } from "../../generate/symprompt";
import { describeProject, withFile } from "../../judge/project";
import { type Proof, proofsAbout } from "../../judge/proofs";
import { proveMissed } from "../../judge/prover";
import { CannotRun, type Run, runTests, type TestRun } from "../../judge/run";
import { requireValid } from "../../judge/source";
import { connectLlm } from "../../llm/connect";
import { endpointProblem } from "../../llm/llm";
import { tidySource } from "../../paths/syntax/tidy";
import { revisionOf, type Workspace } from "../../workspace/schema";
import { type Focus, useFocus } from "./focus";
import { clearMessages, notify, showError } from "./messages";
import { usePanes } from "./panes";
import { parse } from "./parser";
import { sandbox, startPython, usePython, z3 } from "./python";
import { useSettings } from "./settings";
import { currentWorkspace, testsPathOf, textOf, updateWorkspace, useWorkspace, writeFile } from "./workspace";

interface JobState {
  /** What is going on, if anything is. */
  status: string | undefined;
  /** The results of a run that is under way, or was stopped. */
  partial: TestRun[] | undefined;
  exchanges: Exchange[];
  /** What pytest printed when it could not run the tests. */
  failureOutput: string;
}

const IDLE: JobState = { status: undefined, partial: undefined, exchanges: [], failureOutput: "" };

export const useJob = create<JobState>(() => IDLE);

let running: AbortController | undefined;

export function stop(): void {
  running?.abort();
}

useWorkspace.subscribe(({ opening, workspace }, before) => {
  if (opening !== before.opening) stop();
  if (opening !== before.opening || workspace.source !== before.workspace.source)
    useJob.setState({ ...IDLE, status: useJob.getState().status });
  else if (!running && workspace.files !== before.workspace.files) useJob.setState({ partial: undefined });
});

function showStatus(status: string): void {
  useJob.setState({ status });
}

function showPartial(partial: TestRun[], total: number): void {
  useJob.setState({ partial, status: `Running the tests: ${partial.length} of ${total}` });
}

/** Proofs rest on the source alone, so they outlast any change to the tests. */
function standingProofs(workspace: Workspace): Proof[] {
  const { results, source } = workspace;
  return results?.fromSender ? [] : proofsAbout(textOf(workspace, source), results?.proofs);
}

/** Starts Python and checks the source, then does the work and keeps its results. */
async function perform(
  work: (
    workspace: Workspace,
    focus: Focus,
    signal: AbortSignal,
  ) => Promise<{ run: Run; files: Workspace["files"]; proofs: Proof[] }>,
): Promise<void> {
  if (running) return;
  running = new AbortController();
  const { signal } = running;
  const { opening } = useWorkspace.getState();
  clearMessages();
  useJob.setState({
    partial: undefined,
    failureOutput: "",
    status: usePython.getState().isUp ? "Checking the code" : "Starting Python",
  });
  try {
    const { source } = currentWorkspace();
    if (!source.endsWith(".py")) throw new CannotRun(`${source} is not a Python file. Open one to test it.`);
    writeFile(source, tidySource(textOf(currentWorkspace(), source)));
    const [workspace, focus] = [currentWorkspace(), useFocus.getState()];
    startPython().catch(() => {});
    await requireValid(sandbox, source, textOf(workspace, source), signal);
    const { run, files, proofs } = await work(workspace, focus, signal);
    updateWorkspace({ results: { source, revision: revisionOf(files), run, proofs } });
    useJob.setState({ partial: undefined });
  } catch (error) {
    if (!signal.aborted) showError(error);
    else if (useWorkspace.getState().opening === opening) notify("Stopped. What was finished is kept.");
    if (error instanceof CannotRun) useJob.setState({ failureOutput: error.output });
  } finally {
    running = undefined;
    useJob.setState({ status: undefined });
  }
}

export function run(): Promise<void> {
  return perform(async (workspace, { analysis, isBehind }, signal) => {
    const path = testsPathOf(workspace);
    const tests = textOf(workspace, path);
    if (!tests.trim())
      throw new CannotRun("There are no tests yet. Press Generate tests, or write some in the Tests pane.");
    await requireValid(sandbox, path, tests, signal);
    useJob.setState({ status: "Running the tests" });
    const project = describeProject(workspace.files, workspace.source);
    const run = await runTests(sandbox, project, path, { signal, onProgress: showPartial });
    const result = { run, files: workspace.files, proofs: standingProofs(workspace) };
    // Anyone can write a proof into a link, so a sender's are made again and not taken over.
    if (!analysis || isBehind || !workspace.results?.fromSender || !workspace.results.proofs?.length)
      return result;
    const options = { seconds: useSettings.getState().budget, signal, onStatus: showStatus, onNote: notify };
    return { ...result, proofs: await proveMissed(z3, [analysis], run, parse(tests), options) };
  });
}

export async function generate({ stub = false } = {}): Promise<void> {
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
    useJob.setState({ exchanges: [] });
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
        useJob.setState(({ exchanges }) => ({
          exchanges: [...exchanges.filter((each) => each.path !== exchange.path), exchange],
        })),
    });
    return { run, proofs, files: withFile(workspace.files, path, text) };
  });
}
