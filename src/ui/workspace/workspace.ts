import { create } from "zustand";
import { exampleWorkspace, FIRST_EXAMPLE } from "../../examples/examples";
import { describeProject, testsPathFor, withFile } from "../../project/project";
import type { Selection, Workspace } from "../../workspace/schema";

interface WorkspaceState {
  workspace: Workspace;
  /** Counts the workspaces that have been opened, so that editors and jobs notice a new one. */
  opening: number;
  /** An example or a link just as it came, which is not worth keeping as a draft. */
  pristine: boolean;
}

export const useWorkspace = create<WorkspaceState>(() => ({
  workspace: exampleWorkspace(FIRST_EXAMPLE),
  opening: 0,
  pristine: true,
}));

export function currentWorkspace(): Workspace {
  return useWorkspace.getState().workspace;
}

/** The user's work is saved as a draft; looking around is not. */
export function updateWorkspace(change: Partial<Workspace>, isWork = change.files !== undefined): void {
  useWorkspace.setState(({ workspace, pristine }) => ({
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

export function writeFile(path: string, text: string): void {
  const workspace = currentWorkspace();
  if (textOf(workspace, path) !== text) updateWorkspace({ files: withFile(workspace.files, path, text) });
}

export function chooseFunction(name: string): void {
  if (currentWorkspace().function !== name) updateWorkspace({ function: name, selection: undefined });
}

export function select(selection: Selection | undefined): void {
  updateWorkspace({ selection });
}

/** Picking what is already picked lets go of it. */
export function toggleSelection(selection: Selection): void {
  select(JSON.stringify(selection) === JSON.stringify(currentWorkspace().selection) ? undefined : selection);
}
