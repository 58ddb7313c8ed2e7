import type { Node } from "web-tree-sitter";
import { nameAt } from "../../syntax/imports";
import { field, partsOf } from "../../syntax/source";
import { calculateUnary } from "./arithmetic";
import { compare } from "./comparisons";
import type { Scope } from "./scope";
import { fresh, havoc, need, type Script } from "./script";
import { apply, ite } from "./terms";
import { arbitrary, choose, mapPairs, mapVariants, sizeOf, truthOf, unknownEffect } from "./values";
import { asInt, isInteger, isObject, isOpaque, of, RAISES, type Value, type Variant } from "./variants";

/** A call's arguments, if all are plain positional ones. */
export function positionalArguments(call: Node): Node[] | undefined {
  const list = field(call, "arguments");
  const parts = partsOf(list);
  const isPlain =
    list.type === "argument_list" &&
    !parts.some(({ type, text }) => type === "keyword_argument" || text.startsWith("*"));
  return isPlain ? parts : undefined;
}

/** The name of the built-in function that an expression calls with positional arguments. */
export function builtinCalled(scope: Scope, node: Node): string | undefined {
  const callee = node.type === "call" ? field(node, "function") : undefined;
  const name = callee?.type === "identifier" && positionalArguments(node) ? nameAt(callee) : undefined;
  return name && scope.isBuiltin(name) ? name : undefined;
}

function length(script: Script, variant: Variant): Value {
  if (isOpaque(variant)) {
    havoc(script);
    return of("int", apply("abs", fresh(script, "Int")));
  }
  if (variant.kind === "object") need(script, apply("sized", variant.term));
  return variant.kind === "str" || isObject(variant) ? of("int", sizeOf(script, variant)) : RAISES;
}

function truncate(script: Script, variant: Variant): Value {
  if (isInteger(variant)) return of("int", asInt(variant));
  if (isOpaque(variant)) havoc(script);
  if (variant.kind !== "real") return arbitrary(script, ["int"]);
  const size = apply("to_int", apply("abs", variant.term));
  return of("int", ite(apply("<", variant.term, "0.0"), apply("-", size), size));
}

/** As CPython does it: the first stays unless a later one beats it, which matters for NaN. */
function extreme(script: Script, operator: string, values: Value[]): Value {
  return values.reduce((best, value) =>
    choose(script, truthOf(script, compare(script, operator, value, best)), value, best),
  );
}

export function callBuiltin(script: Script, name: string, values: Value[]): Value {
  const [first, second] = values;
  if (second && (name === "min" || name === "max"))
    return extreme(script, name === "min" ? "<" : ">", values);
  if (name === "isinstance") {
    havoc(script);
    return arbitrary(script, ["bool"]);
  }
  if (!first || second) return unknownEffect(script);
  switch (name) {
    case "len":
      return mapVariants(script, first, (variant) => length(script, variant));
    case "int":
      return mapVariants(script, first, (variant) => truncate(script, variant));
    case "abs":
      return calculateUnary(script, "abs", first);
    case "bool":
      return of("bool", truthOf(script, first));
    default:
      return unknownEffect(script);
  }
}

export const STRING_TESTS = new Map([
  ["startswith", "str.prefixof"],
  ["endswith", "str.suffixof"],
]);

export function callStringTest(script: Script, operator: string, text: Value, part: Value): Value {
  return mapPairs(script, text, part, (whole, piece) =>
    whole.kind === "str" && piece.kind === "str"
      ? of("bool", apply(operator, piece.term, whole.term))
      : unknownEffect(script),
  );
}
