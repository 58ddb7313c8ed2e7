import { atom } from "jotai/vanilla";
import { type ComponentType, lazy } from "react";
import type { Workspace } from "../../../workspace/schema";
import type { App } from "../../kit/app";
import { generate } from "../../paths/state/generating";
import { run } from "../../paths/state/running";
import { isGradingAtom } from "../../workspace/display";
import { updateWorkspace, workspaceAtom } from "../../workspace/workspace";
import { PathsView } from "./PathsView";

export type ViewName = NonNullable<Workspace["view"]> | "grading";

interface View {
  Component: ComponentType;
  /** Its button in the header, if it has one for this workspace. */
  label?(workspace: Workspace): string | false;
  /** What Ctrl+Enter does, with or without Shift. */
  onShortcut?(app: App, withShift: boolean): void;
}

/** All but the first are fetched when they are first shown. */
export const VIEWS: Record<ViewName, View> = {
  paths: {
    Component: PathsView,
    label: () => "Paths",
    onShortcut: (app, withShift) => (withShift ? generate(app) : run(app)),
  },
  nets: {
    Component: lazy(async () => ({ default: (await import("./NetsWorkbench")).NetsWorkbench })),
    label: () => "Nets",
  },
  experiment: {
    Component: lazy(async () => ({
      default: (await import("../../paths/experiment/ExperimentView")).ExperimentView,
    })),
    label: ({ experiment, view }) => (experiment !== undefined || view === "experiment") && "Experiment",
  },
  grading: {
    Component: lazy(async () => ({
      default: (await import("../../classroom/grading/GradingView")).GradingView,
    })),
  },
};

export const viewAtom = atom<ViewName>((get) =>
  get(isGradingAtom) ? "grading" : (get(workspaceAtom).view ?? "paths"),
);

export function showView(app: App, name: ViewName): void {
  app.set(isGradingAtom, name === "grading");
  if (name !== "grading") updateWorkspace(app, { view: name === "paths" ? undefined : name });
}
