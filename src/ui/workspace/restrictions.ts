import type { ExtractAtomValue } from "jotai/vanilla";
import { shallowAtom } from "../kit/atoms";
import { displayAtom } from "./display";
import { workspaceAtom } from "./workspace";

export type Restrictions = ExtractAtomValue<typeof restrictionsAtom>;

/** What an exercise or a lecture withholds or changes. */
export const restrictionsAtom = shallowAtom((get) => {
  const { exercise } = get(workspaceAtom);
  const { present, reveal } = get(displayAtom);
  const task = exercise?.isAuthor ? undefined : exercise?.tasks[exercise.current];
  return {
    lockedSource: task?.lockedSource ?? false,
    hideGenerators: task?.hideGenerators ?? false,
    /** The paths or requirements, their number, the complexity and the proofs. */
    hideAnswers: task?.hideAnswers ?? false,
    /** The source on show has only signatures, so there is no graph, coverage or mutant. */
    isBlackBox: task?.mode === "black-box",
    /** How many of the paths or requirements are shown; without it, all. */
    revealed: reveal,
    presenting: present,
  };
});
