import type { Node } from "web-tree-sitter";
import { importedName } from "./scopes";
import { decoratorsOf, isDefinition, withDecorators } from "./source";

function blockAround(definition: Node): Node | null {
  return withDecorators(definition).parent;
}

function isOverload(decorator: Node): boolean {
  if (decorator.type === "call" || /^(property|\w+\.(setter|deleter))$/.test(decorator.text)) return false;
  return /(^|\.)overload$/.test(importedName(decorator) ?? decorator.text);
}

/** A definition that only a type checker reads. */
export function isStub(definition: Node): boolean {
  if (decoratorsOf(definition).some(isOverload)) return true;
  const condition = blockAround(definition)?.parent?.childForFieldName("condition");
  return /(^|\.)TYPE_CHECKING$/.test(condition?.text ?? "");
}

function alwaysFollows(later: Node, earlier: Node): boolean {
  const block = blockAround(later);
  if (!block?.parent || block.startIndex <= earlier.startIndex) return true;
  return isDefinition(block.parent) && alwaysFollows(block.parent, earlier);
}

/** Whether `later` always takes the name over. A property's setter and a registered variant only add to it. */
function replaces(later: Node, earlier: Node, name: string): boolean {
  const adds = ({ text }: Node): boolean => text.startsWith(`${name}.`) || /register|dispatch/.test(text);
  return !decoratorsOf(later).some(adds) && alwaysFollows(later, earlier);
}

/** Of the definitions of one name, in the source's order, the one that a call of that name runs. */
export function implementationAmong(definitions: Node[], name: string): Node | undefined {
  const real = definitions.filter((each) => !isStub(each));
  return real.reduce<Node | undefined>(
    (kept, later) => (!kept || replaces(later, kept, name) ? later : kept),
    undefined,
  );
}
