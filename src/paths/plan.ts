import type { Analysis } from "./analysis";
import { shortestRoute } from "./graph/reach";
import { at, likelyPart, type Signal, type Walker } from "./graph/types";
import { alphabetOf, exampleOf } from "./requirements/list";
import { signalsOf } from "./requirements/mcdc";
import { patternOf, sideTripPatternOf } from "./requirements/patterns";
import type { Target } from "./requirements/types";
import { type Matcher, matcherFor } from "./trace/matcher";

/** A requirement's target, as a pattern from `requirements/patterns.ts`. */
export interface PlannedTarget {
  id: number;
  pattern: string;
  /**
   * One way to it, by which to tell how near a call came: edges that lead up to it, then its own
   * symbols. `signals` has one for each of both. Without a guide it is only noted, and not pursued.
   */
  guide: { lead: number[]; symbols: number[]; signals: (Signal | null)[] } | null;
}

/** All that the solver knows of a function's graph. It never analyses control flow itself. */
export interface SearchPlan {
  /** The line of the focal function's `def`. */
  line: number;
  walker: Walker;
  edges: { signal: Signal | null; condition: string | null; unlikely: boolean }[];
  goals: Matcher[];
  /** The lines of functions whose branches are no aim, because they get tests of their own. */
  ignoredFunctions: number[];
  /** Inputs to try first: values by parameter name, as Python literals. The rest are made up. */
  seeds: Record<string, string>[];
  /** What earlier tests already cover, as the solver reported it. */
  settled: [string, number][];
  /** More goals: signals to come one after another anywhere in a run, with no `watched` one between. */
  sequences?: { watched: Signal[]; goals: Signal[][] };
  targets?: PlannedTarget[];
  /** If it has any, the targets' symbols are places in this list, and not edges. */
  alphabet?: Signal[];
}

/** Makes each listed path a goal, in the list's order. */
export function planSearch({ focal, graph, paths }: Analysis, ignoredFunctions: number[] = []): SearchPlan {
  return {
    line: focal.line,
    walker: graph.walker,
    edges: graph.edges.map(({ signal = null, condition = null, unlikely }) => ({
      signal,
      condition,
      unlikely: unlikely !== undefined,
    })),
    goals: paths.map((path) => matcherFor(graph, path.edges)),
    ignoredFunctions,
    seeds: [],
    settled: [],
  };
}

/** Plans the targets that have these ids. The id after each is for touring it with side trips. */
export function planTargets(
  { graph, requirements }: Analysis,
  targets: Map<Target, number>,
): Pick<SearchPlan, "targets" | "alphabet"> {
  const likely = likelyPart(graph);
  const alphabet = alphabetOf(requirements);
  const signalsAlong = (edges: number[]): (Signal | null)[] =>
    edges.map((id) => at(graph.edges, id).signal ?? null);
  const planned = [...targets].flatMap(([target, id]): PlannedTarget[] => {
    const { start = 0, edges = [] } = exampleOf(likely, target) ?? {};
    const lead = shortestRoute(likely, 0, (node) => node === start) ?? [];
    const own = target.kind === "evaluation" ? signalsOf(target) : undefined;
    const guide = {
      lead,
      symbols: own?.map((signal) => alphabet.get(signal) ?? 0) ?? edges,
      signals: [...signalsAlong(lead), ...(own ?? signalsAlong(edges))],
    };
    const roundabout = sideTripPatternOf(graph, target);
    return [
      { id, pattern: patternOf(graph, target, alphabet), guide },
      ...(roundabout ? [{ id: id + 1, pattern: roundabout, guide: null }] : []),
    ];
  });
  return { targets: planned, alphabet: [...alphabet.keys()] };
}
