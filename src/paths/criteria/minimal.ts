import { GraphTooLarge, at } from "../graph/types";
import { getOrInsert } from "../../base/collections";
import { edgesOfTrail, type Trail } from "../path";
import { lengthGuard } from "./length";
import { type Stage, type Step } from "./unroll";

/** Every route that is kept passes every later decision, so they grow as the square of the decisions in a row. */
const MAX_ROUTES = 1_000_000;

interface Route {
  trail: Trail | undefined;
  /** A set of bits, as `conditionsOf` gives them. */
  conditions: bigint;
  skippedLoops: number;
}

/** A route and its next step. Its conditions are worked out only when it is judged, since very many wait at once. */
interface Arrival {
  route: Route;
  step: Step;
}

/** Skipping a loop and leaving it after a turn share an edge, but not a condition. */
function conditionsOf({ edge, skips }: Step): bigint {
  const taken = 1n << BigInt(2 * edge.id);
  return skips ? taken | (2n << BigInt(2 * skips.header)) : taken;
}

function routesOf(arrivals: Arrival[]): Route[] {
  const brought = new Map<Step, bigint>();
  return arrivals.map(({ route: { trail, conditions, skippedLoops }, step }) => {
    const brings = getOrInsert(brought, step, () => conditionsOf(step));
    return {
      trail: { edge: step.edge.id, before: trail },
      conditions: conditions | brings,
      skippedLoops: skippedLoops + (step.skips ? 1 : 0),
    };
  });
}

/** Keeps each route that brings a condition which no route kept before it has. */
function minimise(routes: Route[]): Route[] {
  if (routes.length < 2) return routes;
  let known = 0n;
  // The first route is paired with all that follows, and little can follow a loop that did nothing.
  return routes
    .toSorted((a, b) => a.skippedLoops - b.skippedLoops)
    .filter(({ conditions }) => {
      const before = known;
      known |= conditions;
      return known !== before;
    });
}

/** SymPrompt's paths. Minimising wherever routes meet keeps their number below that of the edges. */
export function minimalPaths(stages: Stage[]): number[][] {
  const arriving = new Map<Stage, Arrival[]>();
  const complete: Route[] = [];
  let made = 0;
  const extend = ({ steps }: Stage, routes: Route[]): void => {
    made += routes.length * steps.length;
    if (made > MAX_ROUTES) throw new GraphTooLarge("too many of its decisions follow one another");
    for (const route of routes) {
      for (const step of steps) getOrInsert(arriving, step.to, () => []).push({ route, step });
    }
  };
  extend(at(stages, 0), [{ trail: undefined, conditions: 0n, skippedLoops: 0 }]);
  for (const stage of stages.slice(1)) {
    const routes = minimise(routesOf(arriving.get(stage) ?? []));
    arriving.delete(stage);
    if (stage.steps.length === 0) complete.push(...routes);
    extend(stage, routes);
  }
  const counted = lengthGuard();
  return minimise(complete).map((route) => counted(edgesOfTrail(route.trail)));
}
