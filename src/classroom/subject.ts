import { CannotRun } from "../base/errors";
import { type Analysis, type Criterion, type GraphAnalysis, withStoredPaths } from "../paths/analysis";
import { isEdgesFile } from "../paths/bare/read";
import { describeProblem, tryAnalysis, tryBareAnalysis } from "../paths/run/source";
import { findFunction } from "../paths/syntax/functions";
import type { ParsePython } from "../paths/syntax/parser";
import type { Goal, Task } from "../workspace/exercise-schema";

/** A task's code, analysed at most once for each criterion. Both throw `CannotRun` if it cannot be. */
export interface TaskSubject {
  parse: ParsePython;
  graph(criterion: Criterion): GraphAnalysis;
  code(criterion: Criterion): Analysis;
}

export function isBareGraph({ source }: Pick<Task, "source">): boolean {
  return isEdgesFile(source);
}

export function sourceOf({ files, source }: Pick<Task, "files" | "source">): string {
  return files.find(({ path }) => path === source)?.text ?? "";
}

function cached<T>(compute: (criterion: Criterion) => T | string): (criterion: Criterion) => T {
  const known = new Map<Criterion, T | string>();
  return (criterion) => {
    const found = known.get(criterion) ?? compute(criterion);
    known.set(criterion, found);
    if (typeof found === "string") throw new CannotRun(found);
    return found;
  };
}

/** The goal's paths are listed, even those that a later release's criterion does not pick. */
export function withPathsOf<T extends GraphAnalysis>(goal: Goal, analysis: T): T {
  if (goal.kind === "follow") return withStoredPaths(analysis, [goal.key]);
  return goal.kind === "infeasible" ? withStoredPaths(analysis, goal.keys) : analysis;
}

export function subjectOf(parse: ParsePython, task: Task): TaskSubject {
  if (isBareGraph(task)) {
    return {
      parse,
      graph: cached<GraphAnalysis>((criterion) => tryBareAnalysis(sourceOf(task), criterion)),
      code: cached<Analysis>(() => "A bare graph cannot be run, so it can have no goal for tests."),
    };
  }
  const module = parse(sourceOf(task));
  const focal = findFunction(module.functions, task.function);
  const code = cached<Analysis>((criterion) => {
    if (focal) return tryAnalysis(module, focal, { criterion, split: task.split });
    return module.problem
      ? describeProblem(task.source, module.problem)
      : `${task.source} has no function ${task.function ?? "to test"}.`;
  });
  return { parse, graph: code, code };
}
