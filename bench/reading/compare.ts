import type { Node } from "web-tree-sitter";
import { tryAnalysis } from "../../src/paths/analysis";
import type { PythonModule } from "../../src/paths/syntax/parser";
import { partsOf, positionAt } from "../../src/paths/syntax/source";
import { tidy } from "../../src/project/tidy/tidy";

/** A line that `outline.py` prints. */
export interface Outline {
  path: string;
  text: string;
  functions: string[];
  statements: string[];
  operands: string[];
}

/** The names that `ast` has for tree-sitter's statements, where they differ by more than a capital. */
const KINDS: Record<string, string> = {
  expression: "Expr",
  function: "FunctionDef",
  class: "ClassDef",
  import_from: "ImportFrom",
  future_import: "ImportFrom",
  type_alias: "TypeAlias",
};

function statementsIn(module: PythonModule, node: Node, depth: number): string[] {
  return partsOf(node).flatMap((part) => {
    if (/^block$|_clause$|^decorated/.test(part.type)) return statementsIn(module, part, depth);
    const name = part.type.match(/^(\w+)_(?:statement|definition)$/)?.[1];
    if (!name) return [];
    const { line, column } = positionAt(module, part.startIndex);
    const kind = KINDS[name] ?? name.charAt(0).toUpperCase() + name.slice(1);
    return [`${line}:${column} ${kind} ${depth}`, ...statementsIn(module, part, depth + 1)];
  });
}

function firstDifference(what: string, ours: string[], theirs: string[]): string[] {
  const index = [...theirs, undefined].findIndex((each, place) => each !== ours[place]);
  return index < 0 ? [] : [`${what}: ${ours[index]}, where ast has ${theirs[index]}`];
}

/** Where Pathwise reads the file otherwise than `ast` does, and the functions that it refuses by name. */
export function compare(
  module: PythonModule,
  outline: Outline,
): { differences: string[]; refusals: string[] } {
  const functions = module.functions.map(
    ({ name, line, endLine }) => `${name.replace(/#\d+$/, "").normalize("NFKC")} ${line}-${endLine}`,
  );
  const differences = [
    ...tidy(outline.text).mended.map((what) => `tidied: ${what}`),
    ...(module.problem ? [`line ${module.problem.line}: ${module.problem.message}`] : []),
    ...firstDifference("function", functions, outline.functions),
    ...firstDifference("statement", statementsIn(module, module.root, 0), outline.statements),
  ];
  const refusals: string[] = [];
  const operands = new Set(outline.operands);
  for (const focal of module.functions) {
    const analysis = tryAnalysis(module, focal, { criterion: "minimal", split: true });
    if (typeof analysis === "string") refusals.push(analysis);
    for (const { signal } of typeof analysis === "string" ? [] : analysis.graph.edges) {
      const span = signal?.match(/^(\d+:\d+:\d+:\d+):true$/)?.[1];
      if (span && !operands.has(span)) differences.push(`operand: ${span}, where ast has none`);
    }
  }
  return { differences, refusals };
}
