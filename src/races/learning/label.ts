/** A net whose comment starts so is shown as learned. */
export const LEARNED = "Learned from the code of";
