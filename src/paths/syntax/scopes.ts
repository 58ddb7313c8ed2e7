import type { Node, Tree } from "web-tree-sitter";
import { cachedPerObject, getOrInsert, groupBy } from "../../base/collections";
import { boundName, IMPORT_STATEMENTS, type Import, isImport, readImports } from "./import-statements";
import { isDefinition, nameOf, partsOf } from "./source";

/** One place where a name, or an attribute such as `self.log`, gets a value. */
export interface Binding {
  name: string;
  /** The assignment, parameter, definition, import or the like. */
  node: Node;
  /** The value or the default, where it goes to this name whole. */
  value?: Node;
  annotation?: string;
  imported?: Import;
}

type Bindings = Map<string, Binding[]>;

const BINDERS = [
  ...IMPORT_STATEMENTS,
  "function_definition",
  "class_definition",
  "assignment",
  "named_expression",
  "for_statement",
  "for_in_clause",
  "as_pattern_target",
];
const scopesOf = cachedPerObject((_: Tree) => new Map<number, Bindings>());

function targetsIn(target: Node | null): string[] {
  if (!target || target.type === "subscript") return [];
  return /^(identifier|attribute)$/.test(target.type) ? [target.text] : partsOf(target).flatMap(targetsIn);
}

function bindingsMadeBy(node: Node): Binding[] {
  if (isImport(node))
    return readImports(node).map((imported) => ({ name: boundName(imported), node, imported }));
  if (isDefinition(node)) return [{ name: nameOf(node), node }];
  const target = node.firstNamedChild ?? node;
  const isWhole = /^(identifier|attribute)$/.test(target.type) && !node.type.startsWith("for_");
  let value = node.childForFieldName("right") ?? node.childForFieldName("value");
  while (value?.type === "assignment") value = value.childForFieldName("right");
  const annotation = node.childForFieldName("type")?.text;
  const details = isWhole ? { value: value ?? undefined, annotation } : {};
  return targetsIn(target).map((name) => ({ name, node, ...details }));
}

/** A class is searched through its methods too, since that is where attributes are set. */
function bindersIn(scope: Node): Node[] {
  const body = scope.childForFieldName("body") ?? scope;
  const parameters = scope.childForFieldName("parameters");
  const found = parameters ? partsOf(parameters) : [];
  let nestedEnd = 0;
  for (const node of body.descendantsOfType(BINDERS)) {
    if (node.startIndex < nestedEnd) continue;
    found.push(node);
    if (scope.type !== "class_definition" && isDefinition(node)) nestedEnd = node.endIndex;
  }
  return found;
}

function bindingsIn(scope: Node): Bindings {
  return getOrInsert(scopesOf(scope.tree), scope.id, () =>
    groupBy(bindersIn(scope).flatMap(bindingsMadeBy), ({ name }) => name),
  );
}

/** The module and the definitions around a node, the innermost first. */
function scopesAround(node: Node): Node[] {
  const found: Node[] = [];
  for (
    let outer: Node | null = node.tree.rootNode;
    outer && outer.id !== node.id;
    outer = outer.childWithDescendant(node)
  )
    if (/^(module|(function|class)_definition)$/.test(outer.type)) found.unshift(outer);
  return found;
}

/** Where the file binds a name, in the innermost scope that does. For `self.x`, that is the class. */
export function bindingsOf(node: Node): Binding[] {
  const isAttribute = node.type === "attribute";
  if (!isAttribute && node.type !== "identifier") return [];
  for (const scope of scopesAround(node)) {
    if ((scope.type === "class_definition") !== isAttribute) continue;
    const found = bindingsIn(scope).get(node.text);
    if (found) return found;
  }
  return [];
}

/** The methods of this name in a class. */
export function methodsOf(definition: Node, name: string): Node[] {
  const bindings = bindingsIn(definition).get(name) ?? [];
  return bindings.map(({ node }) => node).filter(({ type }) => type === "function_definition");
}

export function classAround(node: Node): Node | undefined {
  return scopesAround(node).find(({ type }) => type === "class_definition");
}

/** The dotted name of what is imported as `node`, or as the start of it: `os.path.join` for `path.join`. */
export function importedName(node: Node): string | undefined {
  if (node.type === "attribute") {
    const owner = node.firstNamedChild && importedName(node.firstNamedChild);
    return owner ? `${owner}.${node.lastNamedChild?.text}` : undefined;
  }
  const imported = bindingsOf(node).find((binding) => binding.imported)?.imported;
  if (!imported) return undefined;
  const { module, member, alias } = imported;
  return member ? `${module}.${member}` : alias ? module : node.text;
}
