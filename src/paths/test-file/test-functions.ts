import type { Node } from "web-tree-sitter";
import { decoratorsOf, definitionOf, field, nameOf, partsOf } from "../syntax/source";

export function isFixture(statement: Node): boolean {
  return decoratorsOf(definitionOf(statement)).some(({ text }) => /\bfixture\b/.test(text));
}

/** The test functions of a top-level statement: itself, or its methods. */
export function testsIn(statement: Node): Node[] {
  const definition = definitionOf(statement);
  if (definition.type === "class_definition")
    return partsOf(field(definition, "body"))
      .filter((member) => definitionOf(member).type === "function_definition")
      .flatMap(testsIn);
  const isTest = definition.type === "function_definition" && nameOf(definition).startsWith("test");
  return isTest && !isFixture(statement) ? [definition] : [];
}
