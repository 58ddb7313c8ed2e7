import type { Node } from "web-tree-sitter";
import { outermostOf, type PythonFunction } from "./syntax/functions";
import { namesBoundBy, namesIn } from "./syntax/imports";
import type { PythonModule } from "./syntax/parser";
import { captures } from "./syntax/queries";
import {
  definitionOf,
  endLineOf,
  excerptOf,
  field,
  isDefinition,
  lineOf,
  linesOf,
  nameOf,
  partsOf,
  withDecorators,
} from "./syntax/source";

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
  const called = captures(whole, "own-members", "member").map(({ text }) => text);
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

const MOST_NEAR_LINES = 15;
const MOST_NEAR_CHARACTERS = 1000;

/** For a model with little room: the short pieces of context, without the globals that the function does not name. */
export function selectNearest(module: PythonModule, focal: PythonFunction): ContextPiece[] {
  const needed = selectFocal(module, focal).map(({ line }) => line);
  const names = namesIn(focal.node);
  const named = partsOf(module.root)
    .filter((node) => namesBoundBy(node).some((name) => names.has(name)))
    .map((node) => lineOf(module, node));
  return selectContext(module, focal).filter(({ part, line, endLine }) => {
    const isShort =
      endLine - line < MOST_NEAR_LINES && linesOf(module, line, endLine).length < MOST_NEAR_CHARACTERS;
    return needed.includes(line) || (isShort && (part !== "imports and globals" || named.includes(line)));
  });
}
