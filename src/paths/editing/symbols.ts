// What a file defines, for completion, hovers and going to a definition. It reads no more types than the text spells out.

import type { Node } from "web-tree-sitter";
import { cachedPerObject, getOrInsert } from "../../base/collections";
import { docstringOf } from "../syntax/functions";
import { boundName, type Import, isImport, readImports, writeImport } from "../syntax/import-statements";
import { variablesOf } from "../syntax/imports";
import type { PythonModule } from "../syntax/parser";
import { flatten, nameOf, partsOf, statementsWithin } from "../syntax/source";

export interface PythonSymbol {
  name: string;
  kind: "function" | "class" | "variable" | "parameter" | "module" | "keyword";
  /** As a hover shows it, such as `def area(width: int) -> int`. */
  signature: string;
  doc?: string;
  /** Where it is defined, if that is in the workspace. */
  place?: { path: string; module: PythonModule; node: Node };
  /** An expression for its value, or for what a call of it gives: an annotation, or else what it was assigned. */
  type?: string;
  imported?: Import;
}

export interface File {
  path: string;
  module: PythonModule;
}

const LONGEST_VALUE = 60;

function ofDefinition(file: File, node: Node): PythonSymbol {
  const isClass = node.type === "class_definition";
  const body = node.childForFieldName("body");
  const colon = node.children.find(({ type }) => type === ":");
  const signature = flatten(file.module.text.slice(node.startIndex, (colon ?? body ?? node).startIndex));
  return {
    name: nameOf(node),
    kind: isClass ? "class" : "function",
    signature,
    doc: docstringOf({ node })
      ?.replace(/\n[ \t]+/g, "\n")
      .trim(),
    place: { ...file, node },
    type: node.childForFieldName("return_type")?.text,
  };
}

function ofVariable(file: File, target: Node, assignment?: Node): PythonSymbol {
  const name = target.lastChild?.text ?? target.text;
  const isWhole = assignment?.childForFieldName("left")?.id === target.id;
  const [annotation, value] = ["type", "right"].map((field) =>
    isWhole ? assignment?.childForFieldName(field)?.text : undefined,
  );
  const shown = value && value.length <= LONGEST_VALUE ? ` = ${flatten(value)}` : "";
  return {
    name,
    kind: "variable",
    signature: `${name}${annotation ? `: ${annotation}` : ""}${shown}`,
    place: { ...file, node: target },
    type: annotation ?? value,
  };
}

function boundBy(file: File, statement: Node): PythonSymbol[] {
  if (isImport(statement))
    return readImports(statement).map((imported) => ({
      name: boundName(imported),
      kind: imported.member ? "variable" : "module",
      signature: writeImport(imported),
      place: { ...file, node: statement },
      imported,
    }));
  if (/^(function|class)_definition$/.test(statement.type)) return [ofDefinition(file, statement)];
  const own = partsOf(statement).filter(
    ({ type }) => !/^block$|_definition$|^(?!with|for_in|if).*_clause$/.test(type),
  );
  const binders = own.flatMap((part) =>
    part.descendantsOfType(["assignment", "as_pattern_target", "named_expression", "for_in_clause"]),
  );
  return [...(statement.type === "for_statement" ? [statement] : []), ...binders].flatMap((binder) => {
    // `with pytest.raises(E) as caught` gives the name that call's type.
    const source = binder.type === "as_pattern_target" ? binder.parent?.firstChild?.text : undefined;
    const target = binder.childForFieldName("left") ?? binder.childForFieldName("name") ?? binder;
    return variablesOf(target).map((each) => ({
      ...ofVariable(file, each, binder.type === "assignment" ? binder : undefined),
      ...(source && { type: source }),
    }));
  });
}

export function parametersIn(file: File, definition: Node): PythonSymbol[] {
  const list = definition.childForFieldName("parameters");
  return (list ? partsOf(list) : []).flatMap((parameter) =>
    variablesOf(parameter).map((node) => ({
      name: node.text,
      kind: "parameter",
      signature: flatten(parameter.text),
      place: { ...file, node },
      type: (parameter.childForFieldName("type") ?? parameter.childForFieldName("value"))?.text,
    })),
  );
}

/** The names that a module, a class or a function binds, in the order of the text. */
export function definedIn(file: File, scope: Node): PythonSymbol[] {
  const body = scope.childForFieldName("body") ?? scope;
  const statements = partsOf(body).flatMap(statementsWithin);
  const definitions = statements.map((each) => each.childForFieldName("definition") ?? each);
  return [...parametersIn(file, scope), ...definitions.flatMap((each) => boundBy(file, each))];
}

const topLevelOf = cachedPerObject((_: PythonModule) => new Map<string, PythonSymbol[]>());

export function topLevel(file: File): PythonSymbol[] {
  return getOrInsert(topLevelOf(file.module), file.path, () => definedIn(file, file.module.root));
}

/** A class's own methods and attributes, with those that its methods set on `self`. */
export function ownMembers(file: File, definition: Node): PythonSymbol[] {
  const set = definition.descendantsOfType("assignment").flatMap((assignment) => {
    const target = assignment.childForFieldName("left");
    const isOwn = target?.type === "attribute" && target.firstChild?.text === "self";
    return isOwn ? ofVariable(file, target, assignment) : [];
  });
  return [...definedIn(file, definition), ...set];
}
