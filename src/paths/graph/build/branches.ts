import type { Node } from "web-tree-sitter";
import { definitionOf, excerptOf, field, flatten, partsOf, textOf } from "../../syntax/source";
import { addFailure } from "../exceptions/failure";
import { type Builder, type DanglingEdge, endsOfJumps, type StatementRule } from "./builder";
import { addStep, addTest, forkEnds, type Outcomes, splitValue } from "./conditions";

/** Records a clause that nothing leads to, with all that is in it. */
export function skipClause(builder: Builder, clause: Node, body: Node): DanglingEdge[] {
  builder.unreached.push([excerptOf(builder.module, clause)]);
  return builder.block(body, []);
}

/** Clauses of which the first whose test holds is run, as in `if` and `match`. An `else` has no test. */
function addAlternatives(
  builder: Builder,
  clauses: Node[],
  ends: DanglingEdge[],
  addClauseTest: (clause: Node, ends: DanglingEdge[]) => Outcomes,
): DanglingEdge[] {
  const after: DanglingEdge[] = [];
  let undecided = ends;
  for (const clause of clauses) {
    if (clause.type === "else_clause") return [...after, ...builder.block(field(clause, "body"), undecided)];
    const body = field(clause, "consequence");
    if (undecided.length === 0) {
      skipClause(builder, clause, body);
      continue;
    }
    const { whenTrue, whenFalse } = addClauseTest(clause, undecided);
    after.push(...builder.block(body, whenTrue));
    undecided = whenFalse;
  }
  return [...after, ...undecided];
}

export const ifStatement: StatementRule = (builder, statement, ends) =>
  addAlternatives(
    builder,
    [statement, ...statement.childrenForFieldName("alternative")],
    ends,
    (clause, open) => addTest(builder, clause, field(clause, "condition"), open),
  );

function closeLoop(
  builder: Builder,
  statement: Node,
  header: number,
  { whenTrue, whenFalse }: Outcomes,
): DanglingEdge[] {
  if (whenFalse.length > 0) builder.testedLoops.add(header);
  const entering = whenTrue.map((end) => ({ ...end, enters: header }));
  const body = builder.enclose({}, () => builder.block(field(statement, "body"), entering));
  builder.jumps.push(...body.jumps.filter(({ kind }) => kind === "return" || kind === "raise"));
  const turning = [...body.ends, ...endsOfJumps(body.jumps, "continue")].map(
    (end): DanglingEdge => ({ ...end, back: true }),
  );
  builder.connect(turning, header);
  const broken = endsOfJumps(body.jumps, "break");
  const otherwise = statement.childForFieldName("alternative");
  return [...(otherwise ? builder.block(field(otherwise, "body"), whenFalse) : whenFalse), ...broken];
}

export const whileStatement: StatementRule = (builder, statement, ends) => {
  const header = builder.nodes.length;
  const test = addTest(builder, statement, field(statement, "condition"), ends);
  return closeLoop(builder, statement, header, test);
};

export const forStatement: StatementRule = (builder, statement, ends) => {
  const shown = excerptOf(builder.module, statement);
  const iterable = field(statement, "right");
  const items = textOf(builder.module, iterable);
  const from = builder.addNode(splitValue(builder, iterable, shown, ends), {
    kind: "decision",
    statements: [shown],
  });
  addFailure(builder, from, statement, shown.text);
  const outcome = (kind: "true" | "false", label: string, condition: string): DanglingEdge => ({
    from,
    kind,
    label,
    condition,
    signal: builder.signalAt(statement, kind),
  });
  return closeLoop(builder, statement, from, {
    whenTrue: [outcome("true", "next", `${items} has an item`)],
    whenFalse: [
      { ...outcome("false", "done", `${items} is empty`), conditionAfterTurn: `${items} has no more items` },
    ],
  });
};

function alwaysMatches(pattern: Node): boolean {
  const parts = pattern.children.filter(({ type }) => type !== "comment");
  switch (pattern.type) {
    case "_":
      return true;
    case "dotted_name":
      return parts.length === 1;
    case "case_pattern":
    case "as_pattern":
      return parts[0] !== undefined && alwaysMatches(parts[0]);
    case "union_pattern":
      return parts.some(alwaysMatches);
    case "tuple_pattern":
      // Without a comma these are mere parentheses.
      return parts.length === 3 && parts.some(alwaysMatches);
    default:
      return false;
  }
}

function addCase(builder: Builder, clause: Node, subject: string, ends: DanglingEdge[]): Outcomes {
  const shown = excerptOf(builder.module, clause);
  const id = builder.addNode(ends, { kind: "decision", statements: [shown] });
  const pattern = partsOf(clause)[0] ?? clause;
  const guard = clause.childForFieldName("guard");
  const condition = `${subject} matches ${shown.text.slice("case".length).trim()}`;
  // Python's syntax tree gives no position for `case` itself, so the signal is at its body.
  const firstStatement = partsOf(field(clause, "consequence"))[0] ?? clause;
  const anchor = definitionOf(firstStatement);
  const fork = forkEnds(id, condition, (outcome) => builder.signalAt(anchor, `case-${outcome}`));
  if (guard) addFailure(builder, id, partsOf(guard)[0] ?? guard, shown.text);
  const isSequence = clause.children.some(({ type }) => type === ",");
  return !guard && !isSequence && alwaysMatches(pattern) ? { ...fork, whenFalse: [] } : fork;
}

export const matchStatement: StatementRule = (builder, statement, ends) => {
  const subjects = statement.childrenForFieldName("subject");
  const subject = flatten(
    builder.module.text.slice(subjects[0]?.startIndex ?? 0, subjects.at(-1)?.endIndex ?? 0),
  );
  const evaluated = addStep(builder, statement, subjects, ends);
  return addAlternatives(builder, partsOf(field(statement, "body")), evaluated, (clause, open) =>
    addCase(builder, clause, subject, open),
  );
};
