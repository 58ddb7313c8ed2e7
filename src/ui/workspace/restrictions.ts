import { shallowAtom } from "../kit/atoms";
import { displayAtom } from "./display";
import { workspaceAtom } from "./workspace";

/** What an exercise or a lecture withholds or changes. */
export interface Restrictions {
  lockedSource: boolean;
  hideGenerators: boolean;
  /** The paths or requirements, their number, the complexity and the proofs. */
  hideAnswers: boolean;
  /** How many of the paths or requirements are shown; without it, all. */
  revealed: number | undefined;
  presenting: boolean;
}

export const restrictionsAtom = shallowAtom((get): Restrictions => {
  const { exercise } = get(workspaceAtom);
  const { present, reveal } = get(displayAtom);
  const task = exercise?.isAuthor ? undefined : exercise?.tasks[exercise.current];
  return {
    lockedSource: task?.lockedSource ?? false,
    hideGenerators: task?.hideGenerators ?? false,
    hideAnswers: task?.hideAnswers ?? false,
    revealed: reveal,
    presenting: present,
  };
});
