import type { PlannedTarget, SearchPlan } from "../runtime/search-plan";
import type { Analysis } from "./analysis";
import { shortestRoute } from "./graph/reach";
import { at, likelyPart, type Signal } from "./graph/types";
import { alphabetOf, exampleOf } from "./requirements/list";
import { signalsOf } from "./requirements/mcdc";
import { patternOf, sideTripPatternOf } from "./requirements/patterns";
import type { RequirementTarget } from "./requirements/types";
import { matcherFor } from "./trace/matcher";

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
  targets: Map<RequirementTarget, number>,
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
