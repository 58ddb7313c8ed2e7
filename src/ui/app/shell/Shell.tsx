import "./shell.css";
import "./small-screens.css";
import { lazy, type ReactNode, Suspense } from "react";
import { type App, useApp, useValue } from "../../kit/app";
import { useListener } from "../../kit/use-listener";
import { generate } from "../../paths/state/generating";
import { run } from "../../paths/state/running";
import { gradingOpenAtom } from "../../workspace/display";
import { currentWorkspace, workspaceAtom } from "../../workspace/workspace";
import { DropZone } from "./DropZone";
import { Header } from "./Header";
import { PathsView } from "./PathsView";
import { Rescue } from "./Rescue";

const LATER_VIEWS = {
  nets: lazy(async () => ({ default: (await import("./NetsWorkbench")).NetsWorkbench })),
  experiment: lazy(async () => ({
    default: (await import("../../paths/experiment/ExperimentView")).ExperimentView,
  })),
  grading: lazy(async () => ({ default: (await import("../../classroom/grading/GradingView")).GradingView })),
};

function onShortcut(app: App, event: KeyboardEvent): void {
  if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey)) return;
  if ((currentWorkspace(app).view ?? "paths") !== "paths" || app.get(gradingOpenAtom).isOpen) return;
  event.preventDefault();
  event.stopPropagation();
  void (event.shiftKey ? generate(app) : run(app));
}

function View(): ReactNode {
  const chosen = useValue(workspaceAtom, (workspace) => workspace.view ?? "paths");
  const view = useValue(gradingOpenAtom, ({ isOpen }) => isOpen) ? "grading" : chosen;
  if (view === "paths") return <PathsView />;
  const Later = LATER_VIEWS[view];
  return (
    <main>
      <Suspense fallback={<p className="empty">Loading…</p>}>
        <Later />
      </Suspense>
    </main>
  );
}

export function Shell(): ReactNode {
  const app = useApp();
  useListener("keydown", onShortcut, true);
  return (
    <>
      <Header />
      <Rescue app={app}>
        <View />
      </Rescue>
      <DropZone />
    </>
  );
}
