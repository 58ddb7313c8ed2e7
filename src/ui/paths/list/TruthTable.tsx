import { Ban, CircleCheck } from "lucide-react";
import type { ReactNode } from "react";
import { letterOf, type TruthTable as Table } from "../../../paths/requirements/mcdc";
import type { Decision } from "../../../paths/requirements/types";
import type { TargetVerdict, TargetVerdicts } from "../../../paths/run/targets";

const SHOWN_PAIRS = 6;

const letter = (value: boolean | undefined): string => (value === undefined ? "–" : value ? "T" : "F");

function RowTests({ verdict }: { verdict: TargetVerdict | undefined }): ReactNode {
  const [first, ...others] = verdict?.metBy ?? [];
  if (verdict?.proof)
    return (
      <>
        <Ban /> infeasible
      </>
    );
  return (
    first && (
      <span className="met" title={verdict?.metBy.join("\n")}>
        <CircleCheck /> {others.length > 0 ? `${others.length + 1} tests` : first}
      </span>
    )
  );
}

interface PairsProps {
  table: Table;
  clause: number;
  targets: TargetVerdicts | undefined;
  isWhole: boolean;
}

/** A clause's independence pairs, those that the tests have first. */
export function Pairs({ table, clause, targets, isWhole }: PairsProps): ReactNode {
  const isMet = (pair: number[]): boolean =>
    pair.every((row) => targets?.get(table.rows[row - 1]?.evaluation.key ?? "")?.metBy.length);
  const pairs = (table.pairs[clause] ?? []).toSorted((a, b) => Number(isMet(b)) - Number(isMet(a)));
  const shown = isWhole ? pairs : pairs.slice(0, SHOWN_PAIRS);
  if (pairs.length === 0) return null;
  return (
    <small className="pairs">
      Rows{" "}
      {shown.map((pair) => (
        <span key={`${pair}`} className={isMet(pair) ? "met" : undefined}>
          ({pair.join(",")}){isMet(pair) && <CircleCheck aria-label="met" />}{" "}
        </span>
      ))}
      {shown.length < pairs.length && `and ${pairs.length - shown.length} more`}
    </small>
  );
}

interface TruthTableProps {
  decision: Decision;
  table: Table;
  targets: TargetVerdicts | undefined;
  /** The clause whose pairs are marked, or -1. */
  chosen: number;
}

export function TruthTable({ decision, table, targets, chosen }: TruthTableProps): ReactNode {
  const pairs = table.pairs[chosen] ?? [];
  const partnersOf = (row: number): number[] =>
    pairs.flatMap((pair) => (pair.includes(row) ? pair.filter((each) => each !== row) : []));
  return (
    <section
      className="truth-table"
      // biome-ignore lint/a11y/noNoninteractiveTabindex: a wide table must be scrollable by keyboard
      tabIndex={0}
      aria-label={`Rows of line ${decision.line}: ${decision.text}`}
    >
      <table aria-label={`Truth table of line ${decision.line}`}>
        <thead>
          <tr>
            <th scope="col">Row</th>
            {decision.clauses.map(({ text, whenTrue }, index) => (
              <th key={whenTrue} scope="col" title={text}>
                {letterOf(index)}
              </th>
            ))}
            <th scope="col">Outcome</th>
            {chosen >= 0 && <th scope="col">With</th>}
            {targets && <th scope="col">Test</th>}
          </tr>
        </thead>
        <tbody>
          {table.rows.map(({ values, outcome, evaluation }, index) => {
            const partners = partnersOf(index + 1);
            return (
              <tr key={values.map(letter).join("")} data-paired={partners.length > 0}>
                <th scope="row">{index + 1}</th>
                {decision.clauses.map(({ whenTrue }, clause) => {
                  const isSkipped = evaluation.values[clause] === undefined && values[clause] !== undefined;
                  return (
                    <td key={whenTrue} data-skipped={isSkipped} data-chosen={clause === chosen}>
                      {isSkipped ? `(${letter(values[clause])})` : letter(values[clause])}
                    </td>
                  );
                })}
                <td className="row-outcome">{letter(outcome)}</td>
                {chosen >= 0 && <td>{partners.join(", ")}</td>}
                {targets && (
                  <td className="row-tests">
                    <RowTests verdict={targets.get(evaluation.key)} />
                  </td>
                )}
              </tr>
            );
          })}
        </tbody>
      </table>
    </section>
  );
}
