import type { LogicCriterion } from "../criteria/names";
import { at } from "../graph/types";

// The logic criteria of Ammann and Offutt, over the rows of a truth table.

/** A clause that Python skips has no value, and may stand for either. */
export interface TruthRow {
  values: (boolean | undefined)[];
  outcome: boolean;
}

/** What a criterion asks of one predicate. It is met by all the rows of any one of its ways. */
export type LogicAim<Row> = { ways: Row[][] } & (
  | { kind: "outcome"; value: boolean }
  | { kind: "row"; row: Row }
  | { kind: "value" | "active"; clause: number; value: boolean }
  | { kind: "correlated" | "restricted"; clause: number }
);

/** For each clause, the rows that differ in it and in the outcome, and in no other clause that both have. */
export function independencePairs(rows: TruthRow[]): [number, number][][] {
  const pairs = at(rows, 0).values.map((): [number, number][] => []);
  for (const [first, a] of rows.entries()) {
    for (const [second, b] of rows.entries()) {
      if (second <= first || a.outcome === b.outcome) continue;
      const differs = (value: boolean | undefined, index: number): boolean =>
        value !== undefined && b.values[index] === !value;
      const clause = a.values.findIndex(differs);
      if (clause === a.values.findLastIndex(differs)) pairs[clause]?.push([first, second]);
    }
  }
  return pairs;
}

const BOTH = [true, false];

export function aimsOf<Row extends TruthRow>(criterion: LogicCriterion, rows: Row[]): LogicAim<Row>[] {
  const alone = (some: Row[]): Row[][] => some.map((row) => [row]);
  if (criterion === "combinatorial") return rows.map((row) => ({ kind: "row", row, ways: [[row]] }));
  if (criterion === "predicate")
    return BOTH.map((value) => ({
      kind: "outcome",
      value,
      ways: alone(rows.filter(({ outcome }) => outcome === value)),
    }));
  return independencePairs(rows).flatMap((pairs, clause): LogicAim<Row>[] => {
    if (criterion === "mcdc" || criterion === "racc")
      return [{ kind: "restricted", clause, ways: pairs.map((pair) => pair.map((row) => at(rows, row))) }];
    // A clause is active in a row if flipping it alone flips the outcome.
    const active = new Set(pairs.flat());
    const having = (value: boolean): Row[] =>
      rows.filter(
        ({ values }, row) => values[clause] === value && (criterion === "clause" || active.has(row)),
      );
    if (criterion !== "cacc")
      return BOTH.map((value) => ({
        kind: criterion === "clause" ? "value" : "active",
        clause,
        value,
        ways: alone(having(value)),
      }));
    const whenFalse = having(false);
    const ways = having(true).flatMap((one) =>
      whenFalse.flatMap((other) => (one.outcome === other.outcome ? [] : [[one, other]])),
    );
    return [{ kind: "correlated", clause, ways }];
  });
}

export function spellValues(values: TruthRow["values"]): string {
  return values.map((value) => (value === undefined ? "-" : value ? "T" : "F")).join("");
}

/** As a clause of a sentence. `nameOf` gives a clause's name, or with no argument the predicate's. */
export function describeAim(aim: LogicAim<TruthRow>, nameOf: (clause?: number) => string): string {
  switch (aim.kind) {
    case "outcome":
      return `${nameOf()} is ${aim.value}`;
    case "row":
      return `${nameOf()} has the values ${spellValues(aim.row.values)}`;
    case "value":
      return `${nameOf(aim.clause)} is ${aim.value}`;
    case "active":
      return `${nameOf(aim.clause)} is ${aim.value} where it decides ${nameOf()}`;
    case "correlated":
      return `${nameOf(aim.clause)} makes ${nameOf()} both true and false`;
    case "restricted":
      return `${nameOf(aim.clause)} alone changes the outcome of ${nameOf()}`;
  }
}

/** A few rows that meet all the aims. None can be left out, but a smaller set may exist. */
export function rowsMeeting<Row>(aims: LogicAim<Row>[]): Row[] {
  const chosen = new Set<Row>();
  const isMet = ({ ways }: LogicAim<Row>): boolean => ways.some((way) => way.every((row) => chosen.has(row)));
  const worthOf = (way: Row[]): number => {
    const added = way.filter((row) => !chosen.has(row));
    for (const row of added) chosen.add(row);
    const count = aims.filter(isMet).length;
    for (const row of added) chosen.delete(row);
    return count - aims.length * added.length;
  };
  for (const { ways } of aims.toSorted((a, b) => a.ways.length - b.ways.length)) {
    const worths = ways.map(worthOf);
    for (const row of ways[worths.indexOf(Math.max(...worths))] ?? []) chosen.add(row);
  }
  for (const row of [...chosen]) if (chosen.delete(row) && !aims.every(isMet)) chosen.add(row);
  return [...chosen];
}
