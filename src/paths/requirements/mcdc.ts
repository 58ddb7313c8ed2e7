import { cachedPerObject, groupBy } from "../../base/collections";
import type { LogicCriterion } from "../criteria/names";
import { type Route, routeAlong } from "../graph/route";
import { at, type Edge, type Graph, type Signal } from "../graph/types";
import { aimsOf, independencePairs, type LogicAim, spellValues } from "./logic";
import type { Decision, Evaluation, Formula, Unnumbered } from "./types";

export const MAX_EVALUATIONS = 200;
/** With more clauses, a truth table has one row for each evaluation. */
const MAX_CLAUSES_IN_FULL_TABLE = 6;
const MAX_ROUTES = 16;

type Values = Evaluation["values"];

export interface TruthTable {
  /** Row 1 comes first, and has every clause true. */
  rows: { values: Values; outcome: boolean; evaluation: Evaluation }[];
  /** For each clause, the numbers of the rows that show its effect. */
  pairs: [number, number][][];
}

/** A, B, ... Z, then A2. */
export function letterOf(index: number): string {
  return `${String.fromCharCode(65 + (index % 26))}${index < 26 ? "" : Math.floor(index / 26) + 1}`;
}

/** The formula in letters: `(A and B) or C`. */
export function spellFormula(formula: Formula, within?: Formula["kind"]): string {
  if (formula.kind === "clause") return letterOf(formula.index);
  if (formula.kind === "constant") return formula.value ? "True" : "False";
  if (formula.kind === "not") return `not ${spellFormula(formula.operand, "not")}`;
  const text = [formula.left, formula.right]
    .map((side) => spellFormula(side, formula.kind))
    .join(` ${formula.kind} `);
  return within && within !== formula.kind ? `(${text})` : text;
}

function* evaluate(formula: Formula, known: Values): Generator<[Values, boolean]> {
  if (formula.kind === "constant") yield [known, formula.value];
  else if (formula.kind === "clause")
    for (const value of [true, false]) yield [known.with(formula.index, value), value];
  else if (formula.kind === "not")
    for (const [values, outcome] of evaluate(formula.operand, known)) yield [values, !outcome];
  else
    for (const [values, outcome] of evaluate(formula.left, known)) {
      if (outcome === (formula.kind === "or")) yield [values, outcome];
      else yield* evaluate(formula.right, values);
    }
}

/** Every way in which short circuits let it be evaluated, true before false. None if there are too many. */
export function evaluationsOf(decision: Decision): Evaluation[] | undefined {
  const evaluations: Evaluation[] = [];
  const unknown = decision.clauses.map(() => undefined);
  for (const [values, outcome] of evaluate(decision.formula, unknown)) {
    if (evaluations.length === MAX_EVALUATIONS) return undefined;
    const key = `evaluation ${decision.key} ${spellValues(values)}`;
    evaluations.push({ kind: "evaluation", key, decision, values, outcome });
  }
  return evaluations;
}

export function truthTableOf(decision: Decision): TruthTable {
  const evaluations = evaluationsOf(decision) ?? [];
  const count = decision.clauses.length;
  const inFull = (): TruthTable["rows"] =>
    Array.from({ length: 2 ** count }, (_, row) => {
      const values = decision.clauses.map((_, index) => ((row >> (count - 1 - index)) & 1) === 0);
      const fits = (each: Evaluation): boolean =>
        each.values.every((value, index) => value !== !values[index]);
      const evaluation = at(evaluations, evaluations.findIndex(fits));
      return { values, outcome: evaluation.outcome, evaluation };
    });
  const asRow = (evaluation: Evaluation): TruthTable["rows"][number] => ({ ...evaluation, evaluation });
  const rows = count <= MAX_CLAUSES_IN_FULL_TABLE ? inFull() : evaluations.map(asRow);
  return { rows, pairs: independencePairs(rows).map((pairs) => pairs.map(([a, b]) => [a + 1, b + 1])) };
}

/** What the probes report of an evaluation, in order. */
export function signalsOf({ decision, values }: Evaluation): Signal[] {
  return decision.clauses.flatMap(({ whenTrue, whenFalse }, index) =>
    values[index] === undefined ? [] : [values[index] ? whenTrue : whenFalse],
  );
}

export function signalsOfDecision({ clauses }: Decision): Signal[] {
  return clauses.flatMap(({ whenTrue, whenFalse }) => [whenTrue, whenFalse]);
}

const branchesBySignal = cachedPerObject(({ edges }: Graph) => {
  const branches = edges.filter(({ kind }) => kind === "true" || kind === "false");
  return groupBy(branches, ({ signal }) => signal);
});

function edgesWith(graph: Graph, signal: Signal | undefined): Edge[] {
  return branchesBySignal(graph).get(signal) ?? [];
}

/**
 * The routes on which the split graph makes an evaluation. There are several where `finally` is
 * copied, or a clause has decisions inside it. Beyond a few, `isAll` is false.
 */
export function routesOfEvaluation(
  graph: Graph,
  evaluation: Evaluation,
): { routes: Route[]; isAll: boolean } {
  const own = new Set<Signal | undefined>(signalsOfDecision(evaluation.decision));
  const wanted = signalsOf(evaluation).filter((signal) => edgesWith(graph, signal).length > 0);
  const routes: Route[] = [];
  const pending = edgesWith(graph, wanted[0] ?? "").map((edge) => ({ edge, edges: [edge.id], matched: 1 }));
  for (let top = pending.pop(); top; top = pending.pop()) {
    if (routes.length === MAX_ROUTES) return { routes, isAll: false };
    const { edges, matched } = top;
    if (matched === wanted.length) {
      routes.push(routeAlong(graph, edges));
      continue;
    }
    for (const edge of at(graph.outgoing, top.edge.to)) {
      const isNext = edge.signal === wanted[matched];
      if (isNext || !(own.has(edge.signal) || edge.back || edge.kind === "exception"))
        pending.push({ edge, edges: [...edges, edge.id], matched: matched + Number(isNext) });
    }
  }
  return { routes, isAll: true };
}

/** Exercises store it. MC/DC's names the clause alone. */
function keyOfAim({ key, clauses }: Decision, aim: LogicAim<Evaluation>): string {
  const place = ("clause" in aim ? at(clauses, aim.clause).whenTrue : key).replace(/[:-]true$/, "");
  if (aim.kind === "restricted") return `clause ${place}`;
  return [
    aim.kind,
    place,
    ...("value" in aim ? [aim.value] : "row" in aim ? [spellValues(aim.row.values)] : []),
  ].join(" ");
}

export function logicRequirements(
  graph: Graph,
  criterion: LogicCriterion,
  decision: Decision,
  evaluations: Evaluation[],
): Unnumbered[] {
  return aimsOf(criterion, evaluations).map((aim) => {
    const clause = "clause" in aim ? at(decision.clauses, aim.clause) : undefined;
    const own =
      clause && "value" in aim
        ? [aim.value ? clause.whenTrue : clause.whenFalse]
        : clause && [clause.whenTrue, clause.whenFalse];
    // An untested clause has no node, so the clause before it stands in.
    const shown = clause?.untested
      ? signalsOfDecision(decision).slice(-4, -2)
      : (own ?? aim.ways[0]?.flatMap(signalsOf) ?? []);
    const edges = shown.flatMap((signal) => edgesWith(graph, signal));
    return {
      key: keyOfAim(decision, aim),
      detail: { kind: "logic", decision, aim },
      nodes: [...new Set(edges.map(({ from }) => from))],
      edges: clause?.untested ? [] : edges.map(({ id }) => id),
      ways: aim.ways,
    };
  });
}
