import { incomingOf } from "../graph/reach";
import type { Route } from "../graph/route";
import { at, type Graph, type Signal } from "../graph/types";
import { signalsOf, signalsOfDecision } from "./mcdc";
import type { RequirementTarget, Use } from "./types";

// A call is spelt with one character for each edge that it took, or for each signal of a clause. A
// target is then a regular expression, which the judge and the solver in Python read alike.

/** A character is one UTF-16 unit. */
export const MAX_SYMBOLS = 0xffff;

export function spell(symbols: number[]): string {
  return symbols.map((symbol) => String.fromCharCode(symbol)).join("");
}

const escaped = (symbols: Iterable<number>): string =>
  [...symbols].map((symbol) => `\\u${symbol.toString(16).padStart(4, "0")}`).join("");

function arrivalPattern(graph: Graph, { node, edge, once }: Use): string {
  const arrivals = at(incomingOf(graph), node).filter(({ back }) => !(once && back));
  return `(?<=[${escaped(arrivals.map(({ id }) => id))}])${edge === undefined ? "" : escaped([edge])}`;
}

function routePattern(graph: Graph, { start, edges }: Route): string {
  if (edges.length > 0) return escaped(edges);
  return start === 0 ? "^" : arrivalPattern(graph, { node: start });
}

/** An evaluation is spelt by the places of its signals in `alphabet`. */
export function patternOf(graph: Graph, target: RequirementTarget, alphabet: Map<Signal, number>): string {
  const symbolsOf = (signals: Signal[]): number[] => signals.flatMap((signal) => alphabet.get(signal) ?? []);
  switch (target.kind) {
    case "tour":
      return routePattern(graph, target.route);
    case "flow": {
      const uses = target.uses.map((use) => arrivalPattern(graph, use));
      return `[${escaped(target.definition.edges)}][^${escaped(target.variable.kills)}]*?(?:${uses.join("|")})`;
    }
    case "evaluation":
      return symbolsOf(signalsOf(target))
        .map((symbol) => escaped([symbol]))
        .join(`[^${escaped(symbolsOf(signalsOfDecision(target.decision)))}]*`);
  }
}

/** The route's edges in order, with anything between them that is not banned. None where nothing could be. */
export function sideTripPatternOf(graph: Graph, target: RequirementTarget): string | undefined {
  if (target.kind !== "tour" || !target.sideTrips || graph.loops.length === 0) return undefined;
  const { banned } = target.sideTrips;
  const [first, ...rest] = target.route.edges;
  if (first === undefined || rest.length === 0) return undefined;
  // With nothing banned the earliest start is the best, and trying the others would take quadratic time.
  const opening = banned.size === 0 ? `^[^${escaped([first])}]*` : "";
  const steps = rest.map((edge) => `[^${escaped([edge, ...banned])}]*${escaped([edge])}`);
  return `${opening}${escaped([first])}${steps.join("")}`;
}
