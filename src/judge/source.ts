import {
  type Analysis,
  type AnalysisOptions,
  analyse,
  analyseEdges,
  type Criterion,
  type GraphAnalysis,
} from "../paths/analysis";
import { BadEdges } from "../paths/bare/read";
import { GraphTooLarge } from "../paths/graph/builder";
import type { PythonFunction } from "../paths/syntax/functions";
import type { PythonModule } from "../paths/syntax/parser";
import type { SyntaxProblem } from "../paths/syntax/problems";
import type { Sandbox } from "../sandbox/sandbox";
import { CannotRun } from "./run";

const LOOKALIKES: [RegExp, string][] = [
  [/U\+(201[89CD]|00B4)/, "Replace curly quotes with straight ones."],
  [/U\+00A0/, "That is a non-breaking space; replace it with an ordinary one."],
  [/Missing parentheses in call/, "This looks like Python 2, and Pathwise runs Python 3."],
];

export function describeProblem(path: string, { line, message }: SyntaxProblem): string {
  const hint = LOOKALIKES.find(([pattern]) => pattern.test(message))?.[1];
  return `Syntax error in ${path}, line ${line}: ${message}${hint ? ` ${hint}` : ""}`;
}

/** Throws unless CPython compiles the text. tree-sitter alone lets some invalid code through. */
export async function requireValid(
  sandbox: Sandbox,
  path: string,
  text: string,
  signal?: AbortSignal,
): Promise<void> {
  const { problem } = await sandbox.request("check", { text }, { signal });
  if (problem) throw new CannotRun(describeProblem(path, problem));
}

/** The analysis, or why there can be none. */
export function tryAnalysis(
  module: PythonModule,
  focal: PythonFunction,
  options: AnalysisOptions,
): Analysis | string {
  if (focal.node.hasError)
    return `${focal.name} could not be read: it uses syntax that the parser does not know.`;
  try {
    return analyse(module, focal, options);
  } catch (error) {
    if (error instanceof GraphTooLarge) return `${focal.name} is too large to analyse: ${error.message}.`;
    if (error instanceof RangeError && /stack/i.test(error.message))
      return `${focal.name} is nested too deeply to analyse.`;
    throw error;
  }
}

/** The analysis of an edge list, or why there can be none. */
export function tryBareAnalysis(text: string, criterion: Criterion): GraphAnalysis | string {
  try {
    return analyseEdges(text, criterion);
  } catch (error) {
    if (error instanceof BadEdges) return `${error.line ? `Line ${error.line}: ` : ""}${error.message}`;
    if (error instanceof GraphTooLarge) return `The graph is too large to analyse: ${error.message}.`;
    throw error;
  }
}
