import type { Node } from "web-tree-sitter";
import { field, withoutParentheses } from "../../syntax/source";
import { apply, integer, type Term } from "./terms";
import { of, type Value } from "./variants";

/** The very number that the float holds: `0.1` is a little more than a tenth. */
function exactReal(value: number): Term {
  let [numerator, denominator] = [Math.abs(value), 1n];
  while (!Number.isInteger(numerator)) [numerator, denominator] = [numerator * 2, denominator * 2n];
  const size = apply("/", `${BigInt(numerator)}.0`, `${denominator}.0`);
  return value < 0 ? apply("-", size) : size;
}

function numberOf({ type, text }: Node, negated: boolean): Value | undefined {
  const digits = text.replaceAll("_", "");
  if (type === "integer" && /^(\d+|0x[\da-f]+|0o[0-7]+|0b[01]+)$/i.test(digits))
    return of("int", integer(negated ? -BigInt(digits) : BigInt(digits)));
  const value = Number(digits);
  return type === "float" && Number.isFinite(value)
    ? of("real", exactReal(negated ? -value : value))
    : undefined;
}

/** Only printable ASCII with no prefix and no escape, which Python and Z3 surely read alike. */
function stringOf({ text }: Node): Value | undefined {
  const content = text.match(/^("""|'''|"|')([ -[\]-~]*)\1$/)?.[2];
  return content === undefined ? undefined : of("str", `"${content.replaceAll('"', '""')}"`);
}

export function literalOf(expression: Node, negated = false): Value | undefined {
  const node = withoutParentheses(expression);
  if (node.type === "integer" || node.type === "float") return numberOf(node, negated);
  if (negated) return undefined;
  switch (node.type) {
    case "true":
    case "false":
      return of("bool", node.type);
    case "none":
      return of("none");
    case "string":
      return stringOf(node);
    case "unary_operator":
      return field(node, "operator").type === "-" ? literalOf(field(node, "argument"), true) : undefined;
    default:
      return undefined;
  }
}
