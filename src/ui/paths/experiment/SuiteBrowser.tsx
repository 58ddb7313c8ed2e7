import { type ReactNode, useState } from "react";
import type { Experiment, Suite } from "../../../llm/records";
import { formatShare, sharesOf } from "../../../paths/experiment/metrics";
import { isSameSubject } from "../../../paths/experiment/plan";
import { useApp } from "../../kit/app";
import { ExchangePicker, ExchangeView } from "../../llm/ExchangeView";
import { openInPaths } from "./experimenting";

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
          <button type="button" className="button" onClick={() => openInPaths(app, suite)}>
            Open its tests beside the graph
          </button>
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
export function SuiteBrowser({
  experiment,
  changed,
}: {
  experiment: Experiment;
  changed: string[];
}): ReactNode {
  const { subjects, strategies, suites } = experiment;
  const [index, setIndex] = useState(0);
  const chosen = suites[index] ?? suites[0];
  return (
    <>
      <h3>Each suite</h3>
      <p className="aside">Its branch coverage. Choose one to read its prompts and the raw replies.</p>
      <div className="wide">
        <table className="figures suites" aria-label="Suites">
          <thead>
            <tr>
              <th scope="col">Function</th>
              {strategies.map((strategy) => (
                <th key={strategy} scope="col">
                  {strategy}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {subjects.map((subject) => (
              <tr key={`${subject.file} ${subject.function}`}>
                <th scope="row">
                  <code>{subject.function}</code>
                </th>
                {strategies.map((strategy) => (
                  <td key={strategy}>
                    {suites
                      .filter((suite) => suite.strategy === strategy && isSameSubject(suite, subject))
                      .map((suite) => (
                        <button
                          key={suite.generation}
                          type="button"
                          className="button quiet"
                          aria-pressed={suite === chosen}
                          aria-label={`${formatShare(sharesOf(suite).branch)}: ${strategy} on ${subject.function}, generation ${suite.generation}`}
                          onClick={() => setIndex(suites.indexOf(suite))}
                        >
                          {formatShare(sharesOf(suite).branch)}
                        </button>
                      ))}
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      {chosen && <SuiteView key={index} suite={chosen} mayOpen={!changed.includes(chosen.file)} />}
    </>
  );
}
