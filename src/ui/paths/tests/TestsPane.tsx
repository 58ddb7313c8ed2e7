import "./tests.css";
import { Tabs } from "radix-ui";
import { lazy, type ReactNode, Suspense, useMemo } from "react";
import { Group, Panel, Separator } from "react-resizable-panels";
import { baseName } from "../../../base/file-paths";
import { functionAt } from "../../../paths/syntax/functions";
import { type App, useApp, useValue } from "../../kit/app";
import { Empty } from "../../kit/controls/Empty";
import { CodeEditor } from "../../kit/editor/CodeEditor";
import { Messages } from "../../workspace/Messages";
import { restrictionsAtom } from "../../workspace/restrictions";
import { currentWorkspace, select, testsPathOf, textOf, workspaceAtom } from "../../workspace/workspace";
import { onLine } from "../source/decorations";
import { focusAtom } from "../state/focus";
import { panesAtom, type Tab } from "../state/panes";
import { progressAtom } from "../state/running";
import { Actions } from "./Actions";
import { Changes } from "./Changes";
import { outcomeDecorations } from "./gutter";
import { TestResults } from "./TestResults";

const PromptPane = lazy(async () => ({ default: (await import("../prompts/PromptPane")).PromptPane }));
const StepPane = lazy(async () => ({ default: (await import("../stepping/StepPane")).StepPane }));
const MutantsPane = lazy(async () => ({ default: (await import("../mutants/MutantsPane")).MutantsPane }));

function selectTestAt(app: App, line: number, isPointing: boolean): void {
  const { verdicts } = app.get(focusAtom);
  if (!isPointing || !verdicts) return;
  const under = functionAt(
    app.parse(textOf(currentWorkspace(app), testsPathOf(currentWorkspace(app)))).functions,
    line,
  );
  const verdict =
    under && verdicts.tests.find(({ test }) => under.firstLine <= test.line && test.line <= under.line);
  if (verdict) select(app, { kind: "test", name: verdict.test.name });
}

function TestsEditor({ path, placeholder }: { path: string; placeholder: string }): ReactNode {
  const { run, results, verdicts, highlight } = useValue(focusAtom);
  const decorations = useMemo(() => {
    if (results !== "fresh") return [];
    const tests = verdicts?.tests ?? run?.tests.map((test) => ({ test })) ?? [];
    const lit = tests
      .filter(({ test }) => highlight.tests.has(test.name))
      .map(({ test }) =>
        onLine(test.line, { isWholeLine: true, className: "line-lit", linesDecorationsClassName: "bar-lit" }),
      );
    return [...outcomeDecorations(tests, path), ...lit];
  }, [run, results, verdicts, highlight, path]);
  return (
    <CodeEditor
      label="Tests"
      path={path}
      placeholder={placeholder}
      decorations={decorations}
      hasGutter
      onCursor={selectTestAt}
    />
  );
}

function Output(): ReactNode {
  const failure = useValue(progressAtom, (progress) => progress.failureOutput);
  const { run, results } = useValue(focusAtom);
  const text = failure || (results === "fresh" ? run?.output : undefined);
  return text ? (
    <pre className="transcript">{text}</pre>
  ) : (
    <Empty title="No output yet">What pytest prints appears here after a run.</Empty>
  );
}

export function TestsPane({ isNarrow }: { isNarrow: boolean }): ReactNode {
  const app = useApp();
  // A prompt spells out a path.
  const hasPrompt = useValue(
    restrictionsAtom,
    ({ hideAnswers, hideGenerators }) => !hideAnswers && !hideGenerators,
  );
  const tab = useValue(panesAtom, (panes) => (panes.tab === "prompt" && !hasPrompt ? "tests" : panes.tab));
  const path = useValue(workspaceAtom, (workspace) => testsPathOf(workspace));
  const placeholder = useValue(restrictionsAtom, ({ hideGenerators }) =>
    hideGenerators ? "Write your tests here." : "Generated tests appear here. You can write your own too.",
  );
  // An input can be tried with no test, and then its variables get the room.
  const hasResults = useValue(focusAtom, ({ run }) => run !== undefined) || tab !== "step";
  const contents = (
    <div className="pane tests-contents">
      {tab !== "step" && <Changes />}
      <Tabs.Content value="tests" className="pane" forceMount hidden={tab !== "tests"} tabIndex={-1}>
        <TestsEditor path={path} placeholder={placeholder} />
      </Tabs.Content>
      <Tabs.Content value="step" className="pane" tabIndex={-1}>
        <Suspense>
          <StepPane />
        </Suspense>
      </Tabs.Content>
      <Tabs.Content value="mutants" className="pane" tabIndex={-1}>
        <Suspense>
          <MutantsPane />
        </Suspense>
      </Tabs.Content>
      <Tabs.Content value="prompt" className="scroll">
        <Suspense fallback={<p className="empty">Loading…</p>}>
          <PromptPane />
        </Suspense>
      </Tabs.Content>
      <Tabs.Content value="output" className="scroll">
        <Output />
      </Tabs.Content>
    </div>
  );
  const pane = (
    <Tabs.Root
      className="pane tests-pane"
      value={tab}
      onValueChange={(value) => app.update(panesAtom, { tab: value as Tab })}
    >
      <div className="pane-bar tests-bar">
        <Tabs.List className="tabs" aria-label="Lower pane">
          <Tabs.Trigger className="tab" value="tests">
            Tests <small className="when-wide">{baseName(path)}</small>
          </Tabs.Trigger>
          <Tabs.Trigger className="tab" value="step">
            Try and step
          </Tabs.Trigger>
          <Tabs.Trigger className="tab" value="mutants">
            Mutants
          </Tabs.Trigger>
          {hasPrompt && (
            <Tabs.Trigger className="tab" value="prompt">
              Prompt
            </Tabs.Trigger>
          )}
          <Tabs.Trigger className="tab" value="output">
            Output
          </Tabs.Trigger>
        </Tabs.List>
        {!isNarrow && <Actions />}
      </div>
      {!isNarrow && <Messages />}
      {isNarrow ? (
        <>
          {contents}
          <TestResults />
        </>
      ) : (
        <Group className="tests-group">
          <Panel id="contents" defaultSize="56%" minSize="20%">
            {contents}
          </Panel>
          {hasResults && (
            <>
              <Separator className="separator" aria-label="Resize the results" />
              <Panel id="results" defaultSize="44%" minSize="20%">
                <TestResults />
              </Panel>
            </>
          )}
        </Group>
      )}
    </Tabs.Root>
  );
  if (!isNarrow) return pane;
  return (
    <>
      {pane}
      <div className="dock">
        <Messages />
        <div className="pane-bar tests-bar">
          <Actions />
        </div>
      </div>
    </>
  );
}
