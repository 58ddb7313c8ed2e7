import { allPaths } from "./criteria/all";
import { basisPaths } from "./criteria/basis";
import { minimalPaths } from "./criteria/minimal";
import { type Stage, unroll } from "./criteria/unroll";
import { buildGraph } from "./graph/build";
import { at, complexityOf, type Graph, type GraphOptions } from "./graph/types";
import { type Path, toPath } from "./path";
import type { PythonFunction } from "./syntax/functions";
import type { PythonModule } from "./syntax/parser";

export const CRITERIA = ["minimal", "basis", "all"] as const;
export type Criterion = (typeof CRITERIA)[number];

/** The most paths that `all` lists. */
export const ALL_PATHS_LIMIT = 256;

export interface AnalysisOptions extends GraphOptions {
  criterion: Criterion;
}

export interface Analysis {
  module: PythonModule;
  focal: PythonFunction;
  graph: Graph;
  stages: Stage[];
  complexity: number;
  /** All the function's paths, listed or not. */
  pathCount: bigint;
  paths: Path[];
}

const PICKERS: Record<Criterion, (graph: Graph, stages: Stage[]) => number[][]> = {
  minimal: (_, stages) => minimalPaths(stages),
  basis: basisPaths,
  all: (_, stages) => allPaths(stages, ALL_PATHS_LIMIT),
};

/** As the source reads: true before false, but a loop skipped before it is entered. */
function inReadingOrder(graph: Graph): (a: number[], b: number[]) => number {
  const rank = (id: number): number => {
    const edge = at(graph.edges, id);
    return at(graph.outgoing, edge.from).indexOf(edge) + (edge.enters === undefined ? 0 : 1.5);
  };
  return (a, b) => {
    const fork = a.findIndex((edge, index) => edge !== b[index]);
    return fork < 0 || fork >= b.length ? a.length - b.length : rank(at(a, fork)) - rank(at(b, fork));
  };
}

export function analyse(module: PythonModule, focal: PythonFunction, options: AnalysisOptions): Analysis {
  const graph = buildGraph(module, focal, options);
  const stages = unroll(graph);
  const paths = PICKERS[options.criterion](graph, stages)
    .sort(inReadingOrder(graph))
    .map((edges, index) => toPath(graph, edges, index + 1));
  return {
    module,
    focal,
    graph,
    stages,
    complexity: complexityOf(graph),
    pathCount: at(stages, 0).pathCount,
    paths,
  };
}
