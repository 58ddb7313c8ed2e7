import type { Bag } from "./bag";
import { assigning, type Evaluator, exact, type Frame, itemsOf, Raised, spend } from "./frame";
import { type Builtin, FUNCTIONS, METHODS } from "./functions";
import { arithmetic, comparison, itemAt, sliceOf } from "./operators";
import { type Definition, MARKING_SLOT, type Scope, type Typed } from "./scope";
import {
  type Expression,
  type ExpressionOf,
  type ForClause,
  type Name,
  SourceError,
  type Span,
} from "./syntax";
import {
  BOOL,
  commonType,
  countValues,
  describeType,
  INT,
  isNumeric,
  itemTypeOf,
  listOf,
  requireSmallType,
  STR,
  type Type,
  UNKNOWN,
  valuesOf,
} from "./types";
import { isTrue, type Value } from "./values";

/** Calls `visit` on each turn until it returns true, and tells whether it did. */
export type LoopRunner = (frame: Frame, visit: () => boolean) => boolean;

function constant(type: Type, value: Value): Typed {
  return { type, run: () => value, constant: value };
}

/** Checks the types, and gives a closure that evaluates it. What is constant is worked out at once. */
export function compile(node: Expression, scope: Scope): Typed {
  const [typed, isClosed] = scope.watching(() => compileNode(node, scope));
  requireSmallType(typed.type, node);
  if (!isClosed || typed.constant !== undefined) return typed;
  // What raises may lie in a branch that is never taken.
  const value = scope.tryNow(typed.run, node);
  return value instanceof Raised ? typed : constant(typed.type, value);
}

export function compileNumber(node: Expression, scope: Scope): Evaluator<number> {
  const { type, run } = compile(node, scope);
  if (!isNumeric(type)) throw new SourceError(`This must be a number, not ${describeType(type)}.`, node);
  return run as Evaluator<number>;
}

function requireTruth(type: Type, span: Span): void {
  if (type.kind === "enum" || type.kind === "identity")
    throw new SourceError(`A value of ${type.name} is neither true nor false. Compare it with ==.`, span);
}

/** Where only truth matters, the operands of `and` and `or` may differ in type. */
export function compileTest(node: Expression, scope: Scope): Evaluator<boolean> {
  if (node.kind === "and" || node.kind === "or") {
    const tests = node.operands.map((operand) => compileTest(operand, scope));
    const decisive = node.kind === "or";
    return (frame) => {
      spend(frame, tests.length);
      for (const test of tests) if (test(frame) === decisive) return decisive;
      return !decisive;
    };
  }
  const { type, run } = compile(node, scope);
  requireTruth(type, node);
  return (frame) => isTrue(run(frame));
}

export function compileItems(
  node: Expression,
  scope: Scope,
): { item: Type; run: Evaluator<readonly Value[]> } {
  const { type, run } = compile(node, scope);
  const item = itemTypeOf(type);
  if (!item) throw new SourceError(`This must be a list or a finite type, not ${describeType(type)}.`, node);
  return { item, run: (frame) => itemsOf(frame, run(frame)) };
}

function compileTarget(node: Expression, type: Type, scope: Scope): (frame: Frame, value: Value) => void {
  if (node.kind === "name") return assigning(scope.bind(node.name, type));
  if (node.kind !== "tuple" || type.kind !== "tuple" || node.items.length !== type.items.length)
    throw new SourceError(`This cannot take a value of ${describeType(type)} apart.`, node);
  const parts = node.items.map((item, at) => compileTarget(item, type.items[at] as Type, scope));
  return (frame, value) => {
    for (const [at, assign] of parts.entries()) assign(frame, (value as Value[])[at] as Value);
  };
}

/** Binds the loops' variables in `scope`. */
export function compileLoops([loop, ...more]: ForClause[], scope: Scope, { start, end }: Span): LoopRunner {
  if (!loop) return (_, visit) => visit();
  const { item, run } = compileItems(loop.iterable, scope);
  const assign = compileTarget(loop.target, item, scope);
  const filters = loop.filters.map((filter) => compileTest(filter, scope));
  const inner = compileLoops(more, scope, { start, end });
  // A long body costs more for each turn.
  const cost = 1 + ((end - start) >> 5);
  return (frame, visit) =>
    run(frame).some((value) => {
      spend(frame, cost);
      assign(frame, value);
      return filters.every((holds) => holds(frame)) && inner(frame, visit);
    });
}

function compilePlace({ type, index }: Definition & { kind: "place" }, scope: Scope): Typed {
  scope.noteRead(MARKING_SLOT);
  if (!type) return { type: INT, run: ({ marking }) => (marking[index] as Bag).size };
  return {
    type: listOf(type),
    run(frame) {
      const { values, counts, size } = frame.marking[index] as Bag;
      spend(frame, size);
      return size === values.length ? values : values.flatMap((value, at) => Array(counts[at]).fill(value));
    },
  };
}

function compileName(node: Name, scope: Scope): Typed {
  const definition = scope.require(node);
  if (definition.kind === "constant") return constant(definition.type, definition.value);
  if (definition.kind === "place") return compilePlace(definition, scope);
  const { type } = definition;
  if (definition.kind === "variable") {
    const { slot } = definition;
    scope.noteRead(slot);
    return { type, run: ({ slots }) => slots[slot] as Value };
  }
  const count = countValues(type);
  if (count === Infinity) throw new SourceError(`There is no end to the values of ${node.name}.`, node);
  return {
    type: listOf(type),
    run(frame) {
      spend(frame, count * (type.kind === "tuple" ? type.items.length : 1));
      return valuesOf(type);
    },
  };
}

function agree(a: Type, b: Type, span: Span): Type {
  const type = commonType(a, b);
  if (!type) throw new SourceError(`This mixes ${describeType(a)} with ${describeType(b)}.`, span);
  return type;
}

/** One item of a list or of an inscription: a value, or with a star all the values of a list. */
export function compileSpread(
  node: Expression,
  scope: Scope,
): { item: Type; run: Evaluator<readonly Value[]> } {
  if (node.kind === "star") return compileItems(node.operand, scope);
  const { type, run } = compile(node, scope);
  return { item: type, run: (frame) => [run(frame)] };
}

function compileList(items: Expression[], scope: Scope): Typed {
  let type = UNKNOWN;
  const parts = items.map((node) => {
    const { item, run } = compileSpread(node, scope);
    type = agree(type, item, node);
    return run;
  });
  return {
    type: listOf(type),
    run: (frame) =>
      parts.flatMap((part) => {
        const values = part(frame);
        spend(frame, values.length);
        return values;
      }),
  };
}

function compileComparison({ first, rest }: ExpressionOf<"compare">, scope: Scope): Typed {
  const head = compile(first, scope);
  let { type } = head;
  let { start } = first;
  const links = rest.map(({ operator, operand }) => {
    const isSet = operand.kind === "set" && operator.endsWith("in");
    const right = compile(isSet ? { ...operand, kind: "list" } : operand, scope);
    const holds = comparison(operator, type, right.type, { start, end: operand.end });
    [type, start] = [right.type, operand.start];
    return { holds, run: right.run };
  });
  return {
    type: BOOL,
    run(frame) {
      let left = head.run(frame);
      for (const { holds, run } of links) {
        const right = run(frame);
        if (!holds(frame, left, right)) return 0;
        left = right;
      }
      return 1;
    },
  };
}

function compileLogic(node: ExpressionOf<"and" | "or">, scope: Scope): Typed {
  const operands = node.operands.map((operand) => compile(operand, scope));
  const type = operands.reduce((all, operand) => agree(all, operand.type, node), UNKNOWN);
  requireTruth(type, node);
  const decisive = node.kind === "or";
  return {
    type,
    run(frame) {
      let value: Value = 0;
      for (const { run } of operands) {
        value = run(frame);
        if (isTrue(value) === decisive) break;
      }
      return value;
    },
  };
}

function compileIndex(node: ExpressionOf<"index">, scope: Scope): Typed {
  const target = compile(node.target, scope);
  const index = compile(node.index, scope);
  if (!isNumeric(index.type)) throw new SourceError("An index must be a number.", node.index);
  const known = target.type.kind === "tuple" && index.constant !== undefined && target.type.items;
  const type = known ? known.at(index.constant as number) : itemTypeOf(target.type);
  if (!type)
    throw new SourceError(
      `A value of ${describeType(target.type)} has no such item${known ? "" : ", of one type"}.`,
      node,
    );
  return { type, run: (frame) => itemAt(frame, target.run(frame), index.run(frame) as number) };
}

function compileSlice(node: ExpressionOf<"slice">, scope: Scope): Typed {
  const { type, run } = compile(node.target, scope);
  if (type.kind !== "list" && type.kind !== "str")
    throw new SourceError(`Only a list or a string can be sliced, not ${describeType(type)}.`, node);
  const [from, to, step] = [node.from, node.to, node.step].map((each) => each && compileNumber(each, scope));
  return { type, run: (frame) => sliceOf(frame, run(frame), from?.(frame), to?.(frame), step?.(frame)) };
}

function compileMember(node: ExpressionOf<"attribute">, scope: Scope): Typed {
  const type = node.target.kind === "name" ? scope.findType(node.target.name) : undefined;
  if (type?.kind !== "enum")
    throw new SourceError("A dot names a member of an enumeration. For part of a tuple, write x[0].", node);
  const at = type.members.findIndex((member) => member.split(".").at(-1) === node.name);
  if (at < 0) throw new SourceError(`${type.name} has no member ${node.name}.`, node);
  return constant(type, at);
}

function compileQuantifier(node: Expression, decisive: boolean, scope: Scope): Typed {
  if (node.kind === "comprehension" && node.isLazy)
    return scope.nested(() => {
      const turns = compileLoops(node.loops, scope, node);
      const test = compileTest(node.item, scope);
      return {
        type: BOOL,
        run: (frame) => Number(turns(frame, () => test(frame) === decisive) === decisive),
      };
    });
  const { item, run } = compileItems(node, scope);
  requireTruth(item, node);
  return {
    type: BOOL,
    run(frame) {
      const items = run(frame);
      spend(frame, items.length);
      return Number(items.some((value) => isTrue(value) === decisive) === decisive);
    },
  };
}

function apply(name: string, builtin: Builtin, nodes: Expression[], span: Span, scope: Scope): Typed {
  const args = nodes.map((node) => compile(node, scope));
  const types = args.map(({ type }) => type);
  const found = builtin.resolve(types, span);
  if (!found)
    throw new SourceError(
      `${name} takes ${builtin.takes}, not ${types.map(describeType).join(" and ") || "nothing"}.`,
      span,
    );
  return {
    type: found.type,
    run: (frame) => found.apply(frame, ...(args.map(({ run }) => run(frame)) as never[])),
  };
}

function compileCall(node: ExpressionOf<"call">, scope: Scope): Typed {
  const { callee, args } = node;
  if (args.length > 200) throw new SourceError("This has too many arguments. Put them in a list.", node);
  if (callee.kind === "attribute") {
    const method = METHODS.get(callee.name);
    if (method) return apply(callee.name, method, [callee.target, ...args], node, scope);
    throw new SourceError(
      `There is no method ${callee.name}. There are ${[...METHODS.keys()].join(", ")}.`,
      callee,
    );
  }
  if (callee.kind !== "name") throw new SourceError("This cannot be called.", callee);
  const { name } = callee;
  const only = args.length === 1 ? args[0] : undefined;
  const builtin = FUNCTIONS.get(name);
  if (builtin) return apply(name, builtin, args, node, scope);
  if (name === "any" || name === "all") {
    if (!only) throw new SourceError(`${name} takes one list.`, node);
    return compileQuantifier(only, name === "any", scope);
  }
  if (name === "tokens" && scope.options.places) {
    const place = only?.kind === "str" ? scope.options.places.get(only.value) : undefined;
    if (place?.kind !== "place") throw new SourceError("tokens takes the name of a place, in quotes.", node);
    return compilePlace(place, scope);
  }
  if (name === "fresh")
    throw new SourceError("fresh stands alone, among a transition's variables: s = fresh(Sender).", node);
  const type = scope.findType(name);
  if (type?.kind === "identity") {
    if (!scope.options.namesIdentities)
      throw new SourceError(
        `Only initial tokens and invariants can name an identity. Use fresh(${name}).`,
        node,
      );
    if (!only) throw new SourceError(`${name} takes one number.`, node);
    return { type, run: compileNumber(only, scope) };
  }
  const known = ["all", "any", ...FUNCTIONS.keys()].sort().join(", ");
  throw new SourceError(`There is no function ${name}. There are ${known}.`, callee);
}

function compileNode(node: Expression, scope: Scope): Typed {
  switch (node.kind) {
    case "int":
      return constant(INT, node.value);
    case "bool":
      return constant(BOOL, Number(node.value));
    case "str":
      return constant(STR, node.value);
    case "name":
      return compileName(node, scope);
    case "tuple": {
      const items = node.items.map((item) => compile(item, scope));
      const type: Type = { kind: "tuple", items: items.map((item) => item.type) };
      return { type, run: (frame) => items.map(({ run }) => run(frame)) };
    }
    case "list":
      return compileList(node.items, scope);
    case "set":
      throw new SourceError("Braces may only follow in. Use a list.", node);
    case "star":
      throw new SourceError("A star may only stand in a list, or before a whole term.", node);
    case "unary": {
      if (node.operator === "not") {
        const test = compileTest(node.operand, scope);
        return { type: BOOL, run: (frame) => Number(!test(frame)) };
      }
      const run = compileNumber(node.operand, scope);
      return { type: INT, run: node.operator === "+" ? run : (frame) => exact(-run(frame)) };
    }
    case "binary":
      return arithmetic(node.operator, compile(node.left, scope), compile(node.right, scope), node);
    case "compare":
      return compileComparison(node, scope);
    case "and":
    case "or":
      return compileLogic(node, scope);
    case "conditional": {
      const yes = compile(node.whenTrue, scope);
      const test = compileTest(node.test, scope);
      const no = compile(node.whenFalse, scope);
      return { type: agree(yes.type, no.type, node), run: (frame) => (test(frame) ? yes : no).run(frame) };
    }
    case "index":
      return compileIndex(node, scope);
    case "slice":
      return compileSlice(node, scope);
    case "attribute":
      return compileMember(node, scope);
    case "call":
      return compileCall(node, scope);
    case "comprehension":
      return scope.nested(() => {
        const turns = compileLoops(node.loops, scope, node);
        const { type, run } = compile(node.item, scope);
        return {
          type: listOf(type),
          run(frame) {
            const items: Value[] = [];
            turns(frame, () => {
              items.push(run(frame));
              return false;
            });
            return items;
          },
        };
      });
  }
}
