import { atom } from "jotai/vanilla";

/** What an exercise or a lecture withholds or changes. It is derived from the workspace. */
export interface Restrictions {
  lockedSource: boolean;
  hideGenerators: boolean;
  /** The paths or requirements, their number, the complexity and the proofs. */
  hideAnswers: boolean;
  /** How many of the paths or requirements are shown; without it, all. */
  revealed: number | undefined;
  presenting: boolean;
}

export const restrictionsAtom = atom<Restrictions>({
  lockedSource: false,
  hideGenerators: false,
  hideAnswers: false,
  revealed: undefined,
  presenting: false,
});
