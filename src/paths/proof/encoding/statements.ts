import type { Node } from "web-tree-sitter";
import { nameAt, targetNames } from "../../syntax/imports";
import { field, partsOf } from "../../syntax/source";
import { calculate } from "./arithmetic";
import { compare } from "./comparisons";
import { decide, displayedItems, evaluate } from "./expressions";
import { type Frame, forget, write } from "./frame";
import { literalOf } from "./literals";
import { boundBy, boundWithin } from "./scope";
import { guarded, havoc } from "./script";
import { and, or, type Term } from "./terms";
import { truthOf, unknownEffect } from "./values";
import { isObject, type Value } from "./variants";

export function bind(frame: Frame, target: Node, value: Value): void {
  if (target.type === "identifier") {
    write(frame, nameAt(target), value);
  } else {
    forget(frame, targetNames(target));
    havoc(frame);
  }
}

/** `a, b = b, a`: all the values come first, and then the names from the left. */
function assignInParallel(frame: Frame, left: Node, right: Node): boolean {
  const targets = left.type === "pattern_list" ? partsOf(left) : [];
  const items = right.type === "expression_list" ? displayedItems(right) : undefined;
  if (items?.length !== targets.length || targets.some(({ type }) => type !== "identifier")) return false;
  const values = items.map((item) => evaluate(frame, item));
  for (const [index, target] of targets.entries()) bind(frame, target, values[index] ?? []);
  return true;
}

function assign(frame: Frame, assignment: Node): void {
  const targets: Node[] = [];
  let right: Node | null = assignment;
  for (; right?.type === "assignment"; right = right.childForFieldName("right"))
    targets.push(field(right, "left"));
  if (!right || (targets.length === 1 && assignInParallel(frame, field(assignment, "left"), right))) return;
  const value = evaluate(frame, right);
  for (const target of targets) bind(frame, target, value);
}

function augment(frame: Frame, assignment: Node): void {
  const target = field(assignment, "left");
  const before = evaluate(frame, target);
  const operand = evaluate(frame, field(assignment, "right"));
  const after = calculate(frame, field(assignment, "operator").type.slice(0, -1), before, operand);
  // A container changes in place, and so under its other names too.
  if (before.some(isObject)) havoc(frame);
  bind(frame, target, after);
}

/** Runs a simple statement, or the header of a `with`, an `except` or a definition. */
export function runStatement(frame: Frame, statement: Node): void {
  if (/^(pass|break|continue|global|nonlocal)_statement$/.test(statement.type)) return;
  if (!/^(expression|return)_statement$/.test(statement.type)) {
    forget(frame, boundBy(statement));
    havoc(frame);
    return;
  }
  for (const part of partsOf(statement)) {
    if (part.type === "assignment") assign(frame, part);
    else if (part.type === "augmented_assignment") augment(frame, part);
    else evaluate(frame, part);
  }
}

function matches(frame: Frame, pattern: Node, subject: Value): Term {
  if (pattern.type === "_") return "true";
  if (pattern.type === "case_pattern" || pattern.type === "union_pattern") {
    const options = pattern.children.filter(({ type }) => !/^(\||-|comment|line_continuation)$/.test(type));
    return or(...options.map((option) => matches(frame, option, subject)));
  }
  const literal = literalOf(pattern, pattern.previousSibling?.type === "-");
  if (!literal) return truthOf(frame, unknownEffect(frame));
  return truthOf(
    frame,
    compare(frame, /^(none|true|false)$/.test(pattern.type) ? "is" : "==", subject, literal),
  );
}

/** Whether a `case` is taken. It may bind its names even when it is not. */
export function decideCase(frame: Frame, clause: Node, subject: Value): Term {
  const patterns = partsOf(clause).filter(({ type }) => type === "case_pattern");
  const only = clause.children.some(({ type }) => type === ",") ? undefined : patterns[0];
  const isCapture = only?.firstChild?.type === "dotted_name" && only.firstChild.childCount === 1;
  forget(frame, patterns.flatMap(boundWithin));
  if (only && isCapture) write(frame, nameAt(only), subject);
  const fits = isCapture
    ? "true"
    : only
      ? matches(frame, only, subject)
      : truthOf(frame, unknownEffect(frame));
  const guard = clause.childForFieldName("guard");
  const [test] = guard ? partsOf(guard) : [];
  const isAllowed = test ? guarded(frame, fits, () => decide(frame, test)) : "true";
  return and(fits, isAllowed);
}
