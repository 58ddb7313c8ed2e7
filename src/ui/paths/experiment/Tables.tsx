import type { ReactNode } from "react";
import {
  formatShare,
  formatTokens,
  METRIC_NAMES,
  METRICS,
  type Row,
} from "../../../paths/experiment/metrics";
import type { PaperSetting } from "../../../paths/experiment/paper";

function Headings({ metrics }: { metrics: typeof METRIC_NAMES }): ReactNode {
  return metrics.map((metric) => (
    <th key={metric} scope="col" title={METRICS[metric].means}>
      {METRICS[metric].title}
    </th>
  ));
}

export function ResultsTable({ rows }: { rows: Row[] }): ReactNode {
  return (
    <table className="figures" aria-label="Results">
      <thead>
        <tr>
          <th scope="col">Strategy</th>
          <th scope="col">Suites</th>
          <Headings metrics={METRIC_NAMES} />
          <th scope="col" title="In and out, for one suite on average">
            Tokens
          </th>
        </tr>
      </thead>
      <tbody>
        {rows.map((row) => (
          <tr key={row.strategy}>
            <th scope="row">{row.strategy}</th>
            <td>{row.suites}</td>
            {METRIC_NAMES.map((metric) => (
              <td key={metric}>{formatShare(row.shares[metric])}</td>
            ))}
            <td>{formatTokens(row)}</td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}

export function PaperTable({ setting }: { setting: PaperSetting }): ReactNode {
  const metrics = METRIC_NAMES.filter((metric) => setting.rows.some(({ shares }) => metric in shares));
  return (
    <table className="figures" aria-label="The paper's figures">
      <thead>
        <tr>
          <th scope="col">In the paper</th>
          <Headings metrics={metrics} />
        </tr>
      </thead>
      <tbody>
        {setting.rows.map(({ strategy, shares, isFiltered }) => (
          <tr key={`${strategy} ${isFiltered}`}>
            <th scope="row">
              {strategy}
              {isFiltered && ", filtered"}
            </th>
            {metrics.map((metric) => (
              <td key={metric}>{formatShare(shares[metric])}</td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}
