import { atom } from "jotai/vanilla";
import {
  Bug,
  CircleCheck,
  CircleMinus,
  CircleSlash,
  CircleX,
  Clock,
  Footprints,
  TriangleAlert,
} from "lucide-react";
import { memo, type ReactNode, useMemo } from "react";
import { counted, listed } from "../../../base/text/plurals";
import { describeStray, describeWalks } from "../../../paths/run/explain";
import type { TestRun } from "../../../paths/run/run";
import { isOfTestFile } from "../../../paths/run/suite";
import {
  countOf,
  describeCount,
  possibleBugIn,
  type ShownOutcome,
  shownOutcome,
  type TalliedTest,
} from "../../../paths/run/tally";
import type { TestVerdict } from "../../../paths/run/verdicts";
import { docstringOf } from "../../../paths/syntax/functions";
import { describeProject } from "../../../project/project";
import { ownTestFiles } from "../../../workspace/project";
import { type App, useApp, useValue } from "../../kit/app";
import { IconButton, TextLink } from "../../kit/controls/Button";
import { Empty } from "../../kit/controls/Empty";
import { Row } from "../../kit/controls/Row";
import { withCode } from "../../kit/controls/with-code";
import { isBusyAtom } from "../../workspace/jobs";
import { restrictionsAtom } from "../../workspace/restrictions";
import { toggleSelection } from "../../workspace/workspace";
import { goTo } from "../source/go-to";
import {
  areResultsStaleAtom,
  filesAtom,
  focusAtom,
  highlightAtom,
  resultsAtom,
  selectionAtom,
  sourcePathAtom,
  testsModuleAtom,
  testsTextAtom,
} from "../state/focus";
import { revealInTests } from "../state/panes";
import { progressAtom } from "../state/running";

const ICONS: Record<ShownOutcome, ReactNode> = {
  passed: <CircleCheck />,
  "possible bug": <Bug />,
  failed: <CircleX />,
  error: <TriangleAlert />,
  skipped: <CircleMinus />,
  timeout: <Clock />,
  "cannot run here": <CircleSlash />,
};

/** What went wrong comes first, and then the focal function's tests. */
function rankOf(row: ResultRow): number {
  const isWrong = ["possible bug", "failed", "error", "timeout"].includes(shownOutcome(row));
  return 2 * Number(isWrong) + Number(row.verdict?.callsFocal ?? 0);
}

function Explanation({ test, isOpen }: { test: TestRun; isOpen: boolean }): ReactNode {
  const app = useApp();
  return (
    <>
      {test.message && (
        <pre className={`explanation ${test.isSandboxLimit ? "" : test.outcome}`}>
          {isOpen ? (test.details ?? test.message) : test.message.split("\n").slice(0, 4).join("\n")}
        </pre>
      )}
      {test.advice && <p className="test-remark">{test.advice}</p>}
      {test.places && (
        <p className="places">
          {test.places.slice(0, 6).map(({ file, line }) => (
            <TextLink key={`${file}:${line}`} onClick={() => goTo(app, file, line)}>
              {file}:{line}
            </TextLink>
          ))}
        </p>
      )}
      {isOpen && test.output && <pre className="explanation">{test.output}</pre>}
    </>
  );
}

async function stepThrough(app: App, name: string): Promise<void> {
  await (await import("../stepping/recording")).stepThrough(app, name);
}

/** Where the paths are withheld, this tells only of calls that never reached an exit. */
function describeRoute(verdict: TestVerdict, withholds: boolean): string | undefined {
  const hasExit =
    Boolean((verdict.meets ?? verdict.followed).length) ||
    verdict.walks.some(({ end }) => end.kind === "exit");
  return withholds && hasExit ? undefined : describeWalks(verdict);
}

interface ResultRow extends TalliedTest {
  /** A stale result has none. */
  verdict?: TestVerdict;
}

function TestRow({ test, verdict, possibleBug }: ResultRow): ReactNode {
  const app = useApp();
  const isSelected = useValue(
    selectionAtom,
    (chosen) => chosen?.kind === "test" && chosen.name === test.name,
  );
  const isRelated = useValue(highlightAtom, (highlight) => highlight.tests.has(test.name));
  const isBusy = useValue(isBusyAtom);
  const named = [...(verdict?.meets ?? verdict?.followed ?? []), verdict?.stray?.meantFor.id ?? 0];
  const withholds = useValue(
    restrictionsAtom,
    ({ hideAnswers, revealed }) => hideAnswers || named.some((id) => id > (revealed ?? id)),
  );
  const shown = shownOutcome({ test, possibleBug });
  // A route that is not in the list would read as the reason for a failure.
  const isBesideThePoint = shown === "failed" && verdict?.followed.length === 0 && !verdict.meets;
  const route = verdict && shown !== "possible bug" && describeRoute(verdict, withholds || isBesideThePoint);
  const look = `outcome ${shown.replaceAll(" ", "-")}`;
  const isBlackBox = useValue(restrictionsAtom, (restrictions) => restrictions.isBlackBox);
  const pick = (): void => {
    toggleSelection(app, { kind: "test", name: test.name });
    if (isOfTestFile(test)) revealInTests(app, test.line);
  };
  return (
    <Row state={isSelected ? "selected" : isRelated ? "related" : undefined}>
      <span className={look}>{ICONS[shown]}</span>
      <div className="row-body">
        <div className="test-line">
          <button type="button" className="row-pick test-name" aria-pressed={isSelected} onClick={pick}>
            {test.name}
          </button>{" "}
          <span className="aside">
            <span className={look}>{shown}</span>
            {route && !isBlackBox && `, ${route}`}
          </span>
        </div>
        {possibleBug && <p className="test-remark">{possibleBug}</p>}
        {verdict?.reason && <p className="aside test-reason">{withCode(verdict.reason)}</p>}
        {verdict?.stray && !withholds && <p className="test-remark">{describeStray(verdict.stray)}</p>}
        <Explanation test={test} isOpen={isSelected} />
      </div>
      {verdict?.callsFocal && !isBlackBox && (
        <span className="row-action">
          <IconButton
            label={`Step through ${test.name}`}
            disabled={isBusy}
            onClick={() => stepThrough(app, test.name)}
          >
            <Footprints />
          </IconButton>
        </span>
      )}
    </Row>
  );
}

/** A run gives its results one by one, and each would redraw all the rows before it. */
const MemoTestRow = memo(TestRow);

function tally(tests: TalliedTest[]): string {
  return (Object.keys(ICONS) as ShownOutcome[])
    .map((shown) => [countOf(tests, shown), shown] as const)
    .filter(([count]) => count > 0)
    .map(([count, shown]) => describeCount(count, shown))
    .join(", ");
}

const FILES_NAMED = 8;

const ownTestFilesAtom = atom((get) => ownTestFiles(describeProject(get(filesAtom), get(sourcePathAtom))));

function NoResults({ hasRun }: { hasRun: boolean }): ReactNode {
  const hasTests = useValue(testsTextAtom, (text) => text.trim() !== "");
  const isByHand = useValue(restrictionsAtom, ({ hideGenerators }) => hideGenerators);
  const ownFiles = useValue(ownTestFilesAtom);
  if (isByHand && !(hasRun && hasTests))
    return <Empty title="No results yet">Write pytest tests in the Tests tab, then press Run tests.</Empty>;
  if (!hasRun && ownFiles.length > 0)
    return (
      <Empty title={`The project has ${counted(ownFiles.length, "test file")}`}>
        {listed(ownFiles, FILES_NAMED)}. Run tests shows which paths they miss, and Generate tests adds only
        those.
      </Empty>
    );
  if (!hasRun)
    return (
      <Empty title="No results yet">
        Generate tests writes a pytest test for each path and runs it here. Each expects what the code does
        now, bugs included.
      </Empty>
    );
  return hasTests ? (
    <Empty title="pytest found no test">
      A test is a function whose name starts with <code>test_</code>.
    </Empty>
  ) : (
    <Empty title="No test was written">
      Annotate the parameters' types, raise the effort in Settings, or write a test yourself.
    </Empty>
  );
}

export function TestResults(): ReactNode {
  const verdicts = useValue(focusAtom, (focus) => focus.verdicts);
  const { run, fromSender } = useValue(resultsAtom) ?? {};
  const partial = useValue(progressAtom, (progress) => progress.partial);
  const isBusy = useValue(isBusyAtom);
  const hasGenerators = useValue(restrictionsAtom, ({ hideGenerators }) => !hideGenerators);
  const { functions } = useValue(testsModuleAtom);
  const rows = useMemo((): ResultRow[] => {
    if (partial) return partial.map((test) => ({ test }));
    const docstrings = new Map(verdicts ? [] : functions.map((each) => [each.name, docstringOf(each)]));
    const all =
      verdicts?.tests.map((verdict) => ({ test: verdict.test, possibleBug: verdict.possibleBug, verdict })) ??
      (run?.tests ?? []).map((test) => ({
        test,
        possibleBug: possibleBugIn(docstrings.get(test.name) ?? ""),
      }));
    return all.sort((a, b) => rankOf(b) - rankOf(a));
  }, [partial, verdicts, run, functions]);
  const isStale = useValue(areResultsStaleAtom) && !partial;

  return (
    <div className="pane results">
      {rows.length > 0 && (
        <p className="results-summary">
          <strong>{tally(rows)}</strong>
          {isStale && <span className="badge caution">Stale: a file has changed. Run the tests again.</span>}
          {!isStale && !partial && fromSender && (
            <span className="badge caution">The sender's results: not yet run here</span>
          )}
          {!isStale && !fromSender && hasGenerators && (
            <span className="aside">Generated tests expect what the code does now, bugs included.</span>
          )}
        </p>
      )}
      <div className="scroll" data-behind={isStale} tabIndex={rows.length === 0 ? 0 : undefined}>
        {rows.length === 0 && !isBusy && <NoResults hasRun={run !== undefined} />}
        <ul aria-label="Test results">
          {rows.map((row) => (
            <MemoTestRow key={row.test.name} {...row} />
          ))}
        </ul>
      </div>
    </div>
  );
}
