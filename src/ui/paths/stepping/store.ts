import { atom } from "jotai/vanilla";
import type { Happening, Recording } from "../../../runtime/protocol";
import type { App } from "../../kit/app";
import { openAtom } from "../../workspace/workspace";

export interface Typed {
  setUp: string;
  arguments: string;
}

/** One test, or one typed call, as it was recorded. */
export interface Replay {
  /** What it is of: the source's text, and the function's name. */
  text: string;
  focal: string;
  recording: Recording;
  subject:
    | { kind: "test"; name: string; outcome: string; differs: boolean }
    | { kind: "input"; ending: Happening; output: string };
}

interface SteppingState {
  replay: Replay | undefined;
  /** The step on show. A number past the last one stands for the last. */
  index: number;
  /** It gives way when the user picks something else, and comes back with the next step. */
  isLit: boolean;
  /** By the function's name. */
  typed: Record<string, Typed>;
}

const NONE: SteppingState = { replay: undefined, index: 0, isLit: false, typed: {} };

export const steppingAtom = atom<SteppingState>(NONE);

export function startStepping(app: App): void {
  app.watch(openAtom, ({ openCount, workspace }, before) => {
    if (openCount !== before.openCount || workspace.source !== before.workspace.source)
      app.update(steppingAtom, NONE);
    else if (workspace.selection && workspace.selection !== before.workspace.selection)
      app.update(steppingAtom, { isLit: false });
  });
}

export function goToStep(app: App, index: number): void {
  app.update(steppingAtom, { index: Math.max(0, index), isLit: true });
}
