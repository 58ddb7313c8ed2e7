import { atom } from "jotai/vanilla";

/** Whether the page is dark, for what is drawn without CSS. It changes after the design tokens have. */
export const isDarkAtom = atom(false);

/** A design token, for the editor and the canvas, which cannot read CSS. */
export function token(name: string): string {
  const value = getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();
  // The minifier shortens #ffffff to #fff, which Monaco refuses.
  return value.replace(/^#(\w)(\w)(\w)$/, "#$1$1$2$2$3$3");
}
