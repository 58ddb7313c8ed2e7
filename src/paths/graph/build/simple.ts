import type { Node } from "web-tree-sitter";
import { definitionOf, excerptOf, flatText, partsOf, textOf, withoutParentheses } from "../../syntax/source";
import { addFailure } from "../exceptions/failure";
import type { ExitResult } from "../types";
import { type Builder, type LooseEnd, next, type Raise, type StatementRule } from "./builder";
import { addTest, splitValue } from "./conditions";

/** A node that does not fork, save by an exception. `evaluates` is the code that runs in it. */
export function addStep(
  builder: Builder,
  statement: Node,
  evaluates: Node[],
  ends: LooseEnd[],
  result?: ExitResult,
): LooseEnd[] {
  const shown = excerptOf(builder.module, statement);
  const reached = evaluates.reduce((open, code) => splitValue(builder, code, shown, open), ends);
  const id = builder.addNode(reached, { statements: [shown], result });
  const canFail = evaluates.some((code) => addFailure(builder, id, code, shown.text));
  return next(id, canFail ? builder.signalAt(statement, "done") : undefined);
}

export const plainStatement: StatementRule = (builder, statement, ends) =>
  addStep(builder, statement, [statement], ends);

/** The body of a nested function or class is no part of this graph. */
export const definition: StatementRule = (builder, statement, ends) => {
  const shown = excerptOf(builder.module, statement);
  const id = builder.addNode(ends, { statements: [shown] });
  const canFail = statement.type !== "function_definition" && addFailure(builder, id, statement, shown.text);
  return next(id, canFail ? builder.signalAt(definitionOf(statement), "done") : undefined);
};

export const returnStatement: StatementRule = (builder, statement, ends) => {
  const text = flatText(builder.module, statement.startIndex + "return".length, statement.endIndex) || "None";
  builder.jumps.push({
    kind: "return",
    ends: addStep(builder, statement, [statement], ends, { kind: "return", text }),
  });
  return [];
};

export const loopJump: StatementRule = (builder, statement, ends) => {
  const kind = statement.type === "break_statement" ? "break" : "continue";
  builder.jumps.push({ kind, ends: addStep(builder, statement, [], ends) });
  return [];
};

function raiseOfClass(from: number, name: string | undefined, subject: string, exact?: true): Raise {
  return { kind: "raise", from, subject, thrown: { explicit: true, name, exact, ruledOut: [] } };
}

/** A bare `raise`, or one of the handler's own variable, raises again what is being handled. */
function raiseFrom({ module, surroundings: { handling } }: Builder, from: number, raised?: Node): Raise {
  if (!raised || raised.text === handling?.alias)
    return raiseOfClass(from, handling?.name, handling?.name ?? "the exception");
  const callee = raised.type === "call" ? raised.childForFieldName("function") : raised;
  const name = callee && /^([\w.]+\.)?_*[A-Z]\w*$/.test(callee.text) ? callee.text : undefined;
  return raiseOfClass(from, name, name ?? textOf(module, raised), true);
}

export const raiseStatement: StatementRule = (builder, statement, ends) => {
  const raised = partsOf(statement)[0];
  const shown = excerptOf(builder.module, statement);
  const id = builder.addNode(splitValue(builder, statement, shown, ends), { statements: [shown] });
  // Waiting for `done` tells this raise from an exception in the statements before it.
  const from = builder.addNode(next(id, builder.signalAt(statement, "done")), {});
  builder.jumps.push(raiseFrom(builder, from, raised && withoutParentheses(raised)));
  return [];
};

export const assertStatement: StatementRule = (builder, statement, ends) => {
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
