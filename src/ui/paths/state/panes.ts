import { create } from "zustand";

export type Tab = "tests" | "step" | "mutants" | "prompt" | "output";

interface Panes {
  tab: Tab;
  settingsOpen: boolean;
  renameOpen: boolean;
  /** A request to the editor that holds the file. Each is a new object, so the same line can be asked for twice. */
  reveal: { file: string; line: number; focus: boolean } | undefined;
}

export const usePanes = create<Panes>(() => ({
  tab: "tests",
  settingsOpen: false,
  renameOpen: false,
  reveal: undefined,
}));

export function reveal(file: string, line: number, focus = false): void {
  usePanes.setState({ reveal: { file, line, focus } });
}
