import type { Node } from "web-tree-sitter";
import { STRING_OR_COMMENT } from "../../project/tidy/lines";

/** Lines count from 1. Columns count UTF-16 units from 0. */
export interface Position {
  line: number;
  column: number;
}

/** A stretch of source, as it is shown on one line. */
export interface Excerpt {
  /** The offset at which its statement starts. */
  start: number;
  line: number;
  endLine: number;
  text: string;
}

/**
 * Source text with its line table. Positions come from offsets and never from tree-sitter's
 * rows, because the parser may be given a copy with some line breaks blanked.
 */
export interface Source {
  text: string;
  lineStarts: number[];
}

export function indexSource(text: string): Source {
  const lineStarts = [0];
  for (let at = text.indexOf("\n"); at >= 0; at = text.indexOf("\n", at + 1)) {
    lineStarts.push(at + 1);
  }
  return { text, lineStarts };
}

export function positionAt({ lineStarts }: Source, offset: number): Position {
  let low = 0;
  let high = lineStarts.length - 1;
  while (low < high) {
    const middle = (low + high + 1) >> 1;
    if ((lineStarts[middle] ?? 0) <= offset) low = middle;
    else high = middle - 1;
  }
  return { line: low + 1, column: offset - (lineStarts[low] ?? 0) };
}

export function lineOf(source: Source, node: Node): number {
  return positionAt(source, node.startIndex).line;
}

/** The line of the node's last token: tree-sitter counts trailing comments into a block. */
export function endLineOf(source: Source, node: Node): number {
  let last = node;
  for (let child = last.lastChild; child; child = last.lastChild) {
    while (child?.type === "comment" || child?.type === "line_continuation") child = child.previousSibling;
    if (!child) break;
    last = child;
  }
  return positionAt(source, last.endIndex).line;
}

/** Named children, without the comments that may stand anywhere. */
export function partsOf(node: Node): Node[] {
  return node.namedChildren.filter(({ type }) => type !== "comment" && type !== "line_continuation");
}

export function withoutParentheses(node: Node): Node {
  const inner = node.type === "parenthesized_expression" ? partsOf(node)[0] : undefined;
  return inner ? withoutParentheses(inner) : node;
}

/** The code on one line, without comments. */
export function flatten(text: string): string {
  if (!text.includes("\n") && !text.includes("#")) return text.trim();
  return text
    .replace(STRING_OR_COMMENT, (token) => (token.startsWith("#") ? "" : token))
    .replace(/([([{])[ \t]*\n\s*/g, "$1")
    .replace(/\n\s*([)\]}])?/g, (_, closer?: string) => closer ?? "\n")
    .replace(/(?<![ \t])[ \t]*\\?\n\s*/g, " ")
    .trim();
}

export function textOf(source: Source, node: Node): string {
  return flatten(source.text.slice(node.startIndex, node.endIndex));
}

/** The definition under a statement's decorators, or else the statement itself. */
export function definitionOf(statement: Node): Node {
  return statement.childForFieldName("definition") ?? statement;
}

/** A simple statement whole, or a compound one up to its colon. */
export function excerptOf(source: Source, statement: Node): Excerpt {
  const definition = definitionOf(statement);
  const colon = definition.children.some(({ type }) => type === "block")
    ? definition.children.find(({ type }) => type === ":")
    : undefined;
  const end = colon?.startIndex ?? statement.endIndex;
  return {
    start: statement.startIndex,
    line: lineOf(source, statement),
    endLine: positionAt(source, end).line,
    text: flatten(source.text.slice(definition.startIndex, end)),
  };
}

/** Whole lines, from `first` to `last`. */
export function linesOf({ text, lineStarts }: Source, first: number, last: number): string {
  return text.slice(lineStarts[first - 1], lineStarts[last]).replace(/\n$/, "");
}

/** A child that the grammar guarantees in code without errors. */
export function field(node: Node, name: string): Node {
  const child = node.childForFieldName(name);
  if (!child) throw new Error(`The ${node.type} has no ${name}.`);
  return child;
}

export function withDecorators(definition: Node): Node {
  return definition.parent?.type === "decorated_definition" ? definition.parent : definition;
}

export function isDefinition({ type }: Node): boolean {
  return type.endsWith("_definition");
}

/** The expressions after each `@` above a definition, from the top. */
export function decoratorsOf(definition: Node): Node[] {
  const decorators = partsOf(withDecorators(definition)).filter(({ type }) => type === "decorator");
  return decorators.flatMap((decorator) => partsOf(decorator).slice(0, 1));
}

/** All the parts of a simple statement, or those of a compound one that come before its body. */
export function headerOf(statement: Node): Node[] {
  return partsOf(statement).filter(({ type }) => !/^(block|(elif|else)_clause)$/.test(type));
}

/** The node, unless it is a block, and every statement and clause in it. Nested definitions are not entered. */
export function statementsWithin(node: Node): Node[] {
  if (isDefinition(node)) return [node];
  const inner = partsOf(node).filter(({ type }) => /^block$|_(clause|statement|definition)$/.test(type));
  return [...(node.type === "block" ? [] : [node]), ...inner.flatMap(statementsWithin)];
}

/** The nearest node around this one whose type matches. The search ends at the function that holds it. */
export function enclosing(node: Node, type: RegExp): Node | undefined {
  const { parent } = node;
  if (!parent || type.test(parent.type)) return parent ?? undefined;
  return parent.type === "function_definition" ? undefined : enclosing(parent, type);
}

export function nameOf(definition: Node): string {
  return definition.childForFieldName("name")?.text ?? "";
}
