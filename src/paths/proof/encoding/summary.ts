// A path's encoding allows for anything that it does not understand, which is enough to rule the path out. To
// prove that nothing can go wrong takes all of a function, exactly. So a summary refuses what it does not understand.

import type { Node } from "web-tree-sitter";
import type { Analysis } from "../../analysis";
import { parameterNames } from "../../contract";
import { bodyOf, isDocstring, parameterNodesOf } from "../../syntax/functions";
import { decoratorsOf, field, flatten, partsOf } from "../../syntax/source";
import { decide, evaluate } from "./expressions";
import type { Frame } from "./frame";
import { boundWithin, readScope } from "./scope";
import { define, guarded, need, type Script } from "./script";
import { runStatement } from "./statements";
import { and, not, type Term } from "./terms";
import { of, type Value } from "./variants";

const MAX_ENDINGS = 200;
const BUILTIN_ERROR =
  /^((Value|Type|Key|Index|Lookup|Runtime|Arithmetic|ZeroDivision|Overflow|NotImplemented)Error|Exception)$/;

/** One way in which a call can end. Exactly one holds of each input. */
export type Ending = { when: Term } & (
  | { kind: "return"; value: Value }
  /** A message that is not one plain string is undefined. */
  | { kind: "raise"; error: string; message: string | undefined }
  | { kind: "crash" }
);

class Inexact extends Error {}

/** Does work on the frame under a condition. Gives its result, and what must hold for it not to raise. */
export function exactly<T>(frame: Frame, when: Term, work: () => T): { result: T; survives: Term } {
  const {
    epoch,
    lines: { length },
  } = frame;
  frame.needs = [];
  const result = guarded(frame, when, work);
  if (frame.epoch !== epoch || frame.lines.slice(length).some((line) => line.startsWith("(declare-const")))
    throw new Inexact();
  return { result, survives: define(frame, "Bool", and(...frame.needs)) };
}

/** It is undefined if the work meets something that the model does not know exactly. */
export function ifExact<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch (error) {
    if (error instanceof Inexact || error instanceof RangeError) return undefined;
    throw error;
  }
}

function raised(frame: Frame, statement: Node): { error: string; message: string | undefined } {
  const [thrown, cause] = partsOf(statement);
  const error = (thrown?.type === "call" ? field(thrown, "function") : thrown)?.text ?? "";
  const given = thrown?.type === "call" ? partsOf(field(thrown, "arguments")) : [];
  const filled = given.flatMap((each) => each.descendantsOfType("interpolation"));
  const isSafe =
    given.every(({ type }) => type === "string") &&
    filled.every(({ text }) => frame.locals.has(text.slice(1, -1)));
  if (cause || !isSafe || !BUILTIN_ERROR.test(error) || !frame.scope.isBuiltin(error)) throw new Inexact();
  return { error, message: filled.length > 0 ? undefined : given.map(({ text }) => flatten(text)).join() };
}

function run(frame: Frame, statements: Node[], start: Term, endings: Ending[]): void {
  let when = start;
  const step = <T>(work: () => T): T => {
    const { result, survives } = exactly(frame, when, work);
    if (survives !== "true") endings.push({ kind: "crash", when: and(when, not(survives)) });
    when = define(frame, "Bool", and(when, survives));
    return result;
  };
  if (endings.length > MAX_ENDINGS) throw new Inexact();
  for (const [index, statement] of statements.entries()) {
    const [first] = partsOf(statement);
    if (statement.type === "return_statement") {
      const value = first ? step(() => evaluate(frame, first)) : of("none");
      endings.push({ kind: "return", when, value });
      return;
    }
    if (statement.type === "raise_statement") {
      endings.push({ kind: "raise", when, ...raised(frame, statement) });
      return;
    }
    if (statement.type === "if_statement") {
      const rest = statements.slice(index + 1);
      for (const clause of [statement, ...statement.childrenForFieldName("alternative")]) {
        const test = clause.childForFieldName("condition");
        const holds = test ? step(() => decide(frame, test)) : "true";
        const locals = new Map(frame.locals);
        const body = partsOf(clause.childForFieldName("consequence") ?? field(clause, "body"));
        run(frame, [...body, ...rest], define(frame, "Bool", and(when, holds)), endings);
        frame.locals = locals;
        when = define(frame, "Bool", and(when, not(holds)));
      }
      if (when === "false") return;
    } else if (statement.type === "assert_statement" && first) step(() => need(frame, decide(frame, first)));
    else if (!/^(expression|pass)_statement$/.test(statement.type)) throw new Inexact();
    else if (!isDocstring(statement)) step(() => runStatement(frame, statement));
  }
  endings.push({ kind: "return", when, value: of("none") });
}

/** The function's variables as a call with these arguments begins, written into the script. */
export function frameAtEntry(script: Script, { module, focal }: Analysis, given: Value[]): Frame {
  const scope = readScope(module, focal);
  const bound = boundWithin(module.root);
  const isBoundOnce = (name: string): boolean => bound.indexOf(name) === bound.lastIndexOf(name);
  const isPlain =
    focal.name === focal.shortName && isBoundOnce(focal.name) && decoratorsOf(focal.node).length === 0;
  const names = parameterNames(focal);
  const isStarred = parameterNodesOf(focal).some(({ text }) => /^\*+\w/.test(text));
  const isLazy = focal.node.text.startsWith("async") || focal.node.descendantsOfType("yield").length > 0;
  if (!scope?.isBuiltin("__name__") || !isPlain || isStarred || isLazy || names.length !== given.length)
    throw new Inexact();
  // A constant of the file counts if nothing else in the file has its name.
  const values = [
    ...[...scope.constants].filter(([name]) => isBoundOnce(name)),
    ...names.map((name, index) => [name, given[index] ?? []] as const),
  ];
  return {
    ...script,
    scope,
    locals: new Map(values.map(([name, value]) => [name, { value, premises: [] }])),
    premises: new Set(),
  };
}

export function endingsOf(frame: Frame, { focal }: Analysis): Ending[] {
  const endings: Ending[] = [];
  run({ ...frame, locals: new Map(frame.locals) }, partsOf(bodyOf(focal)), "true", endings);
  return endings;
}
