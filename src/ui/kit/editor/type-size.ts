/** Monaco sizes its text in pixels, so it does not grow with the rest of the page at a projector. */
export function typeSize(isLarge: boolean): { fontSize: number; lineHeight: number } {
  return isLarge ? { fontSize: 19, lineHeight: 26 } : { fontSize: 13, lineHeight: 19 };
}
