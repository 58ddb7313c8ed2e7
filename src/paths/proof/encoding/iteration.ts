import type { Node } from "web-tree-sitter";
import { field, withoutParentheses } from "../../syntax/source";
import { builtinCalled, positionalArguments } from "./calls";
import { evaluate } from "./expressions";
import { type Frame, someItem } from "./frame";
import { fresh, havoc, type Script } from "./script";
import { and, apply, implies, ite, not, numeralOf, or, type Term } from "./terms";
import { arbitrary, mapVariants, sizeOf, unknown } from "./values";
import { asInt, isInteger, isObject, isOpaque, of, RAISES, type Value, type Variant } from "./variants";

/** What a `for` knows of its iterable, as that was when the loop began. */
export interface Iteration {
  /** What holds if there is no item at all. */
  whenEmpty: Term;
  /** An item of any turn, and what holds if there is one. */
  next(): { item: Value; holds: Term };
}

function boundOf(script: Script, value: Value): Term {
  const [whole] = mapVariants(script, value, (variant) => {
    if (isInteger(variant)) return of("int", asInt(variant));
    if (!isOpaque(variant)) return RAISES;
    havoc(script);
    return arbitrary(script, ["int"]);
  });
  return whole?.term ?? fresh(script, "Int");
}

function overRange(frame: Frame, given: Node[]): Iteration {
  const bounds = given.map((each) => boundOf(frame, evaluate(frame, each)));
  const [start = "0", stop = "0", step = "1"] = bounds.length === 1 ? ["0", ...bounds] : bounds;
  const rises = numeralOf(step) ? "true" : apply(">", step, "0");
  const isInside = (item: Term): Term =>
    ite(
      rises,
      and(apply("<=", start, item), apply("<", item, stop)),
      and(apply(">=", start, item), apply(">", item, stop)),
    );
  return {
    whenEmpty: not(isInside(start)),
    next: () => {
      const item = fresh(frame, "Int");
      const isOnStep = numeralOf(step)
        ? apply("=", apply("mod", apply("-", item, start), step), "0")
        : "true";
      return { item: of("int", item), holds: and(isInside(item), isOnStep) };
    },
  };
}

function overValue(frame: Frame, value: Value): Iteration {
  const isCounted = (variant: Variant): boolean => variant.kind === "str" || isObject(variant);
  const counted = value.filter(isCounted).map((each) => ({ ...each, size: sizeOf(frame, each) }));
  const opaque = value.filter(isOpaque).map(({ when }) => when);
  const whenEmpty = counted.map(({ kind, when, term, size }) =>
    and(when, implies(kind === "object" ? apply("sized", term) : "true", apply("=", size, "0"))),
  );
  const whenNot = counted.map(({ when, size }) => and(when, apply(">", size, "0")));
  const itemOf = ({ kind }: Variant): Value => {
    if (kind === "str") return arbitrary(frame, ["str"]);
    return kind === "opaque" ? unknown(frame) : someItem(frame);
  };
  return {
    whenEmpty: or(...whenEmpty, ...opaque),
    next: () => ({ item: mapVariants(frame, value, itemOf), holds: or(...whenNot, ...opaque) }),
  };
}

export function startIteration(frame: Frame, loop: Node): Iteration {
  const iterable = withoutParentheses(field(loop, "right"));
  const builtin = builtinCalled(frame.scope, iterable);
  const given = (builtin && positionalArguments(iterable)) || [];
  if (loop.firstChild?.type === "async") return overValue(frame, of("opaque"));
  if (builtin === "range" && given.length > 0) return overRange(frame, given);
  if (builtin !== "enumerate" || given.length !== 1 || !given[0])
    return overValue(frame, evaluate(frame, iterable));
  const inner = overValue(frame, evaluate(frame, given[0]));
  return { ...inner, next: () => ({ ...inner.next(), item: unknown(frame) }) };
}
