import { create } from "zustand";
import { useSettings } from "../workspace/settings";

const prefersDark = matchMedia("(prefers-color-scheme: dark)");

export const useTheme = create<{ dark: boolean }>(() => ({ dark: false }));

function apply(): void {
  const { theme } = useSettings.getState();
  const dark = theme === "dark" || (theme === "system" && prefersDark.matches);
  document.documentElement.dataset.theme = dark ? "dark" : "light";
  if (dark !== useTheme.getState().dark) useTheme.setState({ dark });
}

apply();
useSettings.subscribe(apply);
prefersDark.addEventListener("change", apply);

/** A design token, for the editor and the canvas, which cannot read CSS. */
export function token(name: string): string {
  const value = getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();
  // The minifier shortens #ffffff to #fff, which Monaco refuses.
  return value.replace(/^#(\w)(\w)(\w)$/, "#$1$1$2$2$3$3");
}
