import { type ReactNode, useState } from "react";
import { formatShare, METRIC_NAMES, METRICS, type Metric, type Row } from "../../../paths/experiment/metrics";
import type { PaperSetting } from "../../../paths/experiment/paper";

function Bar({ share, whose }: { share: number | undefined; whose: "ours" | "theirs" }): ReactNode {
  if (share === undefined) return whose === "ours" && <span className="bar-line">{formatShare(share)}</span>;
  return (
    <span className="bar-line">
      <span className={`bar ${whose}`} style={{ width: `calc((100% - 6rem) * ${share})` }} />
      {formatShare(share)}
      {whose === "theirs" && " paper"}
    </span>
  );
}

interface ChartProps {
  rows: Row[];
  paper: PaperSetting;
  isFiltered: boolean;
}

/** One measure for each strategy, over the paper's where the paper has it. */
export function Chart({ rows, paper, isFiltered }: ChartProps): ReactNode {
  const [metric, setMetric] = useState<Metric>("branch");
  const theirs = paper.rows.filter((row) => (row.isFiltered ?? false) === isFiltered);
  return (
    <figure className="chart">
      <fieldset className="segments" aria-label="Measure">
        {METRIC_NAMES.map((each) => (
          <button key={each} type="button" aria-pressed={each === metric} onClick={() => setMetric(each)}>
            {METRICS[each].title}
          </button>
        ))}
      </fieldset>
      <ul aria-label="Chart">
        {rows.map(({ strategy, shares }) => (
          <li key={strategy}>
            <span>{strategy}</span>
            <span className="bars">
              <Bar share={shares[metric]} whose="ours" />
              <Bar share={theirs.find((row) => row.strategy === strategy)?.shares[metric]} whose="theirs" />
            </span>
          </li>
        ))}
      </ul>
      <figcaption className="aside">
        {METRICS[metric].means}. Solid bars are this run's; hatched ones are the paper's ({paper.title}).
      </figcaption>
    </figure>
  );
}
