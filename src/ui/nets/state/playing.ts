import { atom } from "jotai/vanilla";
import { type Firing, randomStep } from "../../../nets/firing";
import { withInitialMarking } from "../../../nets/marking";
import type { Step } from "../../../nets/net";
import type { NetRun } from "../../../races/net-document";
import type { App } from "../../kit/app";
import { atomPer, shallowAtom } from "../../kit/atoms";
import { notify, showError } from "../../kit/messages";
import { undoable } from "../../workspace/undo";
import { workspaceAtom } from "../../workspace/workspace";
import { named } from "../editing/elements";
import { afterFiring, withRun } from "../play/timeline";
import { currentDocument, updateDocument } from "./documents";
import { promptAtom, refusalAtom } from "./editor";
import { edit } from "./edits";
import { netAtom } from "./open-net";
import { type Moment, momentAtom, playbackAtom } from "./playback";
import { rulesAtom } from "./rules";

export const SPEEDS = [0.5, 1, 2, 4, 20];
export const DEFAULT_SEED = 1;
const FLIGHT_MS = 900;
const REST_MS = 250;
/** Shorter than this, a flight is only a flicker. */
const SHORTEST_FLIGHT_MS = 100;
/** A run is saved and shared whole, so Play does not add to it for ever. */
const STEPS_AT_A_TIME = 1000;

export const speedAtom = atom(1);

/** A firing whose tokens are on their way to the marking on show. */
export interface FlightState {
  firing: Firing;
  milliseconds: number;
  from: Moment | undefined;
}

export const flightAtom = atomPer<FlightState | undefined>(momentAtom, () => undefined);

/** Stands for one press of Play, until it is paused, the net's meaning changes or its view is left. */
const playingAtom = atomPer<symbol | undefined>(
  shallowAtom((get) => [get(netAtom).checked, get(workspaceAtom).view]),
  () => undefined,
);

export const isPlayingAtom = atom((get) => get(playingAtom) !== undefined);

export function pause(app: App): void {
  app.set(playingAtom, undefined);
}

function advance(app: App, step: Step): void {
  const { timeline: before, moment: from } = app.get(playbackAtom);
  const after = afterFiring(before, step);
  // Playing an example is only looking at it. In an exercise it is the work.
  updateDocument(app, after, after.runs !== before.runs && app.get(rulesAtom).isTask);
  const { firings, timeline } = app.get(playbackAtom);
  const [firing, milliseconds] = [firings[timeline.step - 1], FLIGHT_MS / app.get(speedAtom)];
  if (!firing || milliseconds < SHORTEST_FLIGHT_MS || matchMedia("(prefers-reduced-motion: reduce)").matches)
    return;
  const flight = { firing, milliseconds, from };
  app.set(flightAtom, flight);
  setTimeout(() => app.set(flightAtom, (now) => (now === flight ? undefined : now)), milliseconds);
}

export function fireStep(app: App, step: Step): void {
  pause(app);
  advance(app, step);
}

/** Fires a transition that has one binding. For any other it asks which, or says why it has none. */
export function tryToFire(app: App, name: string): void {
  const [only, second] = app.get(momentAtom)?.enabled.get(name) ?? [];
  pause(app);
  app.set(refusalAtom, undefined);
  if (only && !second) advance(app, only);
  else app.set(promptAtom, { kind: only ? "bindings" : "reasons", node: { kind: "transition", name } });
}

/** Takes the run's next step, or at its end a random one. False if there is none. */
function takeStep(app: App): boolean {
  const { firings, timeline, moment, document } = app.get(playbackAtom);
  try {
    const step =
      firings[timeline.step]?.step ??
      (moment && randomStep(moment.checked, moment.marking, document.seed ?? DEFAULT_SEED, timeline.step));
    if (step) advance(app, step);
    return step !== undefined;
  } catch (error) {
    showError(app, error);
    return false;
  }
}

export function stepForward(app: App): void {
  pause(app);
  takeStep(app);
}

export function stepBack(app: App): void {
  seek(app, Math.max(0, app.get(playbackAtom).timeline.step - 1));
}

/** From within a run it plays to the end. From the end it goes on at random, until something goes wrong. */
export function play(app: App): void {
  const playing = Symbol();
  const { firings, timeline } = app.get(playbackAtom);
  const isReplay = timeline.step < firings.length;
  const end = isReplay ? firings.length : timeline.step + STEPS_AT_A_TIME;
  const next = (): void => {
    if (app.get(playingAtom) !== playing) return;
    const broken = app.get(momentAtom)?.broken.length ?? 0;
    const hasMoved = takeStep(app);
    const { timeline, moment } = app.get(playbackAtom);
    if (!isReplay && timeline.step >= end)
      notify(app, `Paused after ${STEPS_AT_A_TIME.toLocaleString("en")} steps. Press Play to go on.`);
    const hasBroken = !isReplay && (moment?.broken.length ?? 0) > broken;
    if (!hasMoved || timeline.step >= end || !moment?.enabled.size || hasBroken) pause(app);
    else setTimeout(next, (FLIGHT_MS + REST_MS) / app.get(speedAtom));
  };
  app.set(playingAtom, playing);
  next();
}

export function seek(app: App, step: number, run = app.get(playbackAtom).timeline.run): void {
  pause(app);
  updateDocument(app, { runs: app.get(playbackAtom).timeline.runs, run, step }, false);
}

export function loadRun(app: App, run: NetRun, step = 0): void {
  pause(app);
  updateDocument(app, { ...withRun(app.get(playbackAtom).timeline, run), step }, false);
}

export function removeRun(app: App): void {
  pause(app);
  const { runs, run } = app.get(playbackAtom).timeline;
  const rest = { runs: runs.toSpliced(run, 1), run: Math.max(0, run - 1), step: 0 };
  const isWork = app.get(rulesAtom).isTask;
  if (runs[run]?.steps.length) undoable(app, "Removed the run.", () => updateDocument(app, rest, isWork));
  else updateDocument(app, rest, false);
}

/** A seed names a run from the start, so a new one starts a new run. */
export function setSeed(app: App, seed: number): void {
  if (seed === (currentDocument(app).seed ?? DEFAULT_SEED)) return;
  loadRun(app, { steps: [] });
  updateDocument(app, { seed }, false);
}

export function makeMarkingInitial(app: App): void {
  const moment = app.get(momentAtom);
  if (!moment) return;
  const { places } = withInitialMarking(moment.checked, moment.marking);
  edit(app, (net) => ({
    ...net,
    places: net.places.map((place) => ({ ...place, tokens: named(places, place.name)?.tokens })),
  }));
  if (!app.get(refusalAtom)) loadRun(app, { steps: [] });
}
