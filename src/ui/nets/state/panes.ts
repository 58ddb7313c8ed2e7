import { atomPer } from "../../kit/atoms";
import { netKeyAtom } from "./documents";

export interface NetPanes {
  /** The names of the tabs that are open. */
  side: string;
  lower: string;
  showsText: boolean;
  showsSide: boolean;
}

/** What has been chosen since the net was opened. The view decides the rest. */
export const netPanesAtom = atomPer<Partial<NetPanes>>(netKeyAtom, () => ({}));
