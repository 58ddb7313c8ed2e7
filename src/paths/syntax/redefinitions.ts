import type { Node } from "web-tree-sitter";
import { importedName } from "./scopes";
import { partsOf } from "./source";

function decoratorsOf({ parent }: Node): Node[] {
  const parts = parent?.type === "decorated_definition" ? partsOf(parent).slice(0, -1) : [];
  return parts.flatMap((decorator) => partsOf(decorator).slice(0, 1));
}

function blockAround({ parent }: Node): Node | null | undefined {
  return parent?.type === "decorated_definition" ? parent.parent : parent;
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
  return block.parent.type.endsWith("_definition") && alwaysFollows(block.parent, earlier);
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
