import { atom } from "jotai/vanilla";
import type { App } from "../../kit/app";

/** The id of the lower pane's tab. */
export const tabAtom = atom("tests");

export const isRenamingAtom = atom(false);

interface Panes {
  settingsOpen: boolean;
  /** A request to the editor that holds the file. Each is a new object, so the same line can be asked for twice. */
  reveal: { file: string; line: number; focus: boolean } | undefined;
}

export const panesAtom = atom<Panes>({
  settingsOpen: false,
  reveal: undefined,
});

export function reveal(app: App, file: string, line: number, focus = false): void {
  app.update(panesAtom, { reveal: { file, line, focus } });
}
