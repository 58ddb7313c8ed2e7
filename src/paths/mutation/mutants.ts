import type { Node } from "web-tree-sitter";
import type { PythonFunction } from "../syntax/functions";
import { bodyOf } from "../syntax/functions";
import { isLogging } from "../syntax/logging";
import type { PythonModule } from "../syntax/parser";
import { flatten, partsOf, positionAt } from "../syntax/source";
import { type Mutation, OPERATORS, type Operator } from "./operators";

export interface Mutant {
  /** Unique within its function. It holds no position, so an edit to other lines leaves it as it is. */
  key: string;
  /** The first and the last of the lines that change. */
  line: number;
  endLine: number;
  /** A few words, with code between backticks. */
  description: string;
  /** The changed lines, whole, without the indentation of the first. */
  before: string;
  after: string;
  /** How many characters of `before` and `after` come before the change, and after it. */
  margins: [number, number];
  /** What stands in place of the changed lines in the file. */
  lines: string;
  /** The whole file. */
  text: string;
}

/** Nested definitions, annotations, which are not run, and patterns, where few changes would be valid. */
const LEFT_ALONE = /^(\w+_definition|type|type_alias_statement|case_pattern)$/;
const WORD = /[\p{ID_Continue}"']/u;

/** A test should not have to pin a docstring or what is logged. */
function isIncidental(node: Node): boolean {
  if (node.type !== "expression_statement") return false;
  const [only] = partsOf(node);
  return only?.type === "call" ? isLogging(only) : /string/.test(only?.type ?? "");
}

/** A test should not have to pin the wording of an error either. */
function mutableParts(node: Node): Node[] {
  if (node.type === "raise_statement") return [];
  return node.type === "assert_statement" ? partsOf(node).slice(0, 1) : partsOf(node);
}

function mutationsIn(body: Node, operators: Record<string, Operator>): Mutation[] {
  const mutations: Mutation[] = [];
  const pending = [body];
  for (let node = pending.pop(); node; node = pending.pop()) {
    if (LEFT_ALONE.test(node.type) || isIncidental(node)) continue;
    mutations.push(...(operators[node.type]?.(node) ?? []));
    for (const part of mutableParts(node).reverse()) pending.push(part);
  }
  return mutations.sort((a, b) => a.start - b.start);
}

/** In `return-x` or `if(x)`, the new text must not run into its neighbour. */
function setApart(text: string, { start, end, replacement }: Mutation): string {
  const touches = (left = "", right = ""): boolean => WORD.test(left) && WORD.test(right);
  const opening = touches(text[start - 1], replacement[0]) ? " " : "";
  return opening + replacement + (touches(replacement.at(-1), text[end]) ? " " : "");
}

function apply(module: PythonModule, mutation: Mutation): Mutant {
  const { text, lineStarts } = module;
  const { start, end, operator, description } = mutation;
  const replacement = setApart(text, mutation);
  const [line, endLine] = [positionAt(module, start).line, positionAt(module, end).line];
  const lead = text.slice(lineStarts[line - 1], start);
  const [head, tail] = [lead.trimStart(), text.slice(end, lineStarts[endLine]).trimEnd()];
  const indentation = `\n${lead.slice(0, lead.length - head.length)}`;
  const whole = (middle: string): string => head + middle.replaceAll(indentation, "\n") + tail;
  const [before, after] = [whole(text.slice(start, end)), whole(replacement)];
  return {
    key: `${operator}:${flatten(before)}:${flatten(after)}`,
    line,
    endLine,
    description,
    before,
    after,
    margins: [head.length, tail.length],
    lines: lead + replacement + tail,
    text: text.slice(0, start) + replacement + text.slice(end),
  };
}

/** Each differs from the source by one small change in the function's body. They come in the source's order. */
export function mutantsOf(module: PythonModule, focal: PythonFunction, operators = OPERATORS): Mutant[] {
  if (focal.node.hasError) return [];
  const uses = new Map<string, number>();
  return mutationsIn(bodyOf(focal), operators).map((mutation) => {
    const mutant = apply(module, mutation);
    const use = (uses.get(mutant.key) ?? 0) + 1;
    uses.set(mutant.key, use);
    return use > 1 ? { ...mutant, key: `${mutant.key}#${use}` } : mutant;
  });
}
