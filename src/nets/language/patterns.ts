import { compile } from "./expressions";
import { charged, type Frame } from "./frame";
import type { Scope } from "./scope";
import { type Expression, type Name, SourceError, WILDCARD } from "./syntax";
import { requireAssignable } from "./terms";
import { describeType, type Type } from "./types";
import { compareValues, type Value } from "./values";

export type Match = (frame: Frame, value: Value) => boolean;

/** The parts of a pattern that are not themselves tuples or lists. */
export function leavesOf(node: Expression): Expression[] {
  if (node.kind === "star") return leavesOf(node.operand);
  if (node.kind !== "tuple" && node.kind !== "list") return [node];
  return node.items.filter(({ kind }) => kind === "star").length > 1 ? [node] : node.items.flatMap(leavesOf);
}

export function isWildcard(node: Expression): node is Name {
  return node.kind === "name" && node.name === WILDCARD;
}

export function matchEqual(node: Expression, type: Type, scope: Scope): Match {
  if (isWildcard(node)) return () => true;
  const typed = compile(node, scope);
  requireAssignable(typed.type, type, node);
  return (frame, value) => compareValues(charged(frame, value), typed.run(frame)) === 0;
}

/** Takes tuples and lists apart, and leaves the rest to `leaf`, from left to right. */
export function compilePattern(
  node: Expression,
  type: Type,
  leaf: (node: Expression, type: Type) => Match,
): Match {
  if ((node.kind !== "tuple" && node.kind !== "list") || leavesOf(node)[0] === node) return leaf(node, type);
  const { items } = node;
  const star = items.findIndex(({ kind }) => kind === "star");
  if (node.kind === "tuple" && type.kind === "tuple" && star < 0 && items.length === type.items.length) {
    const parts = items.map((item, at) => compilePattern(item, type.items[at] as Type, leaf));
    return (frame, value) => parts.every((matches, at) => matches(frame, (value as Value[])[at] as Value));
  }
  if (node.kind === "tuple" || type.kind !== "list")
    throw new SourceError(`This pattern does not have the shape of ${describeType(type)}.`, node);
  const parts = items.map((item) =>
    item.kind === "star" ? compilePattern(item.operand, type, leaf) : compilePattern(item, type.item, leaf),
  );
  return (frame, value) => {
    const list = charged(frame, value as Value[]);
    const extra = list.length - parts.length;
    if (star < 0 ? extra !== 0 : extra < -1) return false;
    return parts.every((matches, at) =>
      matches(
        frame,
        at === star ? list.slice(at, at + extra + 1) : (list[at > star ? at + extra : at] as Value),
      ),
    );
  };
}
