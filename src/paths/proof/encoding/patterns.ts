import type { Node } from "web-tree-sitter";
import { nameAt } from "../../syntax/imports";
import { partsOf } from "../../syntax/source";
import { boundWithin } from "./bindings";
import { compare } from "./comparisons";
import { decide } from "./expressions";
import { type Frame, forget, write } from "./frame";
import { literalOf } from "./literals";
import { guarded } from "./script";
import { and, or, type Term } from "./terms";
import { truthOf, unknownEffect } from "./values";
import type { Value } from "./variants";

function matches(frame: Frame, pattern: Node, subject: Value): Term {
  const { script } = frame;
  if (pattern.type === "_") return "true";
  if (pattern.type === "case_pattern" || pattern.type === "union_pattern") {
    const options = pattern.children.filter(({ type }) => !/^(\||-|comment|line_continuation)$/.test(type));
    return or(...options.map((option) => matches(frame, option, subject)));
  }
  const literal = literalOf(pattern, pattern.previousSibling?.type === "-");
  if (!literal) return truthOf(script, unknownEffect(script));
  return truthOf(
    script,
    compare(script, /^(none|true|false)$/.test(pattern.type) ? "is" : "==", subject, literal),
  );
}

/** Whether a `case` is taken. It may bind its names even when it is not. */
export function decideCase(frame: Frame, clause: Node, subject: Value): Term {
  const { script } = frame;
  const patterns = partsOf(clause).filter(({ type }) => type === "case_pattern");
  const only = clause.children.some(({ type }) => type === ",") ? undefined : patterns[0];
  const isCapture = only?.firstChild?.type === "dotted_name" && only.firstChild.childCount === 1;
  forget(frame, patterns.flatMap(boundWithin));
  if (only && isCapture) write(frame, nameAt(only), subject);
  const fits = isCapture
    ? "true"
    : only
      ? matches(frame, only, subject)
      : truthOf(script, unknownEffect(script));
  const guard = clause.childForFieldName("guard");
  const [test] = guard ? partsOf(guard) : [];
  const isAllowed = test ? guarded(script, fits, () => decide(frame, test)) : "true";
  return and(fits, isAllowed);
}
