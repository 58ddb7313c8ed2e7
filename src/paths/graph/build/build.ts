import type { Node } from "web-tree-sitter";
import { bodyOf, isDocstring, type PythonFunction } from "../../syntax/functions";
import type { PythonModule } from "../../syntax/parser";
import { endsScript, isScript } from "../../syntax/script";
import {
  definitionOf,
  type Excerpt,
  excerptOf,
  flatten,
  partsOf,
  statementsWithin,
  textOf,
  withoutParentheses,
} from "../../syntax/source";
import { addFailure, localNames } from "../exceptions/failure";
import type { Graph } from "../types";
import { forStatement, ifStatement, matchStatement, whileStatement } from "./branches";
import { Builder, type DanglingEdge, next, type Raise, type StatementRule } from "./builder";
import { addStep, addTest, splitValue } from "./conditions";
import { finishGraph } from "./finish";
import { tryStatement, withStatement } from "./handlers";

const plainStatement: StatementRule = (builder, statement, ends) =>
  addStep(builder, statement, [statement], ends);

/** The body of a nested function or class is no part of this graph. */
const definition: StatementRule = (builder, statement, ends) => {
  const shown = excerptOf(builder.module, statement);
  const id = builder.addNode(ends, { statements: [shown] });
  const canFail = statement.type !== "function_definition" && addFailure(builder, id, statement, shown.text);
  return next(id, canFail ? builder.signalAt(definitionOf(statement), "done") : undefined);
};

const returnStatement: StatementRule = (builder, statement, ends) => {
  const text = flatten(statement.text.slice("return".length)) || "None";
  builder.jumps.push({
    kind: "return",
    ends: addStep(builder, statement, [statement], ends, { kind: "return", text }),
  });
  return [];
};

const loopJump: StatementRule = (builder, statement, ends) => {
  const kind = statement.type === "break_statement" ? "break" : "continue";
  builder.jumps.push({ kind, ends: addStep(builder, statement, [], ends) });
  return [];
};

function raiseOfClass(from: number, name: string | undefined, subject: string, exact?: true): Raise {
  return { kind: "raise", from, subject, thrown: { explicit: true, name, exact, ruledOut: [] } };
}

/** A bare `raise`, or one of the handler's own variable, raises again what is being handled. */
function raiseFrom({ module, exceptionContext: { handling } }: Builder, from: number, raised?: Node): Raise {
  if (!raised || raised.text === handling?.alias)
    return raiseOfClass(from, handling?.name, handling?.name ?? "the exception");
  const callee = raised.type === "call" ? raised.childForFieldName("function") : raised;
  const name = callee && /^([\w.]+\.)?_*[A-Z]\w*$/.test(callee.text) ? callee.text : undefined;
  return raiseOfClass(from, name, name ?? textOf(module, raised), true);
}

const raiseStatement: StatementRule = (builder, statement, ends) => {
  const raised = partsOf(statement)[0];
  const shown = excerptOf(builder.module, statement);
  const id = builder.addNode(splitValue(builder, statement, shown, ends), { statements: [shown] });
  // Waiting for `done` tells this raise from an exception in the statements before it.
  const from = builder.addNode(next(id, builder.signalAt(statement, "done")), {});
  builder.jumps.push(
    endsScript(statement)
      ? raiseOfClass(from, "SystemExit", "SystemExit", true)
      : raiseFrom(builder, from, raised && withoutParentheses(raised)),
  );
  return [];
};

const assertStatement: StatementRule = (builder, statement, ends) => {
  const name = "AssertionError";
  const known = builder.jumps.length;
  const { whenTrue, whenFalse } = addTest(builder, statement, partsOf(statement)[0] ?? statement, ends);
  // The test itself may fail too, but a handler of AssertionError alone is not there for that.
  for (const jump of builder.jumps.slice(known)) if (jump.kind === "raise") jump.thrown.ruledOut.push(name);
  if (whenFalse.length > 0) {
    const from = builder.addNode(whenFalse, { note: `raise ${name}` });
    builder.jumps.push(raiseOfClass(from, name, name, true));
  }
  return whenTrue;
};

const RULES: Record<string, StatementRule> = {
  if_statement: ifStatement,
  while_statement: whileStatement,
  for_statement: forStatement,
  match_statement: matchStatement,
  try_statement: tryStatement,
  with_statement: withStatement,
  return_statement: returnStatement,
  raise_statement: raiseStatement,
  assert_statement: assertStatement,
  break_statement: loopJump,
  continue_statement: loopJump,
  function_definition: definition,
  class_definition: definition,
  decorated_definition: definition,
};

/** The statements of dead code, and those of its clauses that test something. */
function excerptsWithin(module: PythonModule, node: Node): Excerpt[] {
  return statementsWithin(node)
    .filter(({ type }) => /_(statement|definition)$|^(elif|except|case)_clause$/.test(type))
    .map((each) => excerptOf(module, each));
}

function addStatements(builder: Builder, statements: Node[], ends: DanglingEdge[]): DanglingEdge[] {
  let open = ends;
  for (const [index, statement] of statements.entries()) {
    if (open.length === 0) {
      builder.unreached.push(statements.slice(index).flatMap((dead) => excerptsWithin(builder.module, dead)));
      break;
    }
    const rule = endsScript(statement) ? raiseStatement : (RULES[statement.type] ?? plainStatement);
    open = rule(builder, statement, open);
  }
  return open;
}

function addExits(builder: Builder, atTheEnd: DanglingEdge[], result: string): void {
  if (atTheEnd.length > 0) {
    builder.addNode(atTheEnd, { exit: "return", note: "end", result: { kind: "return", text: result } });
  }
  for (const jump of builder.jumps) {
    if (jump.kind !== "raise") {
      builder.addNode(jump.ends, { exit: "return" });
    } else if (jump.thrown.explicit) {
      const { from, subject } = jump;
      const leaving: DanglingEdge = {
        from,
        kind: "exception",
        label: "not caught",
        condition: `${subject} is not caught`,
        signal: "raised",
      };
      builder.addNode([leaving], { exit: "raise", result: { kind: "raise", text: subject } });
    }
  }
}

/** The control-flow graph of a function that has no syntax error. */
export function buildGraph(module: PythonModule, focal: PythonFunction, split: boolean): Graph {
  const addBlock: Builder["block"] = (block, ends) => addStatements(builder, partsOf(block), ends);
  const builder: Builder = new Builder(module, split, localNames(focal.node), addBlock);
  const entry = builder.addNode([], { kind: "entry", note: focal.signature });
  const body = partsOf(bodyOf(focal)).filter((statement, index) => index > 0 || !isDocstring(statement));
  addExits(builder, addStatements(builder, body, next(entry)), isScript(focal) ? "the end" : "None");
  return finishGraph(builder);
}
