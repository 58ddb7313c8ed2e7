import { CannotRun } from "../../base/errors";
import { RuntimeLost, type Sandbox } from "../../runtime/sandbox";
import {
  type Analysis,
  type AnalysisOptions,
  analyse,
  analyseEdges,
  type Criterion,
  type GraphAnalysis,
} from "../analysis";
import { BadEdges } from "../bare/read";
import { GraphTooLarge } from "../graph/builder";
import { likelyCause } from "../syntax/causes";
import type { PythonFunction } from "../syntax/functions";
import { excessOf } from "../syntax/limits";
import type { PythonModule } from "../syntax/parser";
import { findProblem, type SyntaxProblem } from "../syntax/problems";
import { ranOutOfStack, TOO_DEEP } from "./run";

/** With the file's `text`, it can also say what to change. */
export function describeProblem(path: string, problem: SyntaxProblem, text = ""): string {
  const { line, message } = problem;
  if (problem.isExcess) return `Cannot read ${path}, line ${line}: ${message}.`;
  const cause = likelyCause(text, problem);
  return `Syntax error in ${path}, line ${line}: ${cause ? `${message.replace(/(?<![.?])$/, ".")} ${cause}` : message}`;
}

/** Throws unless CPython compiles the text. tree-sitter alone lets some invalid code through. */
export async function requireValid(
  sandbox: Sandbox,
  path: string,
  text: string,
  signal?: AbortSignal,
): Promise<void> {
  const explain = (error: unknown): never => {
    const isDeep = error instanceof RuntimeLost && ranOutOfStack(error);
    throw isDeep ? new CannotRun(`Python cannot compile ${path}. ${TOO_DEEP}`) : error;
  };
  const problem =
    excessOf(text) ?? (await sandbox.request("check", { text }, { signal }).catch(explain)).problem;
  if (problem) throw new CannotRun(describeProblem(path, problem, text));
}

/** The analysis, or why there can be none. */
export function tryAnalysis(
  module: PythonModule,
  focal: PythonFunction,
  options: AnalysisOptions,
): Analysis | string {
  if (focal.node.hasError)
    return `${focal.name} could not be read: line ${findProblem(module, focal.node)?.line} has syntax that the parser does not know.`;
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
