import { create } from "zustand";
import { CannotRun } from "../../base/errors";
import { MARKING_SEED } from "../../classroom/seed";
import { isEdgesFile } from "../../paths/bare/read";
import { type Proof, proofsAbout } from "../../paths/proof/proofs";
import { proveMissed } from "../../paths/proof/prover";
import { type Run, runTests, type TestRun } from "../../paths/run/run";
import { requireValid } from "../../paths/run/source";
import { describeProject } from "../../project/project";
import { tidySource } from "../../project/tidy/tidy";
import { filesDigest, type Results, type Workspace } from "../../workspace/schema";
import { clearMessages, notify, showError } from "../kit/messages";
import { type Focus, useFocus } from "../paths/state/focus";
import { parse } from "./parser";
import { sandbox, startPython, usePython, z3 } from "./python";
import { useSettings } from "./settings";
import { currentWorkspace, testsPathOf, textOf, updateWorkspace, useWorkspace, writeFile } from "./workspace";

interface JobState {
  /** What is going on, if anything is. */
  status: string | undefined;
  /** The results of a run that is under way, or was stopped. */
  partial: TestRun[] | undefined;
  /** What pytest printed when it could not run the tests. */
  failureOutput: string;
}

const IDLE: JobState = { status: undefined, partial: undefined, failureOutput: "" };

export const useJob = create<JobState>(() => IDLE);

let running: AbortController | undefined;
/** The file that the running job is about, if it is about one. */
let subject: string | undefined;

export function hasFile({ files }: Workspace, path: string): boolean {
  return files.some((file) => file.path === path);
}

export function stop(): void {
  running?.abort();
}

useWorkspace.subscribe(({ opening, workspace }, before) => {
  if (opening !== before.opening || (subject !== undefined && !hasFile(workspace, subject))) stop();
  if (opening !== before.opening || workspace.source !== before.workspace.source)
    useJob.setState({ ...IDLE, status: useJob.getState().status });
  else if (!running && workspace.files !== before.workspace.files) useJob.setState({ partial: undefined });
});

export function showStatus(status: string): void {
  useJob.setState({ status });
}

export function showPartial(partial: TestRun[], total: number): void {
  const isShown = subject === undefined || subject === currentWorkspace().source;
  const status = `Running the tests: ${partial.length} of ${total}`;
  useJob.setState({ partial: isShown ? partial : undefined, status });
}

/** Proofs rest on the source alone, so they outlast any change to the tests. */
export function standingProofs(workspace: Workspace): Proof[] {
  const { results, source } = workspace;
  return results?.fromSender ? [] : proofsAbout(textOf(workspace, source), results?.proofs);
}

/** Does one long piece of work at a time, with a status, Stop, and any error shown. */
export async function runJob(status: string, work: (signal: AbortSignal) => Promise<void>): Promise<void> {
  if (running) return;
  running = new AbortController();
  const { signal } = running;
  const { opening } = useWorkspace.getState();
  clearMessages();
  useJob.setState({ partial: undefined, failureOutput: "", status });
  try {
    await work(signal);
  } catch (error) {
    if (!signal.aborted) showError(error);
    else if (useWorkspace.getState().opening === opening) {
      const isGone = subject !== undefined && !hasFile(currentWorkspace(), subject);
      notify(
        isGone ? `Stopped, since ${subject} was renamed or removed.` : "Stopped. What was finished is kept.",
      );
    }
    if (error instanceof CannotRun) useJob.setState({ failureOutput: error.output });
  } finally {
    [running, subject] = [undefined, undefined];
    useJob.setState({ status: undefined });
  }
}

type SourceWork<T> = (workspace: Workspace, focus: Focus, signal: AbortSignal) => Promise<T>;

/** Starts Python and checks the source, then does the work. */
export function runOnSource(work: SourceWork<void>): Promise<void> {
  return runJob(usePython.getState().isUp ? "Checking the code" : "Starting Python", async (signal) => {
    const { source } = currentWorkspace();
    if (isEdgesFile(source)) throw new CannotRun("A bare graph has no code to run.");
    if (!source.endsWith(".py")) throw new CannotRun(`${source} is not a Python file. Open one to test it.`);
    subject = source;
    for (const path of [source, testsPathOf(currentWorkspace())])
      writeFile(path, tidySource(textOf(currentWorkspace(), path)));
    const [workspace, focus] = [currentWorkspace(), useFocus.getState()];
    startPython().catch(() => {});
    await requireValid(sandbox, source, textOf(workspace, source), signal);
    await work(workspace, focus, signal);
  });
}

type RunListener = (results: Results, signal: AbortSignal) => Promise<void>;

const runListeners: RunListener[] = [];

/** The listener's work is a part of the job, so it shows a status and can be stopped. */
export function afterEachRun(listener: RunListener): void {
  runListeners.push(listener);
}

/** Does work that ends in a run, and keeps its results. */
export function perform(
  work: SourceWork<{ run: Run; files: Workspace["files"]; proofs: Proof[] }>,
): Promise<void> {
  return runOnSource(async (workspace, focus, signal) => {
    const { run, files, proofs } = await work(workspace, focus, signal);
    signal.throwIfAborted();
    const results = { source: workspace.source, revision: filesDigest(files), run, proofs };
    updateWorkspace({ results });
    useJob.setState({ partial: undefined });
    for (const listener of runListeners) await listener(results, signal);
  });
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
    const seed = workspace.exercise ? MARKING_SEED : undefined;
    const run = await runTests(sandbox, project, path, { signal, seed, onProgress: showPartial });
    const result = { run, files: workspace.files, proofs: standingProofs(workspace) };
    // Anyone can write a proof into a link, so a sender's are made again and not taken over.
    if (!analysis || isBehind || !workspace.results?.fromSender || !workspace.results.proofs?.length)
      return result;
    const options = { seconds: useSettings.getState().budget, signal, onStatus: showStatus, onNote: notify };
    return { ...result, proofs: await proveMissed(z3, [analysis], run, parse(tests), options) };
  });
}
