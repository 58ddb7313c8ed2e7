import type { ReactNode } from "react";
import { percentOf } from "../../../paths/run/verdicts";
import { useValue } from "../../kit/app";
import { areResultsStaleAtom, focusAtom } from "../state/focus";

export function CoverageStatus(): ReactNode {
  const { verdicts } = useValue(focusAtom);
  const isStale = useValue(areResultsStaleAtom);
  const branches = verdicts && percentOf(verdicts.figures.branches);
  const counts =
    verdicts &&
    Object.entries(verdicts.figures)
      .map(([name, { covered, total }]) => `${covered} of ${total} ${name}`)
      .join(", ");
  return (
    <div className="coverage" title={counts && `coverage.py, for this function: ${counts}`}>
      {verdicts && <meter value={branches} max={100} low={60} high={99.5} optimum={100} aria-hidden />}
      <output aria-label="Coverage" data-measured={verdicts !== undefined}>
        {verdicts ? `${branches}% branches` : isStale ? "Coverage is stale" : "No coverage yet"}
      </output>
      {verdicts && <span className="aside">{percentOf(verdicts.figures.lines)}% lines</span>}
    </div>
  );
}
