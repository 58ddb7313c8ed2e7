import { getOrInsert } from "../../base/collections";
import { at, GraphTooLarge } from "../graph/types";
import type { UnrolledState, UnrolledStep } from "../graph/unroll";
import { type EdgeChain, edgesOfChain, lengthGuard } from "../path";

/** Every route that is kept passes every later decision, so they grow as the square of the decisions in a row. */
const MAX_ROUTES = 1_000_000;

interface PartialPath {
  chain: EdgeChain | undefined;
  /** A set of bits, as `conditionsOf` gives them. */
  conditions: bigint;
  skippedLoops: number;
}

/** A route and its next step. Very many wait at once, so the bits of their conditions are not joined until needed. */
interface Arrival {
  route: PartialPath;
  step: UnrolledStep;
}

/** Skipping a loop and leaving it after a turn share an edge, but not a condition. */
function conditionsOf({ edge, skips }: UnrolledStep): bigint {
  const taken = 1n << BigInt(2 * edge.id);
  return skips ? taken | (2n << BigInt(2 * skips.header)) : taken;
}

function routesOf(arrivals: Arrival[]): PartialPath[] {
  const brought = new Map<UnrolledStep, bigint>();
  return arrivals.map(({ route: { chain, conditions, skippedLoops }, step }) => {
    const brings = getOrInsert(brought, step, () => conditionsOf(step));
    return {
      chain: { edge: step.edge.id, before: chain },
      conditions: conditions | brings,
      skippedLoops: skippedLoops + (step.skips ? 1 : 0),
    };
  });
}

/** Keeps each route that brings a condition which no route kept before it has. */
function minimise(routes: PartialPath[]): PartialPath[] {
  if (routes.length < 2) return routes;
  let known = 0n;
  // The first route kept is the one that later decisions extend. After a skipped loop, few of those are feasible.
  return routes
    .toSorted((a, b) => a.skippedLoops - b.skippedLoops)
    .filter(({ conditions }) => {
      const before = known;
      known |= conditions;
      return known !== before;
    });
}

/** SymPrompt's paths. Minimising wherever routes meet keeps their number below that of the edges. */
export function minimalPaths(unrolled: UnrolledState[]): number[][] {
  const arriving = new Map<UnrolledState, Arrival[]>();
  const complete: PartialPath[] = [];
  let made = 0;
  const extend = ({ steps }: UnrolledState, routes: PartialPath[]): void => {
    made += routes.length * steps.length;
    if (made > MAX_ROUTES) throw new GraphTooLarge("too many of its decisions follow one another");
    for (const route of routes) {
      for (const step of steps) getOrInsert(arriving, step.to, () => []).push({ route, step });
    }
  };
  extend(at(unrolled, 0), [{ chain: undefined, conditions: 0n, skippedLoops: 0 }]);
  for (const state of unrolled.slice(1)) {
    const routes = minimise(routesOf(arriving.get(state) ?? []));
    arriving.delete(state);
    if (state.steps.length === 0) complete.push(...routes);
    extend(state, routes);
  }
  const counted = lengthGuard();
  return minimise(complete).map((route) => counted(edgesOfChain(route.chain)));
}
