import { type ReactNode, useState } from "react";
import type { Experiment, Suite } from "../../../llm/records";
import { formatShare, sharesOf } from "../../../paths/experiment/metrics";
import { changedSince, isSameSubject } from "../../../paths/experiment/plan";
import { useApp, useValue } from "../../kit/app";
import { Button } from "../../kit/controls/Button";
import { ExchangePicker, ExchangeView } from "../../llm/ExchangeView";
import { filesAtom } from "../state/focus";
import { openInPaths } from "./experimenting";
import { Figures } from "./Tables";

function SuiteView({ suite, mayOpen }: { suite: Suite; mayOpen: boolean }): ReactNode {
  const app = useApp();
  const [index, setIndex] = useState(0);
  const { exchanges, scores, branches, testFile } = suite;
  const chosen = exchanges[index];
  return (
    <section className="suite" aria-label="Suite">
      <div className="exchange-bar">
        <h3>
          {suite.strategy} on <code>{suite.function}</code>{" "}
          <span className="aside">
            {scores.filter(({ passed, callsFocal }) => passed && callsFocal).length} of {scores.length} tests
            correct, {branches.covered} of {branches.total} branches
          </span>
        </h3>
        {mayOpen && testFile.trim() && (
          <Button onClick={() => openInPaths(app, suite)}>Open its tests beside the graph</Button>
        )}
      </div>
      {chosen && (
        <ExchangePicker
          exchanges={exchanges}
          chosen={chosen}
          onChoose={(exchange) => setIndex(exchanges.indexOf(exchange))}
        />
      )}
      {chosen && <ExchangeView exchange={chosen} />}
      <details open={!chosen}>
        <summary>The test file</summary>
        <pre>{testFile.trim() || "No test could be run."}</pre>
      </details>
    </section>
  );
}

/** Every suite by function and strategy, and all that lies behind the chosen one. */
export function SuiteBrowser({ experiment }: { experiment: Experiment }): ReactNode {
  const { subjects, strategies, suites } = experiment;
  const [index, setIndex] = useState(0);
  const files = useValue(filesAtom);
  const changed = changedSince(experiment, files);
  const isAsTested = (file: string): boolean =>
    !changed.includes(file) && files.some(({ path }) => path === file);
  const chosen = suites[index] ?? suites[0];
  const buttonFor = (suite: Suite): ReactNode => (
    <Button
      key={suite.generation}
      look="quiet"
      aria-pressed={suite === chosen}
      aria-label={`${formatShare(sharesOf(suite).branch)}: ${suite.strategy} on ${suite.function}, generation ${suite.generation}`}
      onClick={() => setIndex(suites.indexOf(suite))}
    >
      {formatShare(sharesOf(suite).branch)}
    </Button>
  );
  const columns = ["Function", ...strategies].map((title) => ({ title }));
  const rows = subjects.map((subject) => ({
    key: `${subject.file} ${subject.function}`,
    heading: <code>{subject.function}</code>,
    cells: strategies.map((strategy) =>
      suites.filter((suite) => suite.strategy === strategy && isSameSubject(suite, subject)).map(buttonFor),
    ),
  }));
  return (
    <>
      <h3>Each suite</h3>
      <p className="aside">Its branch coverage. Choose one to read its prompts and the raw replies.</p>
      <div className="wide">
        <Figures label="Suites" className="suites" columns={columns} rows={rows} />
      </div>
      {chosen && <SuiteView key={index} suite={chosen} mayOpen={isAsTested(chosen.file)} />}
    </>
  );
}
