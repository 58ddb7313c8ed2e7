import { groupBy } from "../../base/collections";
import type { Declaration } from "../../nets/net";
import type { LearnedEdge, LearnedOperation, LearnedSubject } from "../../runtime/learn-protocol";
import { BLOCKED } from "../oracle/trace";
import { isKnown } from "./behaviour";
import {
  constantResult,
  kindOfEdge,
  literalOf,
  type Plain,
  plainOf,
  type Rule,
  type StateWriter,
  tupleOf,
} from "./rules";

const MAX_LEGEND = 90;

/** For each state, the first of those that no sequence of calls tells from it. */
export function representatives(count: number, operations: LearnedOperation[]): number[] {
  const edges = groupBy(
    operations.flatMap(({ name, edges }) => edges.map((edge) => ({ name, ...edge }))),
    ({ state }) => state,
  );
  let classes: number[] = Array(count).fill(0);
  for (;;) {
    const keys = classes.map((own, state) => {
      const rows = (edges.get(state) ?? []).map(({ name, args, tag, outcome, to }) =>
        JSON.stringify([name, args, tag, outcome, to === null ? null : classes[to]]),
      );
      return `${own} ${[...new Set(rows)].sort()}`;
    });
    const finer = keys.map((key) => keys.indexOf(key));
    if (finer.every((each, state) => each === classes[state])) return classes;
    classes = finer;
  }
}

function legendOf(states: LearnedSubject["states"]): string[] {
  const names = [...new Set(states.flatMap((fields) => Object.keys(fields)))];
  const varying = names.filter((name) => new Set(states.map((fields) => String(fields[name]))).size > 1);
  const shown = varying.filter(
    (name) => !varying.some((whole) => name.replace(/_(count|\d)$/, "") === whole && name !== whole),
  );
  const textOf = (value: Plain | undefined) => (typeof value === "string" ? value : literalOf(value ?? ""));
  return shown.length === 0
    ? []
    : states.map((fields, at) =>
        `${at}: ${shown.map((name) => `${name} = ${textOf(fields[name])}`).join(", ")}`.slice(0, MAX_LEGEND),
      );
}

/** One place holds the number of the state, and each transition looks its edges up in a constant. */
export function tableWriter(
  subject: LearnedSubject,
  operations: LearnedOperation[],
  hasTags: (operation: LearnedOperation) => boolean,
): StateWriter {
  const classes = representatives(subject.states.length, operations);
  const kept = [...new Set(classes)];
  const numberOf = (state: number) => kept.indexOf(classes[state] as number);
  const declarations: Declaration[] = [];

  const declare = (stem: string, columns: string[], rows: Plain[][]): Pick<Rule, "clauses" | "guards"> => {
    const value = `[${[...new Set(rows.map((row) => tupleOf(row.map(literalOf))))].join(", ")}]`;
    const known = declarations.find((each) => each.value === value);
    const alike = declarations.filter(({ name }) => name.replace(/_\d+$/, "") === stem).length;
    const name = known?.name ?? (alike > 0 ? `${stem}_${alike + 1}` : stem);
    if (!known) declarations.push({ kind: "const", name, value, comment: tupleOf(columns) });
    if (columns.length === 1) return { clauses: [`${columns[0]} in ${name}`], guards: [] };
    return {
      clauses: [`row in ${name}`, ...columns.map((column, at) => `${column} = row[${at}]`)],
      guards: [],
    };
  };

  const ruleOf = (operation: LearnedOperation, edges: LearnedEdge[]): Rule => {
    const example = edges[0] as LearnedEdge;
    const isBlocked = example.outcome === BLOCKED;
    const varies = edges.some(({ outcome }) => outcome !== example.outcome);
    const moves = !isBlocked && edges.some(({ state, to }) => numberOf(state) !== numberOf(to ?? state));
    const isTagged = example.tag !== null && hasTags(operation);
    const areNumbers = edges.every(({ outcome }) => typeof plainOf(outcome) === "number");
    const columns = [
      "now",
      ...operation.parameters,
      ...(isTagged ? ["tag"] : []),
      ...(varies ? ["result"] : []),
      ...(moves ? ["then"] : []),
    ];
    const rows = edges.map(({ state, args, tag, outcome, to }) => [
      numberOf(state),
      ...args,
      ...(isTagged ? [tag ?? ""] : []),
      ...(varies ? [areNumbers ? plainOf(outcome) : outcome] : []),
      ...(moves ? [numberOf(to ?? state)] : []),
    ]);
    const suffix = isBlocked ? "_blocks" : example.isRaised ? "_raises" : "";
    const { clauses, guards } = declare(
      `${operation.name}${suffix}`.toUpperCase().replace(/^(?=\d)/, "_"),
      columns,
      rows,
    );
    const fixed = varies || isBlocked || example.isRaised ? undefined : constantResult(example.outcome);
    return {
      example,
      result: varies ? "result" : fixed?.result,
      clauses: [...clauses, ...(fixed?.clauses ?? [])],
      guards,
      arcs: moves
        ? [
            { kind: "input", place: "state", inscription: "now" },
            { kind: "output", place: "state", inscription: "then" },
          ]
        : [{ kind: "read", place: "state", inscription: "now" }],
    };
  };

  const starts = subject.starts.map(({ args, state }) => [...args, numberOf(state)]);
  const isFixed = subject.parameters.length === 0;
  return {
    places: [{ name: "state", type: "int" }],
    declarations,
    start: {
      ...(isFixed ? { clauses: [], guards: [] } : declare("SET_UP", [...subject.parameters, "then"], starts)),
      arcs: [{ kind: "output", place: "state", inscription: isFixed ? "0" : "then" }],
    },
    rulesOf(operation) {
      const edges = operation.edges.filter((edge) => isKnown(edge) && classes[edge.state] === edge.state);
      return [...groupBy(edges, kindOfEdge).values()].map((alike) => ruleOf(operation, alike));
    },
    legend: legendOf(kept.map((state) => subject.states[state] ?? {})),
  };
}
