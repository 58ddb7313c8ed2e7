import { create } from "zustand";
import type { Firing } from "../../../nets/firing";
import { withInitialMarking } from "../../../nets/marking";
import type { Step } from "../../../nets/net";
import { randomStep } from "../../../nets/random-run";
import type { NetRun } from "../../../workspace/nets-schema";
import { notify, showError } from "../../kit/messages";
import { undoable } from "../../workspace/undo";
import { currentWorkspace, useWorkspace } from "../../workspace/workspace";
import { named } from "../editing/elements";
import { afterFiring, withRun } from "../play/timeline";
import { currentDocument, updateDocument } from "./documents";
import { useEditor } from "./editor";
import { edit } from "./edits";
import { useNet } from "./open-net";
import { describeFault, type Moment, usePlayback } from "./playback";
import { rulesOf } from "./rules";

export const SPEEDS = [0.5, 1, 2, 4, 20];
export const DEFAULT_SEED = 1;
const FLIGHT_MS = 900;
const REST_MS = 250;
/** Shorter than this, a flight is only a flicker. */
const SHORTEST_FLIGHT_MS = 100;
/** A run is saved and shared whole, so Play does not add to it for ever. */
const STEPS_AT_A_TIME = 1000;

interface Player {
  isPlaying: boolean;
  speed: number;
  /** The firing whose tokens are on their way. */
  flight: { firing: Firing; milliseconds: number; from: Moment | undefined } | undefined;
}

export const usePlayer = create<Player>(() => ({ isPlaying: false, speed: 1, flight: undefined }));

let nextStep: ReturnType<typeof setTimeout> | undefined;
let landing: ReturnType<typeof setTimeout> | undefined;

function land(): void {
  clearTimeout(landing);
  usePlayer.setState({ flight: undefined });
}

export function pause(): void {
  clearTimeout(nextStep);
  usePlayer.setState({ isPlaying: false });
}

function advance(step: Step): void {
  const { timeline: before, moment: from } = usePlayback.getState();
  const after = afterFiring(before, step);
  // Playing an example is only looking at it. In an exercise it is the work.
  updateDocument(after, after.runs !== before.runs && rulesOf(currentWorkspace()).isTask);
  const { firings, timeline } = usePlayback.getState();
  const [firing, milliseconds] = [firings[timeline.step - 1], FLIGHT_MS / usePlayer.getState().speed];
  if (!firing || milliseconds < SHORTEST_FLIGHT_MS || matchMedia("(prefers-reduced-motion: reduce)").matches)
    return;
  usePlayer.setState({ flight: { firing, milliseconds, from } });
  landing = setTimeout(land, milliseconds);
}

export function fireStep(step: Step): void {
  pause();
  advance(step);
}

/** Fires a transition that has one binding. For any other it asks which, or says why it has none. */
export function tryToFire(name: string): void {
  const [only, second] = usePlayback.getState().moment?.enabled.get(name) ?? [];
  pause();
  const node = { kind: "transition", name } as const;
  if (only && !second) advance(only);
  else useEditor.setState({ prompt: { kind: only ? "bindings" : "reasons", node }, refusal: undefined });
}

/** Takes the run's next step, or at its end a random one. False if there is none. */
function takeStep(): boolean {
  const { firings, timeline, moment, document } = usePlayback.getState();
  try {
    const step =
      firings[timeline.step]?.step ??
      (moment && randomStep(moment.checked, moment.marking, document.seed ?? DEFAULT_SEED, timeline.step));
    if (step) advance(step);
    return step !== undefined;
  } catch (error) {
    showError(describeFault(error));
    return false;
  }
}

export function stepForward(): void {
  pause();
  takeStep();
}

export function stepBack(): void {
  seek(Math.max(0, usePlayback.getState().timeline.step - 1));
}

/** From within a run it plays to the end. From the end it goes on at random, until something goes wrong. */
export function play(): void {
  pause();
  const { firings, timeline } = usePlayback.getState();
  const isReplay = timeline.step < firings.length;
  const end = isReplay ? firings.length : timeline.step + STEPS_AT_A_TIME;
  const next = (): void => {
    const broken = usePlayback.getState().moment?.broken.length ?? 0;
    const hasMoved = takeStep();
    const { timeline, moment } = usePlayback.getState();
    if (!isReplay && timeline.step >= end)
      notify(`Paused after ${STEPS_AT_A_TIME.toLocaleString("en")} steps. Press Play to go on.`);
    const hasBroken = !isReplay && (moment?.broken.length ?? 0) > broken;
    if (!hasMoved || timeline.step >= end || !moment?.enabled.size || hasBroken) pause();
    else nextStep = setTimeout(next, (FLIGHT_MS + REST_MS) / usePlayer.getState().speed);
  };
  usePlayer.setState({ isPlaying: true });
  next();
}

export function seek(step: number, run = usePlayback.getState().timeline.run): void {
  pause();
  updateDocument({ runs: usePlayback.getState().timeline.runs, run, step }, false);
}

export function loadRun(run: NetRun, step = 0): void {
  pause();
  updateDocument({ ...withRun(usePlayback.getState().timeline, run), step }, false);
}

export function removeRun(): void {
  pause();
  const { runs, run } = usePlayback.getState().timeline;
  const rest = { runs: runs.toSpliced(run, 1), run: Math.max(0, run - 1), step: 0 };
  const isWork = rulesOf(currentWorkspace()).isTask;
  if (runs[run]?.steps.length) undoable("Removed the run.", () => updateDocument(rest, isWork));
  else updateDocument(rest, false);
}

/** A seed names a run from the start, so a new one starts a new run. */
export function setSeed(seed: number): void {
  if (seed === (currentDocument().seed ?? DEFAULT_SEED)) return;
  loadRun({ steps: [] });
  updateDocument({ seed }, false);
}

export function makeMarkingInitial(): void {
  const { moment } = usePlayback.getState();
  if (!moment) return;
  const { places } = withInitialMarking(moment.checked, moment.marking);
  edit((net) => ({
    ...net,
    places: net.places.map((place) => ({ ...place, tokens: named(places, place.name)?.tokens })),
  }));
  if (!useEditor.getState().refusal) loadRun({ steps: [] });
}

usePlayback.subscribe(({ moment }, before) => {
  if (moment === before.moment) return;
  land();
  useEditor.setState({ prompt: undefined });
});
useNet.subscribe(({ checked }, before) => checked !== before.checked && pause());
useWorkspace.subscribe(
  ({ workspace }) => workspace.view !== "nets" && usePlayer.getState().isPlaying && pause(),
);
