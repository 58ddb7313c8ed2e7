import type { Step } from "../../../nets/net";
import { judgeTrace } from "../../../races/oracle/judge";
import { timelineOf } from "../../../races/oracle/timeline";
import { parseTrace, printTrace } from "../../../races/oracle/trace";
import { buildScenario } from "../../../races/scenarios/build";
import { type Scenario, type Script, scriptOf } from "../../../races/scenarios/scenario";
import type { JudgedRun } from "../../../races/search/types";
import type { App } from "../../kit/app";
import { atomPerApp } from "../../kit/atoms";
import { showError } from "../../kit/messages";
import { SCENARIO_RUN, sameStep, stepsOf } from "../../nets/play/timeline";
import { selectElements } from "../../nets/state/editor";
import { type NetPanes, netPanesAtom } from "../../nets/state/panes";
import { describeFault, playbackAtom } from "../../nets/state/playback";
import { loadRun } from "../../nets/state/playing";
import { rulesOf } from "../../nets/state/rules";
import { undoable } from "../../workspace/undo";
import { currentWorkspace } from "../../workspace/workspace";
import { type RunStep, stepsOfRun } from "../results/steps";
import { setupAtom, updateRaces } from "./setup";

export interface ShownRun extends JudgedRun {
  lanes: string[];
  moments: RunStep[];
}

/** The stored scenario and its recording, as the net now has them. */
interface Shown {
  scenario: Scenario | undefined;
  run: ShownRun | undefined;
  /** Why the scenario no longer fits the net. */
  problem: string | undefined;
}

const NOTHING: Shown = { scenario: undefined, run: undefined, problem: undefined };

function currentShown(app: App): Shown {
  const { model, races } = app.get(setupAtom);
  if (!model || !races.shown) return NOTHING;
  const { script, recording } = races.shown;
  try {
    const scenario = buildScenario(model, script);
    if (!recording) return { ...NOTHING, scenario };
    const trace = parseTrace(recording.trace);
    const run = {
      scenario,
      schedule: recording.schedule,
      trace,
      verdict: judgeTrace(model, scenario, trace),
    };
    const { lanes, moments } = timelineOf(model, run);
    return { ...NOTHING, scenario, run: { ...run, lanes, moments: stepsOfRun(moments) } };
  } catch (error) {
    // A link may hold any trace at all.
    return { ...NOTHING, problem: error instanceof Error ? error.message : String(error) };
  }
}

export const shownAtom = atomPerApp<Shown>((app) => currentShown(app));

function firedBy({ moments }: ShownRun, mark = Number.POSITIVE_INFINITY): Step[] {
  return moments.filter((moment) => moment.mark <= mark).flatMap(({ steps }) => steps);
}

/** The tab whose step the net is at. */
function tabOnShow(app: App): NetPanes["lower"] {
  const [{ scenario, run }, { timeline }] = [app.get(shownAtom), app.get(playbackAtom)];
  const steps = stepsOf(timeline);
  const mark = app.get(setupAtom).races.shown?.recording?.mark;
  if (run && sameSteps(steps, firedBy(run)) && timeline.step === firedBy(run, mark).length) return "races";
  if (scenario && sameSteps(steps, stepsThatFire(scenario))) return "scenario";
  return steps.length > 0 ? "run" : "races";
}

/** A net that comes with an adapter, or in a link to a scenario, opens where those are. */
function openPanes(app: App): void {
  const { adapter, shown } = app.get(setupAtom).races;
  // A task begins with playing.
  if (rulesOf(currentWorkspace(app)).isTask && !shown)
    app.update(netPanesAtom, { side: adapter ? "scenarios" : "inspector", lower: "run" });
  else if (adapter || shown) app.update(netPanesAtom, { side: "scenarios", lower: tabOnShow(app) });
  else if (app.get(netPanesAtom).side === "scenarios")
    app.update(netPanesAtom, { side: "inspector", lower: "run" });
}

export function startShown(app: App): void {
  openPanes(app);
  app.watch(setupAtom, ({ id, model, races: { shown } }, before) => {
    const earlier = before.races.shown;
    const isSame = shown?.script === earlier?.script && shown?.recording?.trace === earlier?.recording?.trace;
    if (model !== before.model || !isSame) app.update(shownAtom, currentShown(app));
    if (id !== before.id) openPanes(app);
  });
}

export function sameSteps(these: Step[], those: Step[]): boolean {
  return these.length === those.length && these.every((step, index) => sameStep(step, those[index]));
}

/** Equal for the same scenario, whatever its title. */
export function keyOf({ family, steps, order = [] }: Script): string {
  return JSON.stringify([family, steps, order]);
}

/** All its steps, but for the last of a near-legal one. */
export function stepsThatFire({ steps, broken }: Scenario): Step[] {
  return broken ? steps.slice(0, -1) : steps;
}

/** Puts the net at that step of the scenario. At the one that is not enabled, it selects the place at fault. */
export function seekEvent(app: App, scenario: Scenario, step: number): void {
  const steps = stepsThatFire(scenario);
  loadRun(app, { name: SCENARIO_RUN, steps }, Math.min(step, steps.length));
  const place = step > steps.length ? scenario.broken?.place : undefined;
  selectElements(app, place ? [{ kind: "place", name: place }] : []);
}

export function showScenario(app: App, scenario: Scenario): void {
  updateRaces(app, { shown: { script: scriptOf(scenario) } }, false);
  seekEvent(app, scenario, 0);
  app.update(netPanesAtom, { lower: "scenario" });
}

/** Moves along the recorded run, and the net along the firing order that explains it. */
export function seekMark(app: App, mark: number): void {
  const [{ shown }, { run }] = [app.get(setupAtom).races, app.get(shownAtom)];
  if (!shown?.recording || !run) return;
  updateRaces(app, { shown: { ...shown, recording: { ...shown.recording, mark } } }, false);
  loadRun(app, { name: SCENARIO_RUN, steps: firedBy(run) }, firedBy(run, mark).length);
}

/** It opens at what went wrong, or else at its end. */
export function showRun(app: App, { scenario, schedule, trace, verdict }: JudgedRun, revision: string): void {
  const error = trace.findIndex(({ kind }) => kind === "error");
  const otherwise = error >= 0 ? error : Math.max(0, trace.length - 1);
  const mark = verdict.kind === "semanticFailure" ? verdict.mark : otherwise;
  const recording = { schedule, trace: printTrace(trace), revision, mark };
  updateRaces(app, { shown: { script: scriptOf(scenario), recording } }, false);
  seekMark(app, mark);
}

function keepScript(app: App, script: Script): void {
  const others = app.get(setupAtom).races.scripts?.filter((each) => keyOf(each) !== keyOf(script)) ?? [];
  updateRaces(app, { scripts: [...others, script] });
}

/** The run on show becomes a scenario, which may be run in any order that its causes allow. */
export function keepRunAsScenario(app: App): void {
  const { model } = app.get(setupAtom);
  if (!model) return;
  try {
    const { timeline, firings } = app.get(playbackAtom);
    const steps = stepsOf(timeline).slice(0, firings.length);
    const scenario = buildScenario(model, { family: "partial-order", steps });
    keepScript(app, scriptOf(scenario));
    showScenario(app, scenario);
    app.update(netPanesAtom, { side: "scenarios" });
  } catch (error) {
    showError(app, `This run cannot be a scenario. ${describeFault(error)}`);
  }
}

export function removeScript(app: App, script: Script): void {
  const scripts = app.get(setupAtom).races.scripts?.filter((each) => each !== script);
  undoable(app, "Removed the scenario.", () => updateRaces(app, { scripts }));
}
