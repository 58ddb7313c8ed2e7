import "./shell.css";
import { lazy, type ReactNode, Suspense, useEffect, useSyncExternalStore } from "react";
import { Group, Panel, Separator } from "react-resizable-panels";
import { SourcePane } from "../editor/SourcePane";
import { GraphPane } from "../graph/GraphPane";
import { PathsPane } from "../paths/PathsPane";
import { generate } from "../state/generating";
import { run } from "../state/jobs";
import { currentWorkspace, useWorkspace } from "../state/workspace";
import { TestsPane } from "../tests/TestsPane";
import { DropZone } from "./DropZone";
import { Header } from "./Header";

const NetsView = lazy(async () => ({ default: (await import("../nets/NetsView")).NetsView }));
const ExperimentView = lazy(async () => ({
  default: (await import("../experiment/ExperimentView")).ExperimentView,
}));

const narrow = matchMedia("(max-width: 820px)");

function onNarrowChange(notify: () => void): () => void {
  narrow.addEventListener("change", notify);
  return () => narrow.removeEventListener("change", notify);
}

function onShortcut(event: KeyboardEvent): void {
  if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey)) return;
  if ((currentWorkspace().view ?? "paths") !== "paths") return;
  event.preventDefault();
  event.stopPropagation();
  void (event.shiftKey ? generate() : run());
}

function Panes(): ReactNode {
  return (
    <Group orientation="vertical">
      <Panel defaultSize="60%" minSize="15%">
        <Group>
          <Panel defaultSize="37%" minSize="15%">
            <SourcePane />
          </Panel>
          <Separator className="separator" aria-label="Resize the source" />
          <Panel defaultSize="36%" minSize="15%">
            <GraphPane />
          </Panel>
          <Separator className="separator" aria-label="Resize the graph" />
          <Panel defaultSize="27%" minSize={280}>
            <PathsPane />
          </Panel>
        </Group>
      </Panel>
      <Separator className="separator" aria-label="Resize the lower half" />
      <Panel defaultSize="40%" minSize={48}>
        <TestsPane isNarrow={false} />
      </Panel>
    </Group>
  );
}

export function App(): ReactNode {
  const isNarrow = useSyncExternalStore(onNarrowChange, () => narrow.matches);
  const view = useWorkspace(({ workspace }) => workspace.view ?? "paths");
  useEffect(() => {
    addEventListener("keydown", onShortcut, true);
    return () => removeEventListener("keydown", onShortcut, true);
  }, []);
  return (
    <>
      <Header />
      {view !== "paths" ? (
        <main>
          <Suspense fallback={<p className="empty">Loading…</p>}>
            {view === "nets" ? <NetsView /> : <ExperimentView />}
          </Suspense>
        </main>
      ) : isNarrow ? (
        <main className="one-column">
          <SourcePane />
          <GraphPane />
          <PathsPane />
          <TestsPane isNarrow />
        </main>
      ) : (
        <main>
          <Panes />
        </main>
      )}
      <DropZone />
    </>
  );
}
