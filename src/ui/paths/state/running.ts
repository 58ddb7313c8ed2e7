import { atom } from "jotai/vanilla";
import { CannotRun } from "../../../base/errors";
import { MARKING_SEED } from "../../../classroom/seed";
import { isEdgesFile } from "../../../paths/bare/read";
import { type Proof, proofsAbout } from "../../../paths/proof/proofs";
import { proveMissed } from "../../../paths/proof/prover";
import { type Run, runTests, type TestRun } from "../../../paths/run/run";
import { requireValid } from "../../../paths/run/source";
import { describeProject } from "../../../project/project";
import { tidySource } from "../../../project/tidy/tidy";
import { filesDigest, type Results, type Workspace } from "../../../workspace/schema";
import type { App } from "../../kit/app";
import { notify } from "../../kit/messages";
import { isBusyAtom, type Job, runJob, showStatus } from "../../workspace/jobs";
import { pythonAtom, startPython } from "../../workspace/python";
import { settingsAtom } from "../../workspace/settings";
import {
  currentWorkspace,
  hasFile,
  openAtom,
  testsPathOf,
  textOf,
  updateWorkspace,
  workspaceAtom,
  writeFile,
} from "../../workspace/workspace";
import { type Focus, focusAtom } from "./focus";

interface Progress {
  /** The file that the last job was about. */
  source?: string;
  /** The results of a run that is under way, or was stopped. */
  partial: TestRun[] | undefined;
  /** What pytest printed when it could not run the tests. */
  failureOutput: string;
}

const NO_PROGRESS: Progress = { partial: undefined, failureOutput: "" };

export const progressAtom = atom(NO_PROGRESS);

export function startRunning(app: App): void {
  app.watch(openAtom, ({ openCount, workspace }, before) => {
    if (openCount !== before.openCount || workspace.source !== before.workspace.source)
      app.update(progressAtom, NO_PROGRESS);
    else if (!app.get(isBusyAtom) && workspace.files !== before.workspace.files)
      app.update(progressAtom, { partial: undefined });
  });
}

export function showPartial(app: App, partial: TestRun[], total: number): void {
  if (app.get(progressAtom).source === currentWorkspace(app).source) app.update(progressAtom, { partial });
  showStatus(app, `Running the tests: ${partial.length} of ${total}`);
}

/** Proofs rest on the source alone, so they outlast any change to the tests. */
export function standingProofs(workspace: Workspace): Proof[] {
  const { results, source } = workspace;
  return results?.fromSender ? [] : proofsAbout(textOf(workspace, source), results?.proofs);
}

type SourceWork<T> = (workspace: Workspace, focus: Focus, signal: AbortSignal) => Promise<T>;

/** Starts Python and checks the source, then does the work. */
export function runOnSource(app: App, work: SourceWork<void>): Promise<void> {
  const { source } = currentWorkspace(app);
  const job: Job = {
    owner: "paths",
    status: app.get(pythonAtom).isUp ? "Checking the code" : "Starting Python",
    whyStop: (get) => !hasFile(get(workspaceAtom), source) && `${source} was renamed or removed`,
  };
  return runJob(app, job, async (signal) => {
    app.set(progressAtom, { ...NO_PROGRESS, source });
    if (isEdgesFile(source)) throw new CannotRun("A bare graph has no code to run.");
    if (!source.endsWith(".py")) throw new CannotRun(`${source} is not a Python file. Open one to test it.`);
    for (const path of [source, testsPathOf(currentWorkspace(app))])
      writeFile(app, path, tidySource(textOf(currentWorkspace(app), path)));
    const [workspace, focus] = [currentWorkspace(app), app.get(focusAtom)];
    startPython(app).catch(() => {});
    try {
      await requireValid(app.sandbox, source, textOf(workspace, source), signal);
      await work(workspace, focus, signal);
    } catch (error) {
      if (error instanceof CannotRun) app.update(progressAtom, { failureOutput: error.output });
      throw error;
    }
  });
}

type RunListener = (results: Results, signal: AbortSignal) => Promise<void>;

const runListenersAtom = atom<RunListener[]>([]);

/** The listener's work is a part of the job, so it shows a status and can be stopped. */
export function afterEachRun(app: App, listener: RunListener): void {
  app.set(runListenersAtom, (listeners) => [...listeners, listener]);
}

/** Does work that ends in a run, and keeps its results. */
export function perform(
  app: App,
  work: SourceWork<{ run: Run; files: Workspace["files"]; proofs: Proof[] }>,
): Promise<void> {
  return runOnSource(app, async (workspace, focus, signal) => {
    const { run, files, proofs } = await work(workspace, focus, signal);
    signal.throwIfAborted();
    const results = { source: workspace.source, revision: filesDigest(files), run, proofs };
    updateWorkspace(app, { results });
    app.update(progressAtom, { partial: undefined });
    for (const listener of app.get(runListenersAtom)) await listener(results, signal);
  });
}

export function run(app: App): Promise<void> {
  return perform(app, async (workspace, { analysis, isBehind }, signal) => {
    const path = testsPathOf(workspace);
    const tests = textOf(workspace, path);
    if (!tests.trim())
      throw new CannotRun("There are no tests yet. Press Generate tests, or write some in the Tests pane.");
    await requireValid(app.sandbox, path, tests, signal);
    showStatus(app, "Running the tests");
    const project = describeProject(workspace.files, workspace.source);
    const seed = workspace.exercise ? MARKING_SEED : undefined;
    const run = await runTests(app.sandbox, project, path, {
      signal,
      seed,
      onProgress: (partial, total) => showPartial(app, partial, total),
    });
    const result = { run, files: workspace.files, proofs: standingProofs(workspace) };
    // Anyone can write a proof into a link, so a sender's are made again and not taken over.
    if (!analysis || isBehind || !workspace.results?.fromSender || !workspace.results.proofs?.length)
      return result;
    const options = {
      seconds: app.get(settingsAtom).budget,
      signal,
      onStatus: (status: string) => showStatus(app, status),
      onNote: (text: string) => notify(app, text),
    };
    return { ...result, proofs: await proveMissed(app.z3, [analysis], run, app.parse(tests), options) };
  });
}
