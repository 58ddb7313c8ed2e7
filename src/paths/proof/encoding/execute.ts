import type { Node } from "web-tree-sitter";
import type { Analysis } from "../../analysis";
import { locateCode, type NodeCode } from "../../graph/code";
import { nodesOf } from "../../graph/route";
import { at, type Edge } from "../../graph/types";
import type { Path } from "../../path";
import type { ParsePython } from "../../syntax/parser";
import { enclosing, excerptOf, field, lineOf, partsOf, textOf } from "../../syntax/source";
import { type Detour, matcherFor } from "../../trace/matcher";
import { assumptionsForEveryCall, type ParsedClause } from "./clauses";
import { decide, evaluate } from "./expressions";
import type { WalkFamily } from "./families";
import { type Frame, forget, type Premise, write } from "./frame";
import { type Iteration, startIteration } from "./iteration";
import { type Parameter, readParameters } from "./parameters";
import { boundBy, readScope, type Scope } from "./scope";
import { havoc, newScript } from "./script";
import { bind, decideCase, runStatement } from "./statements";
import { and, not, type Term } from "./terms";
import { allowTurns } from "./turns";
import { arbitrary, unknownEffect } from "./values";
import { BUILT_IN, type Kind, type Value } from "./variants";

/** A function, read once for all its paths. */
export interface PreparedFunction {
  analysis: Analysis;
  scope: Scope;
  code: NodeCode[];
  parameters: Parameter[];
  assumptions: ParsedClause[];
}

/** Something that holds in every call that follows the path. */
export interface Fact {
  /** One of the path's conditions, or that some code on it does not raise. */
  kind: "condition" | "survival";
  term: Term;
  text: string;
  line: number;
  /** How many of the path's edges come before it. */
  position: number;
  premises: Premise[];
}

export interface Encoding {
  /** The declarations, definitions and axioms. */
  lines: string[];
  facts: Fact[];
  inputs: Map<string, Value>;
}

interface Execution extends PreparedFunction, Encoding, Frame {
  position: number;
  exits: boolean;
  /** What each `for` iterates and each `match` looks at, by the statement's id. */
  iterations: Map<number, Iteration & { premises: Premise[]; began: Term }>;
  matched: Map<number, { value: Value; premises: Premise[] }>;
  /** Statements in a `try` or `with` since the last decision. A trace cannot tell which of them raised. */
  unconfirmed: Node[];
}

/** It is undefined where the model cannot say anything of the function. */
export function prepareFunction(analysis: Analysis, parse: ParsePython): PreparedFunction | undefined {
  const scope = readScope(analysis.module, analysis.focal);
  return (
    scope && {
      analysis,
      scope,
      code: locateCode(analysis),
      parameters: readParameters(scope, analysis.focal),
      assumptions: assumptionsForEveryCall(analysis, parse),
    }
  );
}

function addFact(run: Execution, kind: Fact["kind"], term: Term, code: Node, text: string): void {
  if (term === "true") return;
  const line = lineOf(run.analysis.module, code);
  run.facts.push({ kind, term, text, line, position: run.position, premises: [...run.premises] });
}

/** Runs a piece of code, and records as a fact what must hold for it not to raise. */
function perform(run: Execution, code: Node, work: () => void): void {
  run.premises = new Set();
  run.needs = [];
  work();
  // A trace may stop short of this code, or leave a `finally` by another exception than it came with.
  if (!run.exits || enclosing(code, /^finally_clause$/)) return;
  addFact(run, "survival", and(...run.needs), code, excerptOf(run.analysis.module, code).text);
}

function runSimple(run: Execution, statement: Node): void {
  const { analysis, position } = run;
  if (enclosing(statement, /^(try|with)_statement$/)) run.unconfirmed.push(statement);
  const { line, text } = excerptOf(analysis.module, statement);
  const assignment: Premise = { kind: "assignment", line, text, position };
  perform(run, statement, () => {
    if (statement.type === "match_statement") {
      const isTuple = statement.children.some(({ type }) => type === ",");
      const value = isTuple ? unknownEffect(run) : evaluate(run, field(statement, "subject"));
      run.matched.set(statement.id, { value, premises: [...run.premises] });
      return;
    }
    run.premises.add(assignment);
    runStatement(run, statement);
    run.premises.delete(assignment);
  });
}

function stepLoop(run: Execution, loop: Node, edge: Edge, isFirst: boolean): Term {
  const iteration = run.iterations.get(loop.id);
  if (!iteration) throw new Error("A loop turned before it began.");
  run.premises = new Set(iteration.premises);
  // Asking a generator for an item runs it.
  havoc(run);
  if (edge.kind === "false") return isFirst ? and(iteration.began, iteration.whenEmpty) : "true";
  const { item, holds } = iteration.next();
  bind(run, field(loop, "left"), item);
  return and(iteration.began, holds);
}

function decideOperand(run: Execution, statement: Node, operand: Node): Term {
  let top = operand;
  while (top.parent && /^(parenthesized_expression|not_operator|boolean_operator)$/.test(top.parent.type))
    top = top.parent;
  if (top.parent?.id === statement.id && /^(if|elif|while|assert)_/.test(statement.type))
    return decide(run, operand);
  // The graph puts the operand ahead of its statement, though parts of that may in fact have run already.
  if (statement.type === "with_statement") forget(run, boundBy(statement));
  havoc(run);
  const truth = decide(run, operand);
  havoc(run);
  return truth;
}

function decideTest(run: Execution, statement: Node, operand: Node | undefined): Term {
  if (operand) return decideOperand(run, statement, operand);
  if (statement.type !== "case_clause") return decide(run, at(partsOf(statement), 0));
  const subject = run.matched.get(enclosing(statement, /^match_statement$/)?.id ?? -1);
  run.premises = new Set(subject?.premises);
  return decideCase(run, statement, subject?.value ?? unknownEffect(run));
}

function takeBranch(run: Execution, edge: Edge, isFirst: boolean): void {
  const { statements, operand } = at(run.code, edge.from);
  const statement = at(statements, 0);
  perform(run, operand ?? statement, () => {
    const isLoop = statement.type === "for_statement" && !operand;
    const term = isLoop ? stepLoop(run, statement, edge, isFirst) : decideTest(run, statement, operand);
    const text = edge.condition ?? excerptOf(run.analysis.module, statement).text;
    addFact(run, "condition", isLoop || edge.kind === "true" ? term : not(term), statement, text);
  });
}

/** Runs a node that the path leaves by `edge`, or ends at. */
function runNode(run: Execution, id: number, edge: Edge | undefined, isFirst: boolean): void {
  const { statements } = at(run.code, id);
  const isDecision = at(run.analysis.graph.nodes, id).kind === "decision";
  if (edge?.kind === "exception") {
    const last = statements.at(-1);
    for (const statement of statements.slice(0, -1)) runSimple(run, statement);
    // A `raise` is reported when it is reached, so all before it did run.
    const doubtful = last?.type === "raise_statement" ? [] : [...run.unconfirmed, ...statements.slice(-1)];
    forget(run, doubtful.flatMap(boundBy));
    havoc(run);
  } else if (!isDecision) {
    for (const statement of statements) runSimple(run, statement);
  } else if (edge) {
    takeBranch(run, edge, isFirst);
  }
  if (edge?.signal) run.unconfirmed = [];
}

/** A `for` evaluates its iterable once, however many turns follow. */
function beginLoop(run: Execution, id: number): void {
  const { statements, operand } = at(run.code, id);
  const [loop] = statements;
  if (loop?.type !== "for_statement" || operand) return;
  run.needs = [];
  const iteration = startIteration(run, loop);
  run.iterations.set(loop.id, {
    ...iteration,
    premises: [...run.premises],
    began: and(...run.needs),
  });
}

function takeDetour(run: Execution, header: number, { within }: Detour, next: Edge | undefined): void {
  const { graph } = run.analysis;
  const edges = within.map((id) => at(graph.edges, id));
  // If every further turn begins with the path's next edge, its condition holds now, whether or not a turn comes first.
  const isSure = next && edges.every((edge) => edge.from !== header || edge === next);
  const isLoopTest = at(run.code, header).statements[0]?.type === "while_statement";
  if (isSure && isLoopTest && next.kind !== "exception") takeBranch(run, next, false);
  run.premises = new Set();
  const nodes = new Set(edges.map(({ from }) => from));
  allowTurns(
    run,
    [...nodes].flatMap((node) => at(run.code, node).statements),
  );
}

/** The kinds that make readable inputs: never NaN, and a float only where the annotation asks for one. */
function kindsForInputs(kinds: Kind[]): Kind[] {
  if (kinds === BUILT_IN) return ["int", "str", "none", "object"];
  return kinds.includes("nan") ? kinds.filter((kind) => kind !== "nan" && kind !== "int") : kinds;
}

/** The state at the function's entry, where each parameter has any value of its kinds. */
function begin(subject: PreparedFunction, unsound: boolean, exits: boolean): Execution {
  const run: Execution = {
    ...subject,
    ...newScript(unsound, subject.scope.holdsAnything),
    locals: new Map(),
    premises: new Set(),
    facts: [],
    inputs: new Map(),
    position: 0,
    exits,
    iterations: new Map(),
    matched: new Map(),
    unconfirmed: [],
  };
  for (const { name, kinds, assumed } of subject.parameters) {
    const value = arbitrary(run, unsound ? kindsForInputs(kinds) : kinds);
    run.premises = new Set(assumed ? [{ kind: "assumption", subject: name, type: assumed }] : []);
    write(run, name, value);
    run.inputs.set(name, value);
  }
  for (const { node, text, line } of subject.assumptions) {
    [run.premises, run.needs] = [new Set(), []];
    const term = and(decide(run, node), ...run.needs);
    const where = { line: line ?? subject.analysis.focal.line, position: 0, premises: [...run.premises] };
    if (term !== "true") run.facts.push({ kind: "condition", term, text: `assuming ${text}`, ...where });
  }
  return run;
}

/** Allows for any walk on these edges that ends at the node. The loops around it may have begun on the way. */
function allowAnyWalk(run: Execution, node: number, edges: Edge[]): void {
  const statements = [...new Set(edges.map(({ from }) => from))].flatMap((id) => at(run.code, id).statements);
  const allowAnything = (): void => {
    run.premises = new Set();
    allowTurns(run, statements);
    run.premises = new Set();
  };
  const around = run.analysis.graph.loops.filter(({ nodes }) => nodes.includes(node));
  const begun = [...new Set([node, ...around.map(({ header }) => header)])].filter(
    (header) =>
      at(run.code, header).statements[0]?.type === "for_statement" &&
      edges.some(({ to, back }) => to === header && !back),
  );
  run.matched.clear();
  allowAnything();
  for (const header of begun) {
    beginLoop(run, header);
    allowAnything();
  }
}

/** Evaluates the operand that follows a family's last edge. */
function runEnding(run: Execution, operand: Node, value: boolean): void {
  const text = textOf(run.analysis.module, operand);
  perform(run, operand, () => {
    havoc(run);
    const truth = decide(run, operand);
    addFact(run, "condition", value ? truth : not(truth), operand, value ? text : `not (${text})`);
  });
}

/**
 * Runs the function on symbols along a path, or along a family of walks, whose last node need not finish. Unless it
 * is `unsound`, every call that goes that way is a model.
 */
export function encode(subject: PreparedFunction, walks: Path | WalkFamily, unsound: boolean): Encoding {
  const { graph } = subject.analysis;
  const family = "freeEdges" in walks ? walks : undefined;
  const { detours = [], exits = true } = family ? {} : matcherFor(graph, walks.edges);
  const run = begin(subject, unsound, exits);
  for (const [position, node] of nodesOf(graph, { start: 0, ...walks }).entries()) {
    const [arrival, edge] = [position - 1, position].map((index) => graph.edges[walks.edges[index] ?? -1]);
    const detour = detours.find(({ resumes }) => resumes === position);
    const free = family?.freeEdges.get(position);
    const isEntering = arrival !== undefined && !arrival.back;
    run.position = position;
    run.premises = new Set();
    if (isEntering) beginLoop(run, node);
    if (detour) takeDetour(run, node, detour, edge);
    if (free) allowAnyWalk(run, node, free);
    if (edge || !family) runNode(run, node, edge, isEntering && !detour && !free);
  }
  if (family?.ending) runEnding(run, family.ending.operand, family.ending.value);
  return run;
}
