import type { App } from "../kit/app";
import { isDarkAtom } from "../kit/theme";
import { settingsAtom } from "../workspace/settings";

export function startTheme(app: App): void {
  const prefersDark = matchMedia("(prefers-color-scheme: dark)");
  const apply = (): void => {
    const { theme } = app.get(settingsAtom);
    const isDark = theme === "dark" || (theme === "system" && prefersDark.matches);
    document.documentElement.dataset.theme = isDark ? "dark" : "light";
    app.set(isDarkAtom, isDark);
  };
  apply();
  app.watch(settingsAtom, apply);
  prefersDark.addEventListener("change", apply, { signal: app.closed });
}
