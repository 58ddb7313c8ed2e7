import { Download } from "lucide-react";
import { type ReactNode, useMemo, useState } from "react";
import { counted } from "../../../base/text/plurals";
import type { Experiment } from "../../../llm/records";
import { suitesAsCsv, tableAsCsv } from "../../../paths/experiment/csv";
import { rowsOf } from "../../../paths/experiment/metrics";
import { PAPER, PAPER_SETTINGS } from "../../../paths/experiment/paper";
import { changedSince, slotsLeft } from "../../../paths/experiment/plan";
import { at } from "../../../paths/graph/types";
import { useValue } from "../../kit/app";
import { Button } from "../../kit/controls/Button";
import { Check } from "../../kit/controls/Check";
import { Select } from "../../kit/controls/Select";
import { Warning } from "../../kit/controls/Warning";
import { download } from "../../kit/transfer";
import { filesAtom } from "../state/focus";
import { Chart } from "./Chart";
import { SuiteBrowser } from "./SuiteBrowser";
import { PaperTable, ResultsTable } from "./Tables";

export function Findings({ experiment }: { experiment: Experiment }): ReactNode {
  const files = useValue(filesAtom);
  const [isFiltered, setFiltered] = useState(false);
  const [paperTitle, setPaperTitle] = useState<string>();
  const { model, date, subjects, generations } = experiment;
  const rows = useMemo(() => rowsOf(experiment, isFiltered), [experiment, isFiltered]);
  const paper = PAPER_SETTINGS.find(({ title }) => title === paperTitle) ?? at(PAPER_SETTINGS, 0);
  const changed = changedSince(experiment, files);
  const left = slotsLeft(experiment).length;
  return (
    <>
      <div className="exchange-bar">
        <div>
          <h2>{model || "The built-in solver"}</h2>
          <p className="aside">
            Recorded on {date}: {counted(subjects.length, "function")}, {counted(generations, "generation")}.
            {left > 0 &&
              ` Unfinished: ${counted(left, "suite")} to go, so the rows may not cover the same functions.`}
          </p>
        </div>
        <span className="spacer" />
        <span title="Leave out suites in which no test runs and calls the focal function">
          <Check isOn={isFiltered} onChange={setFiltered}>
            Filtered
          </Check>
        </span>
        <Button onClick={() => download("experiment.csv", tableAsCsv(experiment))}>
          <Download /> Table as CSV
        </Button>
        <Button onClick={() => download("experiment-suites.csv", suitesAsCsv(experiment))}>
          <Download /> Suites as CSV
        </Button>
      </div>
      {experiment.credit && <p className="aside">{experiment.credit}</p>}
      {changed.length > 0 && (
        <Warning>These results are stale: {changed.join(", ")} changed after this run.</Warning>
      )}
      <div className="wide">
        <ResultsTable rows={rows} />
      </div>
      <p className="aside">
        Averaged over suites. A reply with no test counts as one test that failed.
        {rows.some(({ intervals }) => intervals.line) &&
          " Under each figure is its 95% interval: where it would probably lie for other such functions."}
        {isFiltered && " Suites in which no test calls the function are left out."}
        {experiment.strategies.includes("repair") &&
          " repair is scored on its final tests, whose expected values it corrects from the run."}
      </p>
      <div className="beside">
        <Chart rows={rows} paper={paper} isFiltered={isFiltered} />
        <section className="paper stack" aria-label="The paper">
          <Select
            label="The paper's figures, for"
            options={PAPER_SETTINGS.map(({ title }) => title)}
            value={paper.title}
            onChange={setPaperTitle}
          />
          <PaperTable setting={paper} />
          <p className="aside">
            From {PAPER}. It tested other code with other models, so compare the order of the rows and not
            their size.
          </p>
        </section>
      </div>
      <SuiteBrowser experiment={experiment} />
    </>
  );
}
