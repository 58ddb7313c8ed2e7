import { atom } from "jotai/vanilla";
import { exampleWorkspace, FIRST_EXAMPLE } from "../../examples/examples";
import { describeProject, testsPathFor, withFile } from "../../project/project";
import type { Selection, Workspace } from "../../workspace/schema";
import { isEqual } from "../../workspace/undo/change";
import type { App } from "../kit/app";
import { atomPerApp } from "../kit/atoms";

interface WorkspaceState {
  workspace: Workspace;
  /** Counts the workspaces that have been opened, so that editors and jobs notice a new one. */
  openCount: number;
  /** An example or a link just as it came, which is not worth keeping as a draft. */
  pristine: boolean;
}

export const openAtom = atomPerApp<WorkspaceState>(() => ({
  workspace: exampleWorkspace(FIRST_EXAMPLE),
  openCount: 0,
  pristine: true,
}));

export const workspaceAtom = atom((get) => get(openAtom).workspace);

/** The owner of all state that belongs to one workspace. */
export const openCountAtom = atom((get) => get(openAtom).openCount);

export function hasFile({ files }: Workspace, path: string): boolean {
  return files.some((file) => file.path === path);
}

export function taskIdOf({ exercise }: Workspace): string | undefined {
  return exercise?.tasks[exercise.current]?.id;
}

export function currentWorkspace(app: App): Workspace {
  return app.get(openAtom).workspace;
}

/** The user's work is saved as a draft; looking around is not. */
export function updateWorkspace(
  app: App,
  change: Partial<Workspace>,
  isWork = change.files !== undefined,
): void {
  app.update(openAtom, ({ workspace, pristine }) => ({
    workspace: { ...workspace, ...change },
    pristine: pristine && !isWork,
  }));
}

export function textOf({ files }: Workspace, path: string): string {
  return files.find((file) => file.path === path)?.text ?? "";
}

export function testsPathOf({ files, source }: Workspace): string {
  return testsPathFor(describeProject(files, source));
}

/** The fields that change when another file is opened. */
export function onFile(source: string): Partial<Workspace> {
  return { source, function: undefined, selection: undefined };
}

export function writeFile(app: App, path: string, text: string): void {
  const workspace = currentWorkspace(app);
  if (textOf(workspace, path) !== text)
    updateWorkspace(app, { files: withFile(workspace.files, path, text) });
}

export function chooseFunction(app: App, name: string): void {
  if (currentWorkspace(app).function !== name) updateWorkspace(app, { function: name, selection: undefined });
}

export function select(app: App, selection: Selection | undefined): void {
  updateWorkspace(app, { selection });
}

/** Picking what is already picked lets go of it. */
export function toggleSelection(app: App, selection: Selection): void {
  select(app, isEqual(selection, currentWorkspace(app).selection) ? undefined : selection);
}
