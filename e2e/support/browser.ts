import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

export function findOnPath(...names: string[]): string | undefined {
  return (process.env.PATH ?? "")
    .split(delimiter)
    .flatMap((folder) => names.map((name) => join(folder, name)))
    .find(existsSync);
}

/** The Chromium that PATHWISE_CHROMIUM names, or one on PATH. Without either, Playwright uses its own. */
export function findChromium(): string | undefined {
  return (
    process.env.PATHWISE_CHROMIUM ||
    findOnPath("chromium", "chromium-browser", "google-chrome", "google-chrome-stable")
  );
}

/** The same engine without the browser's own windows, which spares an eighth of the processor time. */
export function findHeadlessShell(): string | undefined {
  return process.env.PATHWISE_CHROMIUM || findOnPath("chromium-headless-shell") || findChromium();
}
