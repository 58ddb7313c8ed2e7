import "./shell.css";
import "./small-screens.css";
import { lazy, type ReactNode, Suspense, useEffect } from "react";
import { generate } from "../../paths/state/generating";
import { useGradingOpen } from "../../workspace/display";
import { run } from "../../workspace/jobs";
import { currentWorkspace, useWorkspace } from "../../workspace/workspace";
import { DropZone } from "./DropZone";
import { Header } from "./Header";
import { PathsView } from "./PathsView";
import { Rescue } from "./Rescue";

const LATER_VIEWS = {
  nets: lazy(async () => ({ default: (await import("../../nets/NetsView")).NetsView })),
  experiment: lazy(async () => ({
    default: (await import("../../paths/experiment/ExperimentView")).ExperimentView,
  })),
  grading: lazy(async () => ({ default: (await import("../../classroom/grading/GradingView")).GradingView })),
};

function onShortcut(event: KeyboardEvent): void {
  if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey)) return;
  if ((currentWorkspace().view ?? "paths") !== "paths" || useGradingOpen.getState().isOpen) return;
  event.preventDefault();
  event.stopPropagation();
  void (event.shiftKey ? generate() : run());
}

function View(): ReactNode {
  const chosen = useWorkspace(({ workspace }) => workspace.view ?? "paths");
  const view = useGradingOpen(({ isOpen }) => isOpen) ? "grading" : chosen;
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

export function App(): ReactNode {
  useEffect(() => {
    addEventListener("keydown", onShortcut, true);
    return () => removeEventListener("keydown", onShortcut, true);
  }, []);
  return (
    <>
      <Header />
      <Rescue>
        <View />
      </Rescue>
      <DropZone />
    </>
  );
}
