import type { Node } from "web-tree-sitter";
import { groupBy } from "../../../base/collections";
import { excerptOf, field, partsOf, textOf } from "../../syntax/source";
import { ANYTHING, catches, classNames, hierarchyOf } from "../exceptions/classes";
import { hazardsLeft, whyUnlikely } from "../exceptions/likelihood";
import { calleeName, isWrittenToSwallow, managersOf, swallowedBy } from "../exceptions/managers";
import { at, type Signal } from "../types";
import { skipClause } from "./branches";
import {
  type Builder,
  type DanglingEdge,
  endsOfJumps,
  type Jump,
  next,
  type Raise,
  type StatementRule,
} from "./builder";
import { addStep } from "./conditions";

/** An `except` clause, or a context manager that swallows exceptions. */
interface Catcher {
  classes: string[];
  signal: Signal;
  verb: "caught" | "swallowed";
}

function edgeIntoCatcher(
  builder: Builder,
  { from, thrown, subject }: Raise,
  { classes, signal, verb }: Catcher,
): DanglingEdge {
  const names = classes === ANYTHING ? "an exception" : classes.join(" or ");
  const condition = thrown.explicit
    ? `${subject} is ${verb}${classes === ANYTHING ? "" : ` as ${names}`}`
    : `${subject} raises ${names}`;
  const unlikely = whyUnlikely(builder.module.root, thrown, classes);
  return { from, kind: "exception", label: thrown.explicit ? verb : "raises", condition, signal, unlikely };
}

/** Offers the exceptions among `jumps` to a catcher. It gives the edges into the catcher, and the jumps that go on. */
function offer(
  builder: Builder,
  jumps: Jump[],
  catcher: Catcher,
  certain = true,
): { caught: DanglingEdge[]; rest: Jump[] } {
  const caught: DanglingEdge[] = [];
  const rest: Jump[] = [];
  for (const jump of jumps) {
    if (jump.kind !== "raise") {
      rest.push(jump);
      continue;
    }
    const verdict = catches(hierarchyOf(builder.module.root), catcher.classes, jump.thrown);
    if (verdict !== "never" || !certain) caught.push(edgeIntoCatcher(builder, jump, catcher));
    if (!certain) rest.push(jump);
    else if (verdict !== "always") {
      const ruledOut = [...jump.thrown.ruledOut, ...catcher.classes];
      rest.push({ ...jump, thrown: { ...jump.thrown, ruledOut } });
    }
  }
  return { caught, rest };
}

/** Waits for the signal that a clause ran to its end, so that a new exception in it is not taken for the old one. */
function awaiting(builder: Builder, ends: DanglingEdge[], signal: Signal): DanglingEdge[] {
  return next(builder.addNode(ends, {}), signal);
}

interface Handler extends Catcher {
  clause: Node;
  body: Node;
  alias: string | undefined;
}

function readHandler(builder: Builder, clause: Node): Handler {
  const values = clause.childrenForFieldName("value");
  const named = values.find(({ type }) => type === "as_pattern");
  const classes = classNames(values.map((value) => (value === named ? (partsOf(value)[0] ?? value) : value)));
  return {
    clause,
    body: partsOf(clause).at(-1) ?? clause,
    alias: named?.childForFieldName("alias")?.text,
    classes: values.length > 0 ? classes : ANYTHING,
    signal: builder.signalAt(clause, "caught"),
    verb: "caught",
  };
}

function addHandler(
  builder: Builder,
  { clause, body, classes, alias }: Handler,
  caught: DanglingEdge[],
): { ends: DanglingEdge[]; jumps: Jump[] } {
  const name = classes.length === 1 && classes !== ANYTHING ? classes[0] : undefined;
  return builder.enclose({ handling: { name, alias } }, () => {
    if (caught.length === 0) return skipClause(builder, clause, body);
    const entered = builder.addNode(caught, { statements: [excerptOf(builder.module, clause)] });
    return builder.block(body, next(entered));
  });
}

function addHandlers(builder: Builder, handlers: Handler[], fromBody: Jump[]): DanglingEdge[] {
  const after: DanglingEdge[] = [];
  let open = fromBody;
  for (const handler of handlers) {
    const { caught, rest } = offer(builder, open, handler);
    const { ends, jumps } = addHandler(builder, handler, caught);
    after.push(...ends);
    builder.jumps.push(...jumps);
    open = rest;
  }
  builder.jumps.push(...open);
  return after;
}

/** After one `except*` clause, what is left of the group may still run the later ones. */
function addGroupHandlers(
  builder: Builder,
  statement: Node,
  handlers: Handler[],
  fromBody: Jump[],
): DanglingEdge[] {
  const after: DanglingEdge[] = [];
  const open = [...fromBody];
  const explicit = fromBody.some((jump) => jump.kind === "raise" && jump.thrown.explicit);
  for (const handler of handlers) {
    // What an earlier clause raises waits until the later ones have had the rest of the group.
    const offered = open.map((jump) =>
      jump.kind === "raise" && jump.thrown.explicit && !fromBody.includes(jump)
        ? { ...jump, subject: "the rest of the group", thrown: { explicit: true, ruledOut: [] } }
        : jump,
    );
    const { ends, jumps } = addHandler(builder, handler, offer(builder, offered, handler, false).caught);
    open.push(...jumps);
    if (ends.length === 0) continue;
    const from = builder.addNode(awaiting(builder, ends, builder.signalAt(handler.clause, "done")), {});
    after.push({
      from,
      kind: "next",
      condition: "the group is handled",
      signal: builder.signalAt(statement, "handled"),
    });
    open.push({ kind: "raise", from, subject: "the rest of the group", thrown: { explicit, ruledOut: [] } });
  }
  builder.jumps.push(...open);
  return after;
}

function addTryExcept(builder: Builder, statement: Node, ends: DanglingEdge[]): DanglingEdge[] {
  const clauses = partsOf(statement);
  const handlers = clauses
    .filter(({ type }) => type === "except_clause")
    .map((clause) => readHandler(builder, clause));
  const catchable = [...builder.exceptionContext.catchable, ...handlers.flatMap(({ classes }) => classes)];
  const body = builder.enclose({ catchable }, () => builder.block(field(statement, "body"), ends));
  const handlesGroups = handlers.some(({ clause }) => clause.children.some(({ type }) => type === "*"));
  const handled = handlesGroups
    ? addGroupHandlers(builder, statement, handlers, body.jumps)
    : addHandlers(builder, handlers, body.jumps);
  const otherwise = clauses.find(({ type }) => type === "else_clause");
  return [...(otherwise ? builder.block(field(otherwise, "body"), body.ends) : body.ends), ...handled];
}

/** One copy of the `finally` body for each kind of exception that passes through it. */
function unwindThrough(builder: Builder, statement: Node, cleanup: Node, jumps: Jump[]): void {
  const raises = jumps.filter((jump) => jump.kind === "raise");
  const { catchable } = builder.exceptionContext;
  const hierarchy = hierarchyOf(builder.module.root);
  const byKind = groupBy(
    raises.filter(({ thrown }) => thrown.explicit || catches(hierarchy, catchable, thrown) !== "never"),
    ({ thrown, subject }) => (thrown.explicit ? `${thrown.name ?? subject} ${thrown.exact}` : ""),
  );
  const signal = builder.signalAt(statement, "unwinding");
  for (const alike of byKind.values()) {
    const first = at(alike, 0);
    const entering = alike.map(
      ({ from, thrown, subject }): DanglingEdge => ({
        from,
        kind: "exception",
        label: "raises",
        signal,
        condition: thrown.explicit ? `${subject} is not caught` : `${subject} raises an exception`,
        unlikely: thrown.explicit ? undefined : whyUnlikely(builder.module.root, thrown, catchable),
      }),
    );
    const ends = builder.block(cleanup, entering);
    if (ends.length === 0) continue;
    const from = builder.addNode(awaiting(builder, ends, builder.signalAt(statement, "resumed")), {
      note: "the exception goes on",
    });
    const subject = first.thrown.explicit ? first.subject : "it";
    const hazards = alike.flatMap(({ thrown }) => hazardsLeft(hierarchy, thrown));
    builder.jumps.push({ kind: "raise", from, subject, thrown: { ...first.thrown, ruledOut: [], hazards } });
  }
}

/** `finally` is copied for each way out, so that a `return` through it cannot fall to the next line. */
export const tryStatement: StatementRule = (builder, statement, ends) => {
  const clause = partsOf(statement).find(({ type }) => type === "finally_clause");
  const cleanup = clause && partsOf(clause)[0];
  if (!cleanup) return addTryExcept(builder, statement, ends);

  const guarded = builder.enclose({}, () => addTryExcept(builder, statement, ends));
  const after = builder.block(cleanup, guarded.ends);
  for (const kind of ["return", "break", "continue"] as const) {
    const resumed = builder.block(cleanup, endsOfJumps(guarded.jumps, kind));
    if (resumed.length > 0) builder.jumps.push({ kind, ends: resumed });
  }
  unwindThrough(builder, statement, cleanup, guarded.jumps);
  return after;
};

export const withStatement: StatementRule = (builder, statement, ends) => {
  const managers = managersOf(statement);
  const classes = managers.flatMap(swallowedBy);
  const entered = addStep(builder, statement, partsOf(statement).slice(0, 1), ends);
  const catchable = [...builder.exceptionContext.catchable, ...classes];
  const body = builder.enclose({ catchable }, () => builder.block(field(statement, "body"), entered));

  const catcher: Catcher = { classes, signal: builder.signalAt(statement, "swallowed"), verb: "swallowed" };
  const { caught, rest } = offer(builder, body.jumps, catcher);
  builder.jumps.push(...rest);
  if (managers.some((manager) => calleeName(manager) !== "open" && swallowedBy(manager).length === 0)) {
    const explicit = rest.filter(
      (jump) =>
        jump.kind === "raise" && jump.thrown.explicit && !caught.some(({ from }) => from === jump.from),
    );
    const unlikely = managers.some(isWrittenToSwallow) ? undefined : "remote";
    const swallowed = offer(builder, explicit, { ...catcher, classes: ANYTHING }, false).caught;
    caught.push(...swallowed.map((end): DanglingEdge => ({ ...end, unlikely })));
  }
  if (caught.length === 0) return body.ends;
  const note = `swallowed by ${managers.map((manager) => textOf(builder.module, manager)).join(", ")}`;
  return [...body.ends, ...next(builder.addNode(caught, { note }))];
};
