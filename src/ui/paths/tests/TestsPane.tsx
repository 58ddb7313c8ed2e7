import "./tests.css";
import { atom } from "jotai/vanilla";
import { Tabs } from "radix-ui";
import { type ComponentType, type ReactNode, Suspense } from "react";
import { Group, Panel, Separator } from "react-resizable-panels";
import { baseName } from "../../../base/file-paths";
import { isOfTestFile } from "../../../paths/run/suite";
import { functionAt } from "../../../paths/syntax/functions";
import { type App, useApp, useValue } from "../../kit/app";
import { highlightDecorations } from "../../kit/editor/decorations";
import { FillButton } from "../../kit/panes/FillButton";
import { Messages } from "../../workspace/Messages";
import { type Restrictions, restrictionsAtom } from "../../workspace/restrictions";
import { select } from "../../workspace/workspace";
import { FileEditor } from "../source/FileEditor";
import {
  focusAtom,
  freshResultsAtom,
  highlightAtom,
  resultsAtom,
  testsModuleAtom,
  testsPathAtom,
} from "../state/focus";
import { tabAtom } from "../state/panes";
import { Changes } from "./Changes";
import { outcomeDecorations } from "./gutter";
import { TestResults } from "./TestResults";

/** A tab of the lower pane, beside the test file's own. */
export interface LowerTab {
  /** The value of `tabAtom` that opens it. */
  id: string;
  title: string;
  /** It may be lazy, and is mounted only while the tab is open. */
  Content: ComponentType;
  /** The pane scrolls it as a whole. */
  scrolls?: boolean;
  /** It is of use without tests, so it gets the room of an empty list of results, and of the changed tests. */
  needsNoTests?: boolean;
  isHidden?: (restrictions: Restrictions) => boolean;
}

function selectTestAt(app: App, line: number): void {
  const { verdicts } = app.get(focusAtom);
  if (!verdicts) return;
  const under = functionAt(app.get(testsModuleAtom).functions, line);
  const verdict =
    under &&
    verdicts.tests.find(
      ({ test }) => isOfTestFile(test) && under.firstLine <= test.line && test.line <= under.line,
    );
  if (verdict) select(app, { kind: "test", name: verdict.test.name });
}

const decorationsAtom = atom((get) => {
  const run = get(freshResultsAtom)?.run;
  if (!run) return undefined;
  const tests = get(focusAtom).verdicts?.tests ?? run.tests.map((test) => ({ test }));
  const lit = run.tests.filter((test) => isOfTestFile(test) && get(highlightAtom).tests.has(test.name));
  const lines = lit.map(({ line }) => line);
  return [
    ...outcomeDecorations(
      tests.filter(({ test }) => isOfTestFile(test)),
      get(testsPathAtom),
    ),
    ...highlightDecorations({ lines }),
  ];
});

function TestsEditor(): ReactNode {
  const app = useApp();
  const { hideGenerators } = useValue(restrictionsAtom);
  return (
    <FileEditor
      label="Tests"
      path={useValue(testsPathAtom)}
      placeholder={
        hideGenerators ? "Write your tests here." : "Generated tests appear here. You can write your own too."
      }
      decorations={useValue(decorationsAtom)}
      onCursor={(line, isPointing) => isPointing && selectTestAt(app, line)}
    />
  );
}

interface TestsPaneProps {
  tabs: LowerTab[];
  /** The buttons for its bar. On a phone they, the messages and the results have places of their own. */
  actions?: ReactNode;
}

export function TestsPane({ tabs, actions }: TestsPaneProps): ReactNode {
  const app = useApp();
  const restrictions = useValue(restrictionsAtom);
  const offered = tabs.filter(({ isHidden }) => !isHidden?.(restrictions));
  const open = useValue(tabAtom, (chosen) => offered.find(({ id }) => id === chosen));
  const path = useValue(testsPathAtom);
  const hasResults = useValue(resultsAtom, Boolean) || !open?.needsNoTests;
  const contents = (
    <div className="pane tests-contents">
      {!open?.needsNoTests && <Changes />}
      <Tabs.Content value="tests" className="pane" forceMount hidden={open !== undefined} tabIndex={-1}>
        <TestsEditor />
      </Tabs.Content>
      {offered.map(({ id, Content, scrolls }) => (
        <Tabs.Content key={id} value={id} className={scrolls ? "scroll" : "pane"} tabIndex={scrolls ? 0 : -1}>
          <Suspense fallback={<p className="empty">Loading…</p>}>
            <Content />
          </Suspense>
        </Tabs.Content>
      ))}
    </div>
  );
  return (
    <Tabs.Root
      className="pane tests-pane"
      value={open?.id ?? "tests"}
      onValueChange={(value) => app.set(tabAtom, value)}
    >
      <div className="pane-bar tests-bar">
        <Tabs.List className="tabs" aria-label="Lower pane">
          <Tabs.Trigger className="tab" value="tests">
            Tests <small className="when-wide">{baseName(path)}</small>
          </Tabs.Trigger>
          {offered.map(({ id, title }) => (
            <Tabs.Trigger key={id} className="tab" value={id}>
              {title}
            </Tabs.Trigger>
          ))}
        </Tabs.List>
        {actions}
        <FillButton />
      </div>
      {actions && <Messages />}
      {!actions ? (
        contents
      ) : (
        <Group className="fill">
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
}
