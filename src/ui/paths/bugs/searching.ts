import { CannotRun } from "../../../base/errors";
import { withResult } from "../../../base/results";
import { type Analysis, tryAnalysis } from "../../../paths/analysis";
import { withFailingTests } from "../../../paths/bugs/failing-tests";
import { type BugSearch, compareVersions, findBugs } from "../../../paths/bugs/search";
import { standInsOf, withStandIns } from "../../../paths/solver/stand-ins";
import { recordTest } from "../../../paths/stepping/recording";
import { stepsOf } from "../../../paths/stepping/steps";
import { findFunction } from "../../../paths/syntax/functions";
import type { PythonModule } from "../../../paths/syntax/parser";
import { toTestFunction } from "../../../paths/test-file/naming";
import { revise } from "../../../paths/test-file/test-file";
import { describeProject, withFile } from "../../../project/project";
import type { Counterexample } from "../../../runtime/protocol";
import type { App } from "../../kit/app";
import { notify } from "../../kit/messages";
import { isBusyAtom, showStatus } from "../../workspace/jobs";
import { restrictionsAtom } from "../../workspace/restrictions";
import { searchLimits } from "../../workspace/settings";
import { undoable } from "../../workspace/undo";
import { currentWorkspace, select, testsPathOf, textOf, writeFile } from "../../workspace/workspace";
import { focusAtom, givenTerms, requireAnalysis, termsAtom } from "../state/focus";
import { reveal, revealInSource, tabAtom } from "../state/panes";
import { runOnSource, type SourceJob } from "../state/running";
import { baselineAtom } from "../state/terms";
import { showReplay } from "../stepping/state";
import { aboutOf, type BugReport, bugReportsAtom, pickedBugAtom, resultsOnlyAtom } from "./state";

const DEMONSTRATION = "test_counterexample";

export function pickBug(app: App, index: number | undefined, line?: number | null): void {
  select(app, undefined);
  app.set(pickedBugAtom, index);
  if (line) revealInSource(app, line);
}

async function search(
  app: App,
  work: (job: SourceJob & BugSearch, analysis: Analysis) => Promise<BugReport>,
): Promise<void> {
  if (app.get(restrictionsAtom).hideGenerators || app.get(isBusyAtom)) return;
  app.set(tabAtom, "bugs");
  await runOnSource(app, async (job) => {
    const analysis = requireAnalysis(job.focus);
    const onStatus = (status: string): void => showStatus(app, status);
    const value = await work({ ...job, ...searchLimits(app), z3: app.z3, onStatus }, analysis);
    app.set(bugReportsAtom, (all) => withResult(all, { ...aboutOf(job.workspace, analysis), value }));
    pickBug(app, 0, value.counterexamples[0]?.line);
  });
}

export function searchForBugs(app: App): Promise<void> {
  return search(app, findBugs);
}

/** Compares the focal function with another of the file, or else with itself as it was at the last Generate. */
export function compare(app: App, rival: string | undefined): Promise<void> {
  const [baseline, terms] = [app.get(baselineAtom), givenTerms(app.get(termsAtom))];
  return search(app, async (job, analysis) => {
    const { project } = job;
    const name = rival ?? analysis.focal.name;
    if (!rival && baseline === undefined)
      throw new CannotRun(
        "There is no earlier version yet. Press Generate tests before you change the code.",
      );
    const module: PythonModule = rival ? analysis.module : app.parse(baseline ?? "");
    const focal = findFunction(module.functions, name);
    if (!focal) throw new CannotRun(`The code had no function ${name} at the last Generate.`);
    const old = tryAnalysis(module, focal, { criterion: "minimal", ...terms });
    if (typeof old === "string") throw new CannotRun(old);
    const before = {
      project: { ...project, files: withFile(project.files, project.source, module.text) },
      analysis: old,
    };
    const [oldTitle, newTitle] = rival ? [rival, analysis.focal.name] : ["Before", "Now"];
    const versions = { old: { title: oldTitle, analysis: old }, new: { title: newTitle, analysis } };
    return { ...(await compareVersions(job, before, analysis, app.get(resultsOnlyAtom))), versions };
  });
}

/** The call runs as a test of its own, in place of the user's, since it may need fixtures. */
export function stepThroughBug(app: App, { demonstration, call }: Counterexample): Promise<void> {
  return runOnSource(app, async (job) => {
    const { parse, workspace, testsPath } = job;
    const { focal } = requireAnalysis(job.focus);
    if (!demonstration) return;
    const add = [{ tag: "", test: toTestFunction(demonstration, [DEMONSTRATION], ["A counterexample."]) }];
    const [bare, standIns] = [
      revise(parse, job.project, "", { add }),
      standInsOf(parse, textOf(workspace, testsPath)),
    ];
    const files = withFile(workspace.files, testsPath, standIns ? withStandIns(parse, bare, standIns) : bare);
    showStatus(app, "Recording the steps");
    const recording = await recordTest(
      { ...job, project: describeProject(files, workspace.source), focal },
      testsPath,
      DEMONSTRATION,
    );
    showReplay(app, workspace, focal.name, {
      recording,
      call: { kind: "counterexample", call },
      stepsIn: (graph) => stepsOf(graph, recording),
    });
    app.set(tabAtom, "step");
  });
}

export function addFailingTest(app: App, counterexample: Counterexample): void {
  const workspace = currentWorkspace(app);
  const [path, focal] = [testsPathOf(workspace), app.get(focusAtom).analysis?.focal];
  if (!focal) return;
  if (app.parse(textOf(workspace, path)).problem) {
    notify(app, "The test file is not valid Python, so no test can be added to it yet.");
    return;
  }
  const project = describeProject(workspace.files, workspace.source);
  const { text, written } = withFailingTests(app.parse, project, textOf(workspace, path), [
    [focal, counterexample],
  ]);
  const [source] = written.values();
  if (source === undefined) {
    notify(app, "The test file has that test already.");
    return;
  }
  undoable(app, "Added a test that fails until the code is mended.", () => writeFile(app, path, text));
  app.set(tabAtom, "tests");
  reveal(app, path, text.slice(0, Math.max(0, text.indexOf(source))).split("\n").length);
}
