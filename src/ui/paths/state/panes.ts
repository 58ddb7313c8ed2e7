import { atom } from "jotai/vanilla";
import type { App } from "../../kit/app";

export type Tab = "tests" | "step" | "mutants" | "prompt" | "output";

interface Panes {
  tab: Tab;
  settingsOpen: boolean;
  renameOpen: boolean;
  /** A request to the editor that holds the file. Each is a new object, so the same line can be asked for twice. */
  reveal: { file: string; line: number; focus: boolean } | undefined;
}

export const panesAtom = atom<Panes>({
  tab: "tests",
  settingsOpen: false,
  renameOpen: false,
  reveal: undefined,
});

export function reveal(app: App, file: string, line: number, focus = false): void {
  app.update(panesAtom, { reveal: { file, line, focus } });
}
