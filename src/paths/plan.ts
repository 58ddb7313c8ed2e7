import type { Analysis } from "./analysis";
import type { Graph, Signal, Walker } from "./graph/types";
import { type Matcher, matcherFor } from "./trace/matcher";

/** All that the solver knows of a function's graph. It never analyses control flow itself. */
export interface SearchPlan {
  /** The line of the focal function's `def`. */
  line: number;
  walker: Walker;
  edges: { signal: Signal | null; condition: string | null }[];
  goals: Matcher[];
  /** The lines of functions whose branches are no aim, because they get tests of their own. */
  ignoredFunctions: number[];
  /** Inputs to try first: values by parameter name, as Python literals. The rest are made up. */
  seeds: Record<string, string>[];
  /** What earlier tests already cover, as the solver reported it. */
  settled: [string, number][];
  /** More goals: signals to come one after another anywhere in a run, with no `watched` one between. */
  sequences?: { watched: Signal[]; goals: Signal[][] };
}

function describeEdges({ edges }: Graph): SearchPlan["edges"] {
  return edges.map(({ signal, condition }) => ({ signal: signal ?? null, condition: condition ?? null }));
}

/** Makes each listed path a goal, in the list's order. */
export function planSearch({ focal, graph, paths }: Analysis, ignoredFunctions: number[] = []): SearchPlan {
  return {
    line: focal.line,
    walker: graph.walker,
    edges: describeEdges(graph),
    goals: paths.map((path) => matcherFor(graph, path.edges)),
    ignoredFunctions,
    seeds: [],
    settled: [],
  };
}
