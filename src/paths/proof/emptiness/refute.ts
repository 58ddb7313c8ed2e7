import type { Node } from "web-tree-sitter";
import type { Analysis } from "../../analysis";
import type { NodeCode } from "../../graph/code";
import { at, type Edge } from "../../graph/types";
import { field, lineOf, partsOf } from "../../syntax/source";
import type { Detour } from "../../trace/matcher";
import type { Fact } from "../encoding/execute";
import { boundBy, soleAssignment } from "../encoding/scope";
import { mayBeCollection, mayChange } from "./changes";
import { type Emptiness, impliedBy, iterated, measured } from "./facts";

// Z3's model cannot refute "`items` is true, and the loop over it does not run", since an iterator does just that.
// This refutes it for collections, and the proof says so.

type Known = Emptiness & { fact: Fact; isFromLoop: boolean };

function contradiction(earlier: Known, later: Known): Fact[] {
  const type = `${earlier.type ?? later.type ?? "a collection, not an iterator"}, and no other code changes it meanwhile`;
  return [
    earlier.fact,
    { ...later.fact, premises: [{ kind: "assumption", subject: later.subject.text, type }] },
  ];
}

/** Two conditions along these edges that disagree on whether what a loop goes over is empty. */
export function refuteByEmptiness(
  { module, focal, graph }: Analysis,
  code: NodeCode[],
  edges: number[],
  detours: Detour[] = [],
): Fact[] | undefined {
  let known: Known[] = [];
  const lengths = new Map<string, Node>();
  const run = (statement: Node): void => {
    const isKept = (subject: Node): boolean => !mayChange(focal.node, statement, subject);
    known = known.filter(({ subject }) => isKept(subject));
    for (const [name, subject] of lengths)
      if (boundBy(statement).includes(name) || !isKept(subject)) lengths.delete(name);
  };
  const noteLength = (statement: Node): void => {
    const assignment = soleAssignment(statement);
    const value = assignment?.type === "assignment" && assignment.childForFieldName("right");
    const subject = value && measured(value, lengths);
    if (assignment && subject) lengths.set(field(assignment, "left").text, subject);
  };
  const implied = (
    { statements: [statement], operand }: NodeCode,
    edge: Edge,
    before?: Edge,
  ): Emptiness[] => {
    if (!statement || statement.type === "case_clause" || !/true|false/.test(edge.kind)) return [];
    if (operand || statement.type !== "for_statement")
      return impliedBy(operand ?? at(partsOf(statement), 0), edge.kind === "true", lengths);
    const subject = before && !before.back && iterated(field(statement, "right"), lengths);
    return subject ? [{ subject, isEmpty: edge.kind === "false" }] : [];
  };

  for (const [position, id] of edges.entries()) {
    const edge = at(graph.edges, id);
    const here = at(code, edge.from);
    const within = detours.find(({ resumes }) => resumes === position)?.within ?? [];
    const turns = within.flatMap((each) => at(code, at(graph.edges, each).from).statements);
    const isFromLoop = here.statements[0]?.type === "for_statement" && !here.operand;
    // A `for` looks at its iterable before any turn, and a `while` at its test after them.
    if (!isFromLoop) turns.forEach(run);
    for (const statement of here.statements) {
      run(statement);
      if (edge.kind === "next") noteLength(statement);
    }
    for (const emptiness of implied(here, edge, graph.edges[edges[position - 1] ?? -1])) {
      const { subject, isEmpty } = emptiness;
      if (!mayBeCollection(focal.node, subject)) continue;
      const line = lineOf(module, at(here.statements, 0));
      const text = edge.condition ?? "";
      const fact: Fact = { kind: "condition", term: "true", text, line, position, premises: [] };
      const later = { ...emptiness, fact, isFromLoop };
      const earlier = known.findLast(
        (each) =>
          each.subject.text === subject.text && each.isEmpty !== isEmpty && (isFromLoop || each.isFromLoop),
      );
      if (earlier) return contradiction(earlier, later);
      known.push(later);
    }
    if (at(graph.nodes, edge.from).kind === "decision") [...here.statements, ...turns].forEach(run);
  }
  return undefined;
}
