import { atom } from "jotai/vanilla";
import { CannotRun } from "../../../base/errors";
import { MARKING_SEED } from "../../../classroom/seed";
import { type Proof, proofsAbout } from "../../../paths/proof/proofs";
import { type Run, type RunOptions, runTests, type TestRun } from "../../../paths/run/run";
import { requireValid } from "../../../paths/run/validity";
import { isEdgesFile, type Project, testsPathFor } from "../../../project/project";
import { tidySource } from "../../../project/tidy/tidy";
import { projectOfWorkspace } from "../../../workspace/project";
import { newResults, resultsOf, withResults } from "../../../workspace/results";
import { filesDigest, type Results, type Workspace } from "../../../workspace/schema";
import type { App } from "../../kit/app";
import { atomPer, shallowAtom } from "../../kit/atoms";
import { notify } from "../../kit/messages";
import { isBusyAtom, type Job, runJob, showStatus } from "../../workspace/jobs";
import { pythonAtom, startPython } from "../../workspace/python";
import { settingsAtom } from "../../workspace/settings";
import {
  currentWorkspace,
  hasFile,
  openCountAtom,
  testsPathOf,
  textOf,
  updateWorkspace,
  workspaceAtom,
  writeFile,
} from "../../workspace/workspace";
import { addMissingImports } from "../source/assistant";
import { type Focus, filesAtom, focusAtom, sourcePathAtom } from "./focus";

/** What the last job gave short of whole results. */
interface Progress {
  /** The tests that have run so far, or had when it was stopped. */
  partial?: TestRun[];
  /** What pytest printed when it could not run the tests. */
  failureOutput?: string;
}

/** `inputs` is known only once the job has ended, since a job may write the tests. */
const lastProgressAtom = atomPer(openCountAtom, (): Progress & { source?: string; inputs?: string } => ({}));

export const progressAtom = shallowAtom((get): Progress => {
  const { source, inputs, partial, failureOutput } = get(lastProgressAtom);
  if (source !== get(sourcePathAtom)) return {};
  const isStale = partial && inputs && inputs !== filesDigest(get(filesAtom));
  return { partial: isStale ? undefined : partial, failureOutput };
});

/** Runs the tests of `source`, and shows each result as it comes. */
export function runVisibly(
  app: App,
  workspace: Pick<Workspace, "files" | "source" | "exercise">,
  options: RunOptions,
): Promise<Run> {
  const project = projectOfWorkspace(workspace);
  const [path, { exercise }] = [testsPathFor(project), workspace];
  // A student's own run is as the one that is marked.
  const own = exercise?.tasks[exercise.current]?.mode === "code" ? [path, project.source] : [path];
  const guard = exercise && !exercise.isAuthor ? { own, secret: [] } : undefined;
  return runTests(app.sandbox, { ...project, guard }, path, {
    ...options,
    onProgress: (partial, total) => showPartial(app, partial, total),
  });
}

export function showPartial(app: App, partial: TestRun[], total: number): void {
  app.update(lastProgressAtom, { partial });
  showStatus(app, `Running the tests: ${partial.length} of ${total}`);
}

/** Proofs rest on the source alone, so they outlast any change to the tests. */
export function reusableProofs(workspace: Workspace): Proof[] {
  const results = resultsOf(workspace);
  return results?.fromSender ? [] : proofsAbout(textOf(workspace, workspace.source), results?.proofs);
}

/** What a job on the open file starts from. It can be spread into the options of the core's functions. */
export interface SourceJob extends Pick<App, "sandbox" | "parse"> {
  workspace: Workspace;
  focus: Focus;
  project: Project;
  testsPath: string;
  signal: AbortSignal;
}

/** Starts Python and checks the source, then does the work. */
export function runOnSource(app: App, work: (job: SourceJob) => Promise<void>): Promise<void> {
  const { source } = currentWorkspace(app);
  const job: Job = {
    owner: "paths",
    status: app.get(pythonAtom).isUp ? "Checking the code" : "Starting Python",
    whyStop: (get) => !hasFile(get(workspaceAtom), source) && `${source} was renamed or removed`,
  };
  return runJob(app, job, async (signal) => {
    app.set(lastProgressAtom, { source });
    if (isEdgesFile(source)) throw new CannotRun("A bare graph has no code to run.");
    if (!source.endsWith(".py")) throw new CannotRun(`${source} is not a Python file. Open one to test it.`);
    for (const path of [source, testsPathOf(currentWorkspace(app))])
      writeFile(app, path, tidySource(textOf(currentWorkspace(app), path)));
    const [workspace, focus] = [currentWorkspace(app), app.get(focusAtom)];
    const [{ sandbox, parse }, project] = [app, projectOfWorkspace(workspace)];
    startPython(app).catch(() => {});
    try {
      await requireValid(sandbox, source, textOf(workspace, source), signal);
      await work({ sandbox, parse, workspace, focus, project, testsPath: testsPathFor(project), signal });
    } catch (error) {
      if (error instanceof CannotRun) app.update(lastProgressAtom, { failureOutput: error.output });
      throw error;
    } finally {
      app.update(lastProgressAtom, { inputs: filesDigest(currentWorkspace(app).files) });
    }
  });
}

/** A slot for what follows each run. It is a part of the job, so it shows a status and can be stopped. */
export const afterRunAtom = atom<((app: App, results: Results, signal: AbortSignal) => Promise<void>)[]>([]);

/** Does work that ends in a run, and keeps its results. */
export function runAndKeep(
  app: App,
  work: (job: SourceJob) => Promise<{ run: Run; files: Workspace["files"]; proofs: Proof[] }>,
): Promise<void> {
  return runOnSource(app, async (job) => {
    const { workspace, signal } = job;
    const { run, files, proofs } = await work(job);
    signal.throwIfAborted();
    const results = newResults(files, { source: workspace.source, run, proofs });
    updateWorkspace(app, withResults(currentWorkspace(app), results));
    app.update(lastProgressAtom, { partial: undefined });
    for (const step of app.get(afterRunAtom)) await step(app, results, signal);
  });
}

export function run(app: App): Promise<void> {
  if (!app.get(isBusyAtom)) addMissingImports(app);
  return runAndKeep(app, async ({ workspace, project, focus: { analysis, isBehind }, testsPath, signal }) => {
    const tests = textOf(workspace, testsPath);
    if (!tests.trim() && !project.suite)
      throw new CannotRun("There are no tests yet. Press Generate tests, or write some in the Tests pane.");
    await requireValid(app.sandbox, testsPath, tests, signal);
    showStatus(app, "Running the tests");
    const seed = workspace.exercise ? MARKING_SEED : undefined;
    const run = await runVisibly(app, workspace, { signal, seed });
    const result = { run, files: workspace.files, proofs: reusableProofs(workspace) };
    // Anyone can write a proof into a link, so a sender's are made again and not taken over.
    const old = resultsOf(workspace);
    if (!analysis || isBehind || !old?.fromSender || !old.proofs?.length) return result;
    const options = {
      parse: app.parse,
      seconds: app.get(settingsAtom).budget,
      signal,
      onStatus: (status: string) => showStatus(app, status),
      onNote: (text: string) => notify(app, text),
    };
    const { proveMissed } = await import("../../../paths/proof/prover");
    return { ...result, proofs: await proveMissed(app.z3, [analysis], run, app.parse(tests), options) };
  });
}
