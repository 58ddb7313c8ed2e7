import { atom } from "jotai/vanilla";
import { describeError } from "../../../base/errors";
import type { Step } from "../../../nets/net";
import { judgeRun } from "../../../races/oracle/judge";
import { isLine, type Story, storyOf } from "../../../races/oracle/story";
import type { Moment } from "../../../races/oracle/timeline";
import { parseTrace, printTrace } from "../../../races/oracle/trace";
import { buildScenario, tryBuilding } from "../../../races/scenarios/build";
import { isOpenEnded } from "../../../races/scenarios/model";
import { type Scenario, type Script, scriptOf } from "../../../races/scenarios/scenario";
import type { JudgedRun } from "../../../races/search/types";
import type { App } from "../../kit/app";
import { atomPer, shallowAtom } from "../../kit/atoms";
import { showError } from "../../kit/messages";
import { SCENARIO_RUN, sameStep, stepsOf } from "../../nets/play/timeline";
import type { NetsSlots } from "../../nets/slots";
import { netKeyAtom } from "../../nets/state/documents";
import { selectElements } from "../../nets/state/editor";
import { type NetPanes, netPanesAtom } from "../../nets/state/panes";
import { describeFault, playbackAtom } from "../../nets/state/playback";
import { loadRun } from "../../nets/state/playing";
import { rulesAtom } from "../../nets/state/rules";
import { undoable } from "../../workspace/undo";
import { apiAtom, backendAtom, racesAtom, updateRaces } from "./setup";

export interface ShownRun extends JudgedRun {
  lanes: string[];
  /** With the subject's lines, if those are on show. */
  moments: RunStep[];
  story: Story;
  showsLines: boolean;
}

/** The stored scenario and its recording, as the net now has them. */
interface Shown {
  scenario?: Scenario;
  run?: ShownRun;
  /** Why the scenario no longer fits the net. */
  problem?: string;
}

type RunStep = Moment & {
  /** What the observers gave here. */
  observed: string[];
};

/** What observers saw is folded into the idle moment before it, unless it is the fault. */
function stepsOfRun(moments: Moment[]): RunStep[] {
  const steps: RunStep[] = [];
  for (const moment of moments) {
    const last = steps.at(-1);
    if (moment.kind !== "look" || moment.isFault || !last) {
      steps.push({ ...moment, observed: [] });
      continue;
    }
    last.observed.push(moment.text);
    last.steps = [...last.steps, ...moment.steps];
    last.marking = moment.marking;
  }
  return steps;
}

/** It leaves out the entry on show, so that stepping through a run does not judge it again. */
const storedAtom = shallowAtom((get) => {
  const { script, recording } = get(racesAtom).shown ?? {};
  return { script, schedule: recording?.schedule, printed: recording?.trace };
});

const wantsLinesAtom = atomPer<boolean | undefined>(netKeyAtom, () => undefined);

/** Calls alone say too little of threads, or of a class whose net the user did not write. A link may also open at a line. */
const showsLinesAtom = atom((get) => {
  const { model } = get(apiAtom);
  const { trace = "", mark = 0 } = get(racesAtom).shown?.recording ?? {};
  const isAtLine = /^@\d+ line /.test(trace.split("\n")[mark] ?? "");
  return get(wantsLinesAtom) ?? (get(backendAtom).usesThreads || (model && isOpenEnded(model)) || isAtLine);
});

export function showLines(app: App, isOn: boolean): void {
  app.set(wantsLinesAtom, isOn);
  // The line that was on show is gone, so its call's next step takes its place.
  const mark = app.get(recordingAtom)?.mark ?? 0;
  const next = app.get(shownAtom).run?.moments.find(({ entryIndex }) => entryIndex >= mark);
  if (next) seekEntry(app, next.entryIndex);
}

export const shownAtom = atom((get): Shown => {
  const { model } = get(apiAtom);
  const { script, schedule, printed = "" } = get(storedAtom);
  if (!model || !script) return {};
  try {
    const scenario = buildScenario(model, script);
    if (!schedule) return { scenario };
    const run = judgeRun(model, { scenario, schedule }, parseTrace(printed));
    const [story, showsLines] = [storyOf(model, run), get(showsLinesAtom)];
    const moments = stepsOfRun(story.moments.filter((moment) => showsLines || !isLine(moment)));
    return { scenario, run: { ...run, lanes: story.lanes, moments, story, showsLines } };
  } catch (error) {
    // A link may hold any trace at all.
    return { problem: describeError(error) };
  }
});

export const recordingAtom = atom((get) => get(racesAtom).shown?.recording);

function firedBy({ moments }: ShownRun, at = Number.POSITIVE_INFINITY): Step[] {
  return moments.filter((moment) => moment.entryIndex <= at).flatMap(({ steps }) => steps);
}

/** The tab whose step the net is at. */
function tabOnShow(app: App): NetPanes["lower"] {
  const [{ scenario, run }, { timeline }] = [app.get(shownAtom), app.get(playbackAtom)];
  const steps = stepsOf(timeline);
  const at = app.get(recordingAtom)?.mark;
  if (run && sameSteps(steps, firedBy(run)) && timeline.step === firedBy(run, at).length) return "races";
  if (scenario && sameSteps(steps, stepsThatFire(scenario))) return "scenario";
  return steps.length > 0 ? "run" : "races";
}

/** A net that comes with an adapter, or in a link to a scenario, opens where those are. */
export function openingTabs(app: App): ReturnType<NetsSlots["openingTabs"]> {
  const { adapter, shown } = app.get(racesAtom);
  // A task begins with playing.
  if (app.get(rulesAtom).isTask && !shown) return { side: adapter ? "scenarios" : "inspector", lower: "run" };
  return adapter || shown ? { side: "scenarios", lower: tabOnShow(app) } : {};
}

export function sameSteps(these: Step[], those: Step[]): boolean {
  return these.length === those.length && these.every((step, index) => sameStep(step, those[index]));
}

/** A key that is equal for the same scenario, whatever its title. */
export function keyOf({ family, steps, order = [] }: Script): string {
  return JSON.stringify([family, steps, order]);
}

/** All of a scenario's steps, but for the last of a near-legal one. */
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
export function seekEntry(app: App, at: number): void {
  const [{ shown }, { run }] = [app.get(racesAtom), app.get(shownAtom)];
  if (!shown?.recording || !run) return;
  // Otherwise the lines would go again with the first step that is not one.
  if (run.showsLines) app.set(wantsLinesAtom, true);
  updateRaces(app, { shown: { ...shown, recording: { ...shown.recording, mark: at } } }, false);
  loadRun(app, { name: SCENARIO_RUN, steps: firedBy(run) }, firedBy(run, at).length);
}

/** Shows a run at what went wrong, or else at its end. */
export function showRun(app: App, { scenario, schedule, trace, verdict }: JudgedRun, revision: string): void {
  const error = trace.findIndex(({ kind }) => kind === "error");
  const otherwise = error >= 0 ? error : Math.max(0, trace.length - 1);
  const at = verdict.kind === "semanticFailure" ? verdict.entryIndex : otherwise;
  const recording = { schedule, trace: printTrace(trace), revision, mark: at };
  updateRaces(app, { shown: { script: scriptOf(scenario), recording } }, false);
  seekEntry(app, at);
}

/** The scenarios that the user has kept, or that came with the net, as far as they still fit it. */
export function ownScenarios(app: App): Scenario[] {
  const { model } = app.get(apiAtom);
  return app.get(racesAtom).scripts?.flatMap((script) => (model && tryBuilding(model, script)) ?? []) ?? [];
}

/** The run on show becomes a scenario, which may be run in any order that its causes allow. */
export function keepRunAsScenario(app: App): void {
  const { model } = app.get(apiAtom);
  if (!model) return;
  try {
    const { timeline, firings } = app.get(playbackAtom);
    const steps = stepsOf(timeline).slice(0, firings.length);
    const scenario = buildScenario(model, { family: "partial-order", steps });
    const others = app.get(racesAtom).scripts?.filter((each) => keyOf(each) !== keyOf(scenario)) ?? [];
    updateRaces(app, { scripts: [...others, scriptOf(scenario)] });
    showScenario(app, scenario);
    app.update(netPanesAtom, { side: "scenarios" });
  } catch (error) {
    showError(app, `This run cannot be a scenario. ${describeFault(error)}`);
  }
}

export function removeScript(app: App, script: Script): void {
  const scripts = app.get(racesAtom).scripts?.filter((each) => each !== script);
  undoable(app, "Removed the scenario.", () => updateRaces(app, { scripts }));
}
