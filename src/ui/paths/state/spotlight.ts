import { atom } from "jotai/vanilla";

/** One call on its way through the focal function. While there is one, it is lit in place of the selection. */
export interface Spotlight {
  /** The edges taken so far. */
  edges: number[];
  /** Where the call stands; neither, once it has ended. */
  node?: number;
  line?: number;
}

export const spotlightAtom = atom<{ spotlight: Spotlight | undefined }>({ spotlight: undefined });
