import type { Node } from "web-tree-sitter";
import { nameOf, type PythonFunction, withDecorators } from "./syntax/functions";
import { namesBoundBy, namesIn } from "./syntax/imports";
import type { PythonModule } from "./syntax/parser";
import { definitionOf, endLineOf, excerptOf, field, lineOf, partsOf } from "./syntax/source";

export const CONTEXT_PARTS = [
  "imports and globals",
  "definitions it uses",
  "its class",
  "methods it calls",
  "focal function",
] as const;

export interface ContextPiece {
  part: (typeof CONTEXT_PARTS)[number];
  line: number;
  endLine: number;
}

function isDefinition({ type }: Node): boolean {
  return type.endsWith("_definition");
}

/** The top-level statement that holds the function. */
export function outermostOf(module: PythonModule, { node }: PythonFunction): Node {
  let outer = node;
  while (outer.parent && outer.parent.id !== module.root.id) outer = outer.parent;
  return outer;
}

/** The top-level statements that define a name which `roots` use, and those that they use in turn. */
export function statementsUsedBy(module: PythonModule, roots: Node[], also: string[] = []): Node[] {
  const statements = partsOf(module.root).map((node) => ({ node, names: namesBoundBy(node) }));
  const wanted = new Set([...also, ...roots.flatMap((root) => [...namesIn(root)])]);
  const used = new Set<Node>();
  for (const name of wanted) {
    for (const { node, names } of statements) {
      if (used.has(node) || !names.includes(name)) continue;
      used.add(node);
      for (const each of namesIn(node)) wanted.add(each);
    }
  }
  return statements.map(({ node }) => node).filter((node) => used.has(node));
}

function methodsCalledBy(method: Node): string[] {
  return method
    .descendantsOfType("attribute")
    .filter((node) => /^(self|cls)$/.test(field(node, "object").text))
    .map((node) => field(node, "attribute").text);
}

/** SymPrompt's context, in its order. A nested function is shown by the outermost one around it. */
export function selectContext(module: PythonModule, focal: PythonFunction): ContextPiece[] {
  const shown =
    module.functions.find(({ line, endLine }) => line <= focal.line && focal.endLine <= endLine) ?? focal;
  const whole = withDecorators(shown.node);
  const owner = whole.parent?.parent?.type === "class_definition" ? whole.parent.parent : undefined;
  const members = owner ? partsOf(field(owner, "body")).filter(({ id }) => id !== whole.id) : [];
  const nameOfMember = (member: Node): string => nameOf(definitionOf(member));
  const setUp = members.filter(
    (member) => !isDefinition(member) || /^__(init|new|post_init)__$/.test(nameOfMember(member)),
  );
  const called = methodsCalledBy(whole);
  const helpers = members.filter(
    (member) => !setUp.includes(member) && called.includes(nameOfMember(member)),
  );

  const home = outermostOf(module, focal);
  const bases = owner?.childForFieldName("superclasses");
  const mentioned = new Set(
    [whole, ...setUp, ...helpers, ...(bases ? [bases] : [])].flatMap((node) => [...namesIn(node)]),
  );
  const others = partsOf(module.root).filter(({ id }) => id !== home.id);
  const isGlobal = (node: Node): boolean =>
    !isDefinition(node) && namesBoundBy(node).length > 0 && !node.text.startsWith("if __name__");
  const used = others.filter(
    (node) => isDefinition(node) && namesBoundBy(node).some((name) => mentioned.has(name)),
  );

  const pieces = (part: ContextPiece["part"], nodes: Node[]): ContextPiece[] =>
    nodes.map((node) => ({ part, line: lineOf(module, node), endLine: endLineOf(module, node) }));
  const header = owner && excerptOf(module, withDecorators(owner));
  return [
    ...pieces("imports and globals", others.filter(isGlobal)),
    ...pieces("definitions it uses", used),
    ...(header ? [{ part: "its class" as const, line: header.line, endLine: header.endLine }] : []),
    ...pieces("its class", setUp),
    ...pieces("methods it calls", helpers),
    ...pieces("focal function", [whole]),
  ];
}

/** The focal function with no context, but for the header of its class, without which a method is no code. */
export function selectFocal(module: PythonModule, focal: PythonFunction): ContextPiece[] {
  const pieces = selectContext(module, focal);
  const header = pieces.find(({ part }) => part === "its class");
  return pieces.filter((piece) => piece === header || piece.part === "focal function");
}
