import { atom } from "jotai/vanilla";

/** What one press would install. */
export interface Offer {
  requirements: string[];
  /** Such as "numpy 2.6 (5.3 MB)". */
  names: string;
  /** Whether some of it would come from another site than this. */
  isFromOutside: boolean;
}

export const offerAtom = atom<Offer | undefined>(undefined);

/** The dialog is open while this is set. It is what the field for a name starts with. */
export const packagesDialogAtom = atom<string | undefined>(undefined);
