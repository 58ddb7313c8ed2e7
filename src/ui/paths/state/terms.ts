import { atom } from "jotai/vanilla";
import type { Terms, Workspace } from "../../../workspace/schema";
import type { App } from "../../kit/app";
import { currentWorkspace, textOf, updateWorkspace, workspaceAtom } from "../../workspace/workspace";
import { focusAtom, termsAtom } from "./focus";

export function setTerms(app: App, change: Partial<Pick<Terms, "assume" | "ensure">>): void {
  const { source, terms = [] } = currentWorkspace(app);
  const name = app.get(focusAtom).analysis?.focal.name;
  if (name === undefined) return;
  const own = { source, function: name, ...app.get(termsAtom), ...change };
  const others = terms.filter((each) => each.source !== source || each.function !== name);
  updateWorkspace(app, { terms: own.assume || own.ensure ? [...others, own] : others });
}

/** Keeps the open file of a job's workspace as the version to compare with. */
export function keepBaseline(app: App, workspace: Workspace): void {
  const { source } = workspace;
  const others = currentWorkspace(app).baselines?.filter((each) => each.source !== source) ?? [];
  updateWorkspace(app, { baselines: [...others, { source, text: textOf(workspace, source) }] });
}

/** The open file as it was at the last Generate. */
export const baselineAtom = atom((get) => {
  const { source, baselines } = get(workspaceAtom);
  return baselines?.find((each) => each.source === source)?.text;
});
