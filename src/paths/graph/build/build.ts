import type { Node } from "web-tree-sitter";
import { isDocstring, type PythonFunction } from "../../syntax/functions";
import type { PythonModule } from "../../syntax/parser";
import { type Excerpt, excerptOf, field, partsOf, statementsWithin } from "../../syntax/source";
import { localNames } from "../exceptions/failure";
import type { Graph, GraphOptions } from "../types";
import { forStatement, ifStatement, matchStatement, whileStatement } from "./branches";
import { Builder, type LooseEnd, next, type StatementRule } from "./builder";
import { finishGraph } from "./finish";
import { tryStatement, withStatement } from "./handlers";
import {
  assertStatement,
  definition,
  loopJump,
  plainStatement,
  raiseStatement,
  returnStatement,
} from "./simple";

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

function addStatements(builder: Builder, statements: Node[], ends: LooseEnd[]): LooseEnd[] {
  let open = ends;
  for (const [index, statement] of statements.entries()) {
    if (open.length === 0) {
      builder.unreached.push(statements.slice(index).flatMap((dead) => excerptsWithin(builder.module, dead)));
      break;
    }
    open = (RULES[statement.type] ?? plainStatement)(builder, statement, open);
  }
  return open;
}

function addExits(builder: Builder, atTheEnd: LooseEnd[]): void {
  if (atTheEnd.length > 0) {
    builder.addNode(atTheEnd, { exit: "return", note: "end", result: { kind: "return", text: "None" } });
  }
  for (const jump of builder.jumps) {
    if (jump.kind !== "raise") {
      builder.addNode(jump.ends, { exit: "return" });
    } else if (jump.thrown.explicit) {
      const { from, subject } = jump;
      const leaving: LooseEnd = {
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
export function buildGraph(module: PythonModule, focal: PythonFunction, options: GraphOptions = {}): Graph {
  const addBlock: Builder["block"] = (block, ends) => addStatements(builder, partsOf(block), ends);
  const builder: Builder = new Builder(module, options.split ?? false, localNames(focal.node), addBlock);
  const entry = builder.addNode([], { kind: "entry", note: focal.signature });
  const body = partsOf(field(focal.node, "body")).filter(
    (statement, index) => index > 0 || !isDocstring(statement),
  );
  addExits(builder, addStatements(builder, body, next(entry)));
  return finishGraph(builder);
}
