import type { Node } from "web-tree-sitter";
import { bindingsOf, classAround, methodsOf } from "../../syntax/scopes";
import { field, partsOf, withoutParentheses } from "../../syntax/source";
import { ANYTHING, classNames } from "./classes";

/** The file's classes and functions that a manager may come from. */
function definitionsOf(manager: Node): Node[] {
  const named = manager.type === "call" ? field(manager, "function") : manager;
  const owner = classAround(manager);
  if (owner && named.text === "self") return [owner];
  if (owner && named.type === "attribute" && field(named, "object").text === "self")
    return methodsOf(owner, field(named, "attribute").text);
  return bindingsOf(named).flatMap(({ node, value }) =>
    value?.type === "call" ? bindingsOf(field(value, "function")).map((each) => each.node) : node,
  );
}

function exitMayBeTrue(definition: Node): boolean {
  return ["__exit__", "__aexit__"]
    .flatMap((name) => methodsOf(definition, name))
    .flatMap((method) => method.descendantsOfType("return_statement"))
    .some((statement) => !/^(none|false)$/.test(partsOf(statement)[0]?.type ?? "none"));
}

/** A generator swallows what it catches at its `yield` and does not raise again. */
function catchesAtYield(definition: Node): boolean {
  return definition.descendantsOfType("except_clause").some((clause) => {
    const guarded = clause.parent?.childForFieldName("body");
    const last = partsOf(partsOf(clause).at(-1) ?? clause).at(-1);
    return guarded?.descendantsOfType("yield").length && last?.type !== "raise_statement";
  });
}

/** Whether the file shows that a context manager can swallow an exception. Locks, files and transactions do not. */
export function isWrittenToSwallow(manager: Node): boolean {
  return definitionsOf(manager).some((definition) =>
    definition.type === "class_definition"
      ? exitMayBeTrue(definition)
      : definition.type === "function_definition" && catchesAtYield(definition),
  );
}

export function managersOf(statement: Node): Node[] {
  const clause = partsOf(statement).find(({ type }) => type === "with_clause");
  return (clause ? partsOf(clause) : []).map((item) => {
    const value = withoutParentheses(field(item, "value"));
    return value.type === "as_pattern" ? withoutParentheses(partsOf(value)[0] ?? value) : value;
  });
}

export function calleeName(manager: Node): string {
  return manager.type === "call" ? (field(manager, "function").text.split(".").at(-1) ?? "") : "";
}

/** The classes that `suppress(...)`, `raises(...)` or `assertRaises(...)` is there to swallow. */
export function swallowedBy(manager: Node): string[] {
  const callee = calleeName(manager);
  if (!/^(suppress|raises|assertRaises(Regex)?)$/.test(callee)) return [];
  const positional = partsOf(field(manager, "arguments")).filter(({ type }) => type !== "keyword_argument");
  const classes = classNames(callee === "suppress" ? positional : positional.slice(0, 1));
  return classes.length > 0 ? classes : ANYTHING;
}
