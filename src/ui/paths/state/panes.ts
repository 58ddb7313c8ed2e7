import { atom } from "jotai/vanilla";
import type { App } from "../../kit/app";
import { currentWorkspace, testsPathOf } from "../../workspace/workspace";

/** The id of the lower pane's tab. */
export const tabAtom = atom("tests");

export const isRenamingAtom = atom(false);

/** A request to the editor that holds the file, which takes it away once it has scrolled. */
export const revealAtom = atom<{ file: string; line: number; how?: "focus" | "select all" } | undefined>(
  undefined,
);

export function reveal(app: App, file: string, line: number, focus = false): void {
  app.set(revealAtom, { file, line, how: focus ? "focus" : undefined });
}

export function revealInSource(app: App, line: number): void {
  reveal(app, currentWorkspace(app).source, line);
}

export function revealInTests(app: App, line: number): void {
  reveal(app, testsPathOf(currentWorkspace(app)), line);
}
