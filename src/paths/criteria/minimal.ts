import { at } from "../graph/types";
import type { Stage, Step } from "./unroll";

/** A path so far, sharing its beginning with others. */
interface Route {
  step: Step;
  before: Route | undefined;
  skippedLoops: number;
}

/** Keeps each route that brings a condition which no route kept before it has. */
function minimise(routes: Route[]): Route[] {
  if (routes.length < 2) return routes;
  const conditions = new Set<unknown>();
  const read = new Set<Route>();
  // The first route is paired with all that follows, and little can follow a loop that did nothing.
  return routes
    .toSorted((a, b) => a.skippedLoops - b.skippedLoops)
    .filter((route) => {
      const known = conditions.size;
      for (let part: Route | undefined = route; part && !read.has(part); part = part.before) {
        read.add(part);
        conditions.add(part.step.edge);
        // Skipping a loop and leaving it after a turn share an edge, but not a condition.
        if (part.step.skips) conditions.add(part.step.skips);
      }
      return conditions.size > known;
    });
}

function edgesOf(route: Route): number[] {
  const edges: number[] = [];
  for (let part: Route | undefined = route; part; part = part.before) edges.push(part.step.edge.id);
  return edges.reverse();
}

/** SymPrompt's paths. Minimising wherever routes meet keeps their number below that of the edges. */
export function minimalPaths(stages: Stage[]): number[][] {
  const arriving = new Map<Stage, Route[]>();
  const complete: Route[] = [];
  const extend = (stage: Stage, before: Route | undefined): void => {
    for (const step of stage.steps) {
      const routes = arriving.get(step.to) ?? [];
      arriving.set(step.to, routes);
      routes.push({ step, before, skippedLoops: (before?.skippedLoops ?? 0) + (step.skips ? 1 : 0) });
    }
  };
  extend(at(stages, 0), undefined);
  for (const stage of stages.slice(1)) {
    const routes = minimise(arriving.get(stage) ?? []);
    arriving.delete(stage);
    if (stage.steps.length === 0) complete.push(...routes);
    for (const route of routes) extend(stage, route);
  }
  return minimise(complete).map(edgesOf);
}
