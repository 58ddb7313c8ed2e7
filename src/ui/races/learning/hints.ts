import { atom } from "jotai/vanilla";
import { atomPer } from "../../kit/atoms";
import { openCountAtom, workspaceAtom } from "../../workspace/workspace";

const sourceAtom = atom((get) => `${get(openCountAtom)} ${get(workspaceAtom).source}`);

/** What the user has typed for the open file. The learned adapter keeps it. */
export const hintsAtom = atomPer(sourceAtom, () => ({ make: "", invariant: "" }));
