import { type ReactNode, useEffect } from "react";
import { LazyExercisePane } from "../../classroom/BesideExercise";
import { type App, useApp, useValue } from "../../kit/app";
import { atomPer } from "../../kit/atoms";
import { type NamedPane, OnePane } from "../../kit/panes/OnePane";
import { revealAtom, tabAtom } from "../../paths/state/panes";
import { TestResults } from "../../paths/tests/TestResults";
import { isBusyAtom } from "../../workspace/jobs";
import { Messages } from "../../workspace/Messages";
import { currentWorkspace, openCountAtom, workspaceAtom } from "../../workspace/workspace";

const shownAtom = atomPer<string | undefined>(openCountAtom, () => undefined);

/** Shows the pane in which something has just happened. */
function followWork(app: App): () => void {
  const show = (name: string): void => app.set(shownAtom, name);
  const watches = [
    app.watch(isBusyAtom, (isBusy) => {
      // An exercise shows what a run has earned, so a student who is reading it stays there.
      const isOnTask = currentWorkspace(app).exercise && (app.get(shownAtom) ?? "Task") === "Task";
      if (isBusy && !isOnTask) show(app.get(tabAtom) === "tests" ? "Results" : "Tests");
    }),
    app.watch(tabAtom, (tab) => tab !== "tests" && show("Tests")),
    app.watch(revealAtom, (request) => {
      if (request?.how) show(request.file === currentWorkspace(app).source ? "Code" : "Tests");
    }),
  ];
  return () => {
    for (const end of watches) end();
  };
}

interface PhonePathsProps {
  upper: NamedPane[];
  /** A bare graph has none. */
  tests?: { pane: ReactNode; actions: ReactNode };
}

export function PhonePaths({ upper, tests }: PhonePathsProps): ReactNode {
  const app = useApp();
  const hasExercise = useValue(workspaceAtom, (workspace) => workspace.exercise !== undefined);
  useEffect(() => followWork(app), []);
  const lower = tests
    ? [
        { name: "Tests", content: tests.pane },
        { name: "Results", content: <TestResults /> },
      ]
    : [];
  return (
    <OnePane
      panes={[hasExercise && { name: "Task", content: <LazyExercisePane /> }, ...upper, ...lower]}
      shown={useValue(shownAtom)}
      onShow={(name) => app.set(shownAtom, name)}
      dock={
        <>
          <Messages />
          {tests && <div className="pane-bar tests-bar">{tests.actions}</div>}
        </>
      }
    />
  );
}
