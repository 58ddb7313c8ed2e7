import type { ReactNode } from "react";
import { formatInterval, type Interval } from "../../../paths/experiment/intervals";
import {
  formatShare,
  formatTokens,
  METRIC_NAMES,
  METRICS,
  type Row,
} from "../../../paths/experiment/metrics";
import type { PaperSetting } from "../../../paths/experiment/paper";
import { Term } from "../../kit/controls/Explained";

interface FiguresProps {
  label: string;
  className?: string;
  /** The first is that of the rows' headings. */
  columns: { title: string; means?: string }[];
  rows: { key: string; heading: ReactNode; cells: ReactNode[] }[];
}

export function Figures({ label, className = "", columns, rows }: FiguresProps): ReactNode {
  return (
    <table className={`figures ${className}`} aria-label={label}>
      <thead>
        <tr>
          {columns.map(({ title, means }) => (
            <th key={title} scope="col">
              {means ? <Term meaning={means}>{title}</Term> : title}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map(({ key, heading, cells }) => (
          <tr key={key}>
            <th scope="row">{heading}</th>
            {columns.slice(1).map(({ title }, index) => (
              <td key={title}>{cells[index]}</td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

function Share({ share, interval }: { share?: number; interval?: Interval }): ReactNode {
  return (
    <>
      {formatShare(share)} {interval && <small className="interval aside">{formatInterval(interval)}</small>}
    </>
  );
}

export function ResultsTable({ rows }: { rows: Row[] }): ReactNode {
  const metrics = METRIC_NAMES.map((name) => METRICS[name]);
  const tokens = { title: "Tokens", means: "In and out, for one suite on average" };
  const columns = [{ title: "Strategy" }, { title: "Suites" }, ...metrics, tokens];
  const shown = rows.map((row) => ({
    key: row.strategy,
    heading: row.strategy,
    cells: [
      row.suites,
      ...METRIC_NAMES.map((name) => (
        <Share key={name} share={row.shares[name]} interval={row.intervals[name]} />
      )),
      formatTokens(row),
    ],
  }));
  return <Figures label="Results" columns={columns} rows={shown} />;
}

export function PaperTable({ setting }: { setting: PaperSetting }): ReactNode {
  const metrics = METRIC_NAMES.filter((name) => setting.rows.some(({ shares }) => name in shares));
  const columns = [{ title: "In the paper" }, ...metrics.map((name) => METRICS[name])];
  const rows = setting.rows.map(({ strategy, shares, isFiltered }) => {
    const heading = isFiltered ? `${strategy}, filtered` : strategy;
    return { key: heading, heading, cells: metrics.map((name) => formatShare(shares[name])) };
  });
  return <Figures label="The paper's figures" columns={columns} rows={rows} />;
}
