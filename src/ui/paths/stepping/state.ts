import { atom } from "jotai/vanilla";
import { freshResult, type Result } from "../../../base/results";
import type { Graph } from "../../../paths/graph/types";
import type { RecordedStep } from "../../../paths/stepping/steps";
import type { Recording, StepEvent } from "../../../runtime/protocol";
import { filesDigest, type Workspace } from "../../../workspace/schema";
import type { App } from "../../kit/app";
import { atomPer } from "../../kit/atoms";
import { displayAtom } from "../../workspace/display";
import { testsPathOf, workspaceAtom } from "../../workspace/workspace";
import { focusAtom, lastSelectionAtom, openFileAtom } from "../state/focus";
import type { CallProgress } from "../state/highlight";
import { tabAtom } from "../state/panes";

export interface TypedCall {
  setUp: string;
  arguments: string;
}

/** One test, counterexample or typed call, as it was recorded. */
export interface Replay {
  recording: Recording;
  /** A function, since splitting conditions changes the graph, and its code is loaded only with a recording. */
  stepsIn: (graph: Graph) => RecordedStep[];
  call:
    | { kind: "test"; name: string; outcome: string; differs: boolean }
    | { kind: "counterexample"; call: string }
    | { kind: "input"; ending: StepEvent; output: string };
}

/** By the function's name. */
export const typedCallsAtom = atomPer(openFileAtom, () => new Map<string, TypedCall>());

/** Its subject is the function's name. */
const lastReplayAtom = atomPer<Result<Replay> | undefined>(openFileAtom, () => undefined);

/** A number past the last step stands for the last. */
const wantedIndexAtom = atom(0);

/** The call is lit until the user selects something else, and again with the next step. */
const isLitAtom = atomPer(lastSelectionAtom, () => false);

/** Only a test runs the test file, so any other call outlasts an edit there. */
function inputsOf(workspace: Workspace, { call }: Replay): string {
  const unused = call.kind === "test" ? undefined : testsPathOf(workspace);
  return filesDigest(workspace.files.filter(({ path }) => path !== unused));
}

export function showReplay(app: App, workspace: Workspace, focal: string, value: Replay): void {
  app.set(lastReplayAtom, { subject: focal, inputs: inputsOf(workspace, value), value });
  goToStep(app, value.call.kind === "input" ? Infinity : 0);
}

export function forgetReplay(app: App): void {
  app.set(lastReplayAtom, undefined);
}

export function goToStep(app: App, index: number): void {
  app.set(wantedIndexAtom, Math.max(0, index));
  app.set(isLitAtom, true);
}

/** Only while it is of the focal function, and of the files as they are. */
export const replayAtom = atom((get) => {
  const last = get(lastReplayAtom);
  const focal = last && get(focusAtom).analysis?.focal.name;
  return focal ? freshResult([last], focal, inputsOf(get(workspaceAtom), last.value)) : undefined;
});

const graphAtom = atom((get) => get(focusAtom).analysis?.graph);

export const stepsAtom = atom((get) => {
  const [replay, graph] = [get(replayAtom), get(graphAtom)];
  return replay && graph ? replay.stepsIn(graph) : undefined;
});

/** A recording that was cut has one more place than it has steps, which shows the whole call. */
export const positionAtom = atom((get) => {
  const last = (get(stepsAtom)?.length ?? 0) - Number(!get(replayAtom)?.recording.isCut);
  return { index: Math.min(get(wantedIndexAtom), last), last };
});

/** How far the call has come, while the stepper is on show. */
export const callProgressAtom = atom((get): CallProgress | undefined => {
  const isShown = get(isLitAtom) && get(tabAtom) === "step" && get(displayAtom).panes.includes("tests");
  const steps = isShown ? get(stepsAtom) : undefined;
  if (!steps) return undefined;
  const step = steps[get(positionAtom).index];
  if (step) return { edges: step.edges.slice(0, step.taken), node: step.node, line: step.line };
  const outermost = steps.findLast(({ depth }) => depth === 1);
  return outermost && { edges: outermost.edges };
});
