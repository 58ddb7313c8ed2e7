import { groupBy } from "../../base/collections";
import type { Matcher } from "../../runtime/search-plan";
import { at, edgesWithin, type Graph } from "../graph/types";
import type { Walk } from "./walk";

/** Further turns of a loop, after which a walk comes back to a path. */
export type Detour = Matcher["detours"][number];

/** Where a walk stopped going a path's way. */
export interface Departure {
  /** How many of the path's edges it had taken. */
  position: number;
  wanted: number;
  /** None if the walk ended there. */
  taken: number | undefined;
}

/** A path may be stretched by further turns of the loops that it enters. */
export function matcherFor(graph: Graph, edges: number[]): Matcher {
  const steps = edges.map((id) => at(graph.edges, id));
  const detours = steps.flatMap((step, index): Detour[] => {
    const loop = graph.loops.find(({ header }) => header === step.to);
    if (!loop) return [];
    const inside = new Set(loop.nodes);
    const leaving = steps
      .slice(index + 1)
      .find(({ enters, to }) => enters === loop.header || !inside.has(to));
    if (!step.back && leaving?.enters !== loop.header) return [];
    const within = edgesWithin(graph, loop);
    const closing = within.filter(({ to }) => to === loop.header);
    return [{ resumes: index + 1, within: within.map(({ id }) => id), closing: closing.map(({ id }) => id) }];
  });
  return { edges, detours, exits: at(graph.nodes, steps.at(-1)?.to ?? 0).exit !== undefined };
}

/** Nothing if the walk follows the path; else the furthest point along it at which it left. */
export function departure(matcher: Matcher, walk: Walk): Departure | undefined {
  const { edges } = matcher;
  const detourAt = new Map(matcher.detours.map((detour) => [detour.resumes, detour]));
  let onPath = new Set([0]);
  let onDetour = new Set<number>();
  let furthest = { position: -1, taken: undefined as number | undefined };

  for (const edge of walk.edges) {
    const [nextOnPath, nextOnDetour] = [new Set<number>(), new Set<number>()];
    for (const position of onPath) {
      if (edges[position] === edge) nextOnPath.add(position + 1);
      else if (position > furthest.position) furthest = { position, taken: edge };
    }
    for (const position of [...onPath, ...onDetour]) {
      const detour = detourAt.get(position);
      if (detour?.within.includes(edge))
        (detour.closing.includes(edge) ? nextOnPath : nextOnDetour).add(position);
    }
    [onPath, onDetour] = [nextOnPath, nextOnDetour];
    if (onPath.size + onDetour.size === 0) break;
  }

  const arrived = onPath.has(edges.length) || onDetour.has(edges.length);
  if (arrived && walk.end.kind === (matcher.exits ? "exit" : "unfinished")) return undefined;
  const stoppedAt = Math.max(-1, ...onPath);
  const { position, taken } =
    stoppedAt > furthest.position ? { position: stoppedAt, taken: undefined } : furthest;
  return { position, wanted: at(edges, Math.min(position, edges.length - 1)), taken };
}

/** Tells whether any of the walks follows a path. One with no loop is looked up, since walks may be thousands. */
export function follower(walks: Walk[]): (matcher: Matcher) => boolean {
  const byEdges = groupBy(walks, ({ edges }) => `${edges}`);
  return (matcher) => {
    const candidates = matcher.detours.length > 0 ? walks : (byEdges.get(`${matcher.edges}`) ?? []);
    return candidates.some((walk) => !departure(matcher, walk));
  };
}
