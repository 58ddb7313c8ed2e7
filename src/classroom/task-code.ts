import { getOrInsert } from "../base/collections";
import { CannotRun } from "../base/errors";
import {
  type Analysis,
  type GraphAnalysis,
  tryAnalysis,
  tryBareAnalysis,
  withStoredPaths,
} from "../paths/analysis";
import type { Criterion } from "../paths/criteria/names";
import { describeProblem } from "../paths/syntax/causes";
import { findFunction } from "../paths/syntax/functions";
import type { ParsePython } from "../paths/syntax/parser";
import { type BaseTask, isBareGraph, sourceOf } from "./task";

/** The fields by which a goal of any kind says which analysis it is about. */
export interface PathSelector {
  kind: string;
  criterion?: Criterion;
  /** The paths that it names. They are listed even if a later release's criterion does not pick them. */
  key?: string;
  keys?: string[];
}

type Analyse<T> = (goal?: PathSelector) => T;

function namedPaths({ key, keys = [] }: Partial<PathSelector>): string[] {
  return key === undefined ? keys : [key];
}

/** An edit to the code can leave a goal's keys behind. */
export function hasNamedPath(goal: PathSelector, { requirements }: GraphAnalysis): boolean {
  return requirements.some(({ key }) => namedPaths(goal).includes(key));
}

/** A task's code, analysed at most once for each criterion. */
export interface TaskCode {
  parse: ParsePython;
  /** Of a function or a bare graph. It throws `CannotRun` if there is neither. */
  graph: Analyse<GraphAnalysis>;
  /** The same for a form, which must be drawn even while the code has a mistake. */
  tryGraph: Analyse<GraphAnalysis | undefined>;
  /** Of a function. It throws `CannotRun` if there is none. */
  analysis: Analyse<Analysis>;
}

/** `compute` returns a string to say why there is no analysis. */
function cached<T extends GraphAnalysis>(compute: (criterion: Criterion) => T | string): Analyse<T> {
  const known = new Map<Criterion, T | string>();
  return (goal) => {
    const criterion = goal?.criterion ?? "minimal";
    const found = getOrInsert(known, criterion, () => compute(criterion));
    if (typeof found === "string") throw new CannotRun(found);
    return withStoredPaths(found, namedPaths(goal ?? {}));
  };
}

export function taskCodeOf(parse: ParsePython, task: BaseTask): TaskCode {
  const module = isBareGraph(task) ? undefined : parse(sourceOf(task));
  const analysis = cached<Analysis>((criterion) => {
    if (!module) return "A bare graph cannot be run, so it can have no goal for tests.";
    const focal = findFunction(module.functions, task.function);
    if (focal) return tryAnalysis(module, focal, { criterion, split: task.split });
    return module.problem
      ? describeProblem(task.source, module.problem)
      : `${task.source} has no function ${task.function ?? "to test"}.`;
  });
  const graph = module
    ? analysis
    : cached<GraphAnalysis>((criterion) => tryBareAnalysis(sourceOf(task), criterion));
  const tryGraph: TaskCode["tryGraph"] = (goal) => {
    try {
      return graph(goal);
    } catch (error) {
      if (error instanceof CannotRun) return undefined;
      throw error;
    }
  };
  return { parse, graph, tryGraph, analysis };
}
