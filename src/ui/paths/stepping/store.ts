import { create } from "zustand";
import type { Happening, Recording } from "../../../runtime/protocol";
import { useWorkspace } from "../../workspace/workspace";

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

export const useStepping = create<SteppingState>(() => NONE);

useWorkspace.subscribe(({ opening, workspace }, before) => {
  if (opening !== before.opening || workspace.source !== before.workspace.source) useStepping.setState(NONE);
  else if (workspace.selection && workspace.selection !== before.workspace.selection)
    useStepping.setState({ isLit: false });
});

export function goToStep(index: number): void {
  useStepping.setState({ index: Math.max(0, index), isLit: true });
}
