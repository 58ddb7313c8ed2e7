import type { Node } from "web-tree-sitter";
import type { Analysis } from "../../analysis";
import { locateCode, type NodeCode } from "../../graph/code";
import { nodesOf } from "../../graph/route";
import { at, type Edge } from "../../graph/types";
import type { Path } from "../../path";
import { enclosing, excerptOf, field, lineOf, partsOf, textOf } from "../../syntax/source";
import { type Detour, matcherFor } from "../../trace/matcher";
import { boundBy } from "./bindings";
import { decide, evaluate } from "./expressions";
import type { WalkFamily } from "./families";
import { type Frame, forget, type Premise, write } from "./frame";
import { type Iteration, startIteration } from "./iteration";
import { type Parameter, readParameters } from "./parameters";
import { decideCase } from "./patterns";
import { readScope, type Scope } from "./scope";
import { havoc, newScript } from "./script";
import { bind, runStatement } from "./statements";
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
  declarations: string[];
  facts: Fact[];
  inputs: Map<string, Value>;
}

interface Execution extends PreparedFunction, Encoding {
  frame: Frame;
  position: number;
  exits: boolean;
  /** What each `for` iterates and each `match` looks at, by the statement's id. */
  iterations: Map<number, Iteration & { premises: Premise[]; began: Term }>;
  matched: Map<number, { value: Value; premises: Premise[] }>;
  /** Statements in a `try` or `with` since the last decision. A trace cannot tell which of them raised. */
  unconfirmed: Node[];
}

/** It is undefined where the model cannot say anything of the function. */
export function prepareFunction(analysis: Analysis): PreparedFunction | undefined {
  const scope = readScope(analysis.module, analysis.focal);
  return (
    scope && {
      analysis,
      scope,
      code: locateCode(analysis),
      parameters: readParameters(scope, analysis.focal),
    }
  );
}

function addFact(run: Execution, kind: Fact["kind"], term: Term, code: Node, text: string): void {
  if (term === "true") return;
  const line = lineOf(run.analysis.module, code);
  run.facts.push({ kind, term, text, line, position: run.position, premises: [...run.frame.premises] });
}

/** Runs a piece of code, and records as a fact what must hold for it not to raise. */
function perform(run: Execution, code: Node, work: () => void): void {
  const { frame, analysis } = run;
  frame.premises = new Set();
  frame.script.needs = [];
  work();
  // A trace may stop short of this code, or leave a `finally` by another exception than it came with.
  if (!run.exits || enclosing(code, /^finally_clause$/)) return;
  addFact(run, "survival", and(...frame.script.needs), code, excerptOf(analysis.module, code).text);
}

function runSimple(run: Execution, statement: Node): void {
  const { frame, analysis, position } = run;
  if (enclosing(statement, /^(try|with)_statement$/)) run.unconfirmed.push(statement);
  const { line, text } = excerptOf(analysis.module, statement);
  const assignment: Premise = { kind: "assignment", line, text, position };
  perform(run, statement, () => {
    if (statement.type === "match_statement") {
      const isTuple = statement.children.some(({ type }) => type === ",");
      const value = isTuple ? unknownEffect(frame.script) : evaluate(frame, field(statement, "subject"));
      run.matched.set(statement.id, { value, premises: [...frame.premises] });
      return;
    }
    frame.premises.add(assignment);
    runStatement(frame, statement);
    frame.premises.delete(assignment);
  });
}

function stepLoop({ frame, iterations }: Execution, loop: Node, edge: Edge, isFirst: boolean): Term {
  const iteration = iterations.get(loop.id);
  if (!iteration) throw new Error("A loop turned before it began.");
  frame.premises = new Set(iteration.premises);
  // Asking a generator for an item runs it.
  havoc(frame.script);
  if (edge.kind === "false") return isFirst ? and(iteration.began, iteration.whenEmpty) : "true";
  const { item, holds } = iteration.next();
  bind(frame, field(loop, "left"), item);
  return and(iteration.began, holds);
}

function decideOperand({ frame }: Execution, statement: Node, operand: Node): Term {
  let top = operand;
  while (top.parent && /^(parenthesized_expression|not_operator|boolean_operator)$/.test(top.parent.type))
    top = top.parent;
  if (top.parent?.id === statement.id && /^(if|elif|while|assert)_/.test(statement.type))
    return decide(frame, operand);
  // The graph puts the operand ahead of its statement, though parts of that may in fact have run already.
  if (statement.type === "with_statement") forget(frame, boundBy(statement));
  havoc(frame.script);
  const truth = decide(frame, operand);
  havoc(frame.script);
  return truth;
}

function decideTest(run: Execution, statement: Node, operand: Node | undefined): Term {
  const { frame } = run;
  if (operand) return decideOperand(run, statement, operand);
  if (statement.type !== "case_clause") return decide(frame, at(partsOf(statement), 0));
  const subject = run.matched.get(enclosing(statement, /^match_statement$/)?.id ?? -1);
  frame.premises = new Set(subject?.premises);
  return decideCase(frame, statement, subject?.value ?? unknownEffect(frame.script));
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
    forget(run.frame, doubtful.flatMap(boundBy));
    havoc(run.frame.script);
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
  const { frame } = run;
  frame.script.needs = [];
  const iteration = startIteration(frame, loop);
  run.iterations.set(loop.id, {
    ...iteration,
    premises: [...frame.premises],
    began: and(...frame.script.needs),
  });
}

function takeDetour(run: Execution, header: number, { within }: Detour, next: Edge | undefined): void {
  const { graph } = run.analysis;
  const edges = within.map((id) => at(graph.edges, id));
  // If every further turn begins with the path's next edge, its condition holds now, whether or not a turn comes first.
  const isSure = next && edges.every((edge) => edge.from !== header || edge === next);
  const isLoopTest = at(run.code, header).statements[0]?.type === "while_statement";
  if (isSure && isLoopTest && next.kind !== "exception") takeBranch(run, next, false);
  run.frame.premises = new Set();
  const nodes = new Set(edges.map(({ from }) => from));
  allowTurns(
    run.frame,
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
  const { scope, parameters } = subject;
  const script = newScript(unsound, scope.holdsAnything);
  const frame: Frame = { script, scope, locals: new Map(), premises: new Set() };
  const encoding: Encoding = { declarations: script.lines, facts: [], inputs: new Map() };
  for (const { name, kinds, assumed } of parameters) {
    const value = arbitrary(script, unsound ? kindsForInputs(kinds) : kinds);
    frame.premises = new Set(assumed ? [{ kind: "assumption", subject: name, type: assumed }] : []);
    write(frame, name, value);
    encoding.inputs.set(name, value);
  }
  const progress = { position: 0, iterations: new Map(), matched: new Map(), unconfirmed: [] };
  return { ...subject, ...encoding, ...progress, frame, exits };
}

/** Runs the function along a path on symbols. Unless it is `unsound`, every call that follows the path is a model. */
export function encodePath(subject: PreparedFunction, path: Path, unsound = false): Encoding {
  const { graph } = subject.analysis;
  const { detours, exits } = matcherFor(graph, path.edges);
  const run = begin(subject, unsound, exits);
  for (const [position, node] of path.nodes.entries()) {
    const [arrival, edge] = [position - 1, position].map((index) => graph.edges[path.edges[index] ?? -1]);
    const detour = detours.find(({ resumes }) => resumes === position);
    run.position = position;
    run.frame.premises = new Set();
    if (!arrival?.back) beginLoop(run, node);
    if (detour) takeDetour(run, node, detour, edge);
    runNode(run, node, edge, !arrival?.back && !detour);
  }
  return run;
}

/** Allows for any walk on these edges that ends at the node. The loops around it may have begun on the way. */
function allowAnyWalk(run: Execution, node: number, edges: Edge[]): void {
  const statements = [...new Set(edges.map(({ from }) => from))].flatMap((id) => at(run.code, id).statements);
  const allowAnything = (): void => {
    run.frame.premises = new Set();
    allowTurns(run.frame, statements);
    run.frame.premises = new Set();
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

/** Runs the function on symbols along a family of walks, up to its last node, which need not finish. */
export function encodeFamily(subject: PreparedFunction, family: WalkFamily, unsound = false): Encoding {
  const { graph, module } = subject.analysis;
  const run = begin(subject, unsound, true);
  for (const [position, node] of nodesOf(graph, family).entries()) {
    const [arrival, edge] = [position - 1, position].map((index) => graph.edges[family.edges[index] ?? -1]);
    const within = family.freeEdges.get(position);
    const isEntering = arrival !== undefined && !arrival.back;
    run.position = position;
    run.frame.premises = new Set();
    if (isEntering) beginLoop(run, node);
    if (within) allowAnyWalk(run, node, within);
    if (edge) runNode(run, node, edge, isEntering && !within);
  }
  if (family.ending) {
    const { operand, value } = family.ending;
    const text = textOf(module, operand);
    perform(run, operand, () => {
      havoc(run.frame.script);
      const truth = decide(run.frame, operand);
      addFact(run, "condition", value ? truth : not(truth), operand, value ? text : `not (${text})`);
    });
  }
  return run;
}
