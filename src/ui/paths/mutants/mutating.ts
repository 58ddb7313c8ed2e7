import { CannotRun } from "../../../base/errors";
import { withResult } from "../../../base/results";
import { currentTask } from "../../../classroom/schema";
import { counts } from "../../../classroom/task";
import { killMutants } from "../../../paths/mutation/killing";
import { type Mutant, mutantsOf } from "../../../paths/mutation/mutants";
import { judgeMutants, type MutantVerdict } from "../../../paths/mutation/run";
import type { Run } from "../../../paths/run/run";
import { requireValid } from "../../../paths/run/validity";
import { resultsOf } from "../../../workspace/results";
import { filesDigest, type Workspace } from "../../../workspace/schema";
import type { App } from "../../kit/app";
import { notify } from "../../kit/messages";
import { showStatus } from "../../workspace/jobs";
import { searchLimits } from "../../workspace/settings";
import { currentWorkspace, select, testsPathOf, textOf } from "../../workspace/workspace";
import { freshResultsAtom, requireAnalysis, resultsAtom } from "../state/focus";
import { reveal, tabAtom } from "../state/panes";
import { run, runOnSource } from "../state/running";
import { withTestsFile } from "../state/writing";
import { missesAtom, pickedMutantAtom, reportSubject, reportsAtom } from "./state";

/** Anyone can write results into a link, so a sender's are made again. */
function ownFreshRun(app: App): Run | undefined {
  const results = app.get(freshResultsAtom);
  return results?.fromSender ? undefined : results?.run;
}

/** A student is scored as the exercise's goal would score them: waived mutants are left out, and only tests that count can kill. */
function scoringRules({ exercise }: Workspace, focal: string, whole: Run): { waived: string[]; run: Run } {
  const task = exercise && !exercise.isAuthor ? currentTask(exercise) : undefined;
  if (task?.function !== focal) return { waived: [], run: whole };
  return {
    waived: task.goals.flatMap((goal) => (goal.kind === "mutation" ? goal.waived : [])),
    run: { ...whole, tests: whole.tests.filter(counts) },
  };
}

export async function mutate(app: App): Promise<void> {
  if (!ownFreshRun(app)) await run(app);
  if (!ownFreshRun(app)) return;
  await runOnSource(app, async (job) => {
    const { workspace } = job;
    const { module, focal } = requireAnalysis(job.focus);
    const whole = resultsOf(workspace)?.run;
    if (!whole?.tests.some(({ outcome }) => outcome === "passed"))
      throw new CannotRun("Only a test that passes can kill a mutant, and none does. Mend or add one first.");
    const { waived, run: counted } = scoringRules(workspace, focal.name, whole);
    const mutants = mutantsOf(module, focal).filter(({ key }) => !waived.includes(key));
    const about = { subject: reportSubject(workspace, focal.name), inputs: filesDigest(workspace.files) };
    const old = app.get(reportsAtom).find(({ subject }) => subject === about.subject)?.value;
    const lastSurvivors = old?.verdicts.filter((each) => !each.kill).map(({ mutant }) => mutant.key) ?? [];
    const show = (verdicts: MutantVerdict[]): void => {
      const value = { verdicts, total: mutants.length, lastSurvivors };
      app.set(reportsAtom, (all) => withResult(all, { ...about, value }));
    };
    const onProgress = (verdicts: MutantVerdict[]): void => {
      showStatus(app, `Running the mutants: ${verdicts.length} of ${mutants.length}`);
      // The old list stays until the new one is whole, so that the row in use does not vanish.
      if (!old) show(verdicts);
    };
    select(app, undefined);
    onProgress([]);
    show(await judgeMutants({ ...job, run: counted, onProgress }, focal, mutants));
  });
}

/** Searches for tests that kill these mutants, adds them, and judges all the mutants again. */
export async function kill(app: App, mutants: Mutant[]): Promise<void> {
  let added = 0;
  await runOnSource(app, async (job) => {
    const { workspace, focus, testsPath, signal } = job;
    await requireValid(app.sandbox, testsPath, textOf(workspace, testsPath), signal);
    const analysis = requireAnalysis(focus);
    const onProgress = (mutant: Mutant, inputs: number): void => {
      const place = mutants.length > 1 ? ` ${mutants.indexOf(mutant) + 1} of ${mutants.length}` : "";
      showStatus(app, `Searching for a killing input${place}: ${inputs.toLocaleString("en")} tried`);
    };
    const onMiss = ({ text }: Mutant, reason: string): void => app.update(missesAtom, { [text]: reason });
    const search = { ...job, analysis, ...searchLimits(app), onProgress, onMiss };
    added = await withTestsFile(app, job, (tests) => killMutants({ ...search, tests }, mutants));
  });
  if (added === 0) return;
  await mutate(app);
  app.set(pickedMutantAtom, undefined);
  notify(app, `Added ${added === 1 ? "a test" : `${added} tests`} at the end of the test file.`, {
    label: "Show",
    run: () => showLastTest(app),
  });
}

function showLastTest(app: App): void {
  app.set(tabAtom, "tests");
  reveal(app, testsPathOf(currentWorkspace(app)), app.get(resultsAtom)?.run.tests.at(-1)?.line ?? 1, true);
}
