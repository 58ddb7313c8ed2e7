import { at, type Graph, type Signal } from "../graph/types";
import { signalsOf } from "../requirements/mcdc";
import type { RequirementTarget } from "../requirements/types";
import type { TestRun } from "./run";

// A run has room for only so many traces. Of the other calls it keeps which signals came, which is enough
// to tell what they cannot have done. What they may have done is unknown, and never missed.

/** What some calls may have done. */
export interface PossibleCoverage {
  hasSignal(signal: Signal): boolean;
  edges: Set<number>;
  nodes: Set<number>;
}

/** With no signals, anything may have come. */
export function possibleWith(graph: Graph, signals?: Signal[]): PossibleCoverage {
  const known = signals && new Set(signals);
  const hasSignal = (signal: Signal): boolean => known?.has(signal) ?? true;
  const [edges, nodes] = [new Set<number>(), new Set([0])];
  for (const node of nodes) {
    for (const { id, to, signal } of at(graph.outgoing, node)) {
      if (signal !== undefined && !hasSignal(signal)) continue;
      edges.add(id);
      nodes.add(to);
    }
  }
  return { hasSignal, edges, nodes };
}

/** Nothing if the test's traces hold each of its calls of the function at this line. */
export function unjudgedIn(test: TestRun, graph: Graph, line: number): PossibleCoverage | undefined {
  const signals = test.unjudged?.[line];
  if (test.isUntraced) return possibleWith(graph);
  return signals && possibleWith(graph, signals);
}

export function mayFollow(possible: PossibleCoverage | undefined, edges: number[]): boolean {
  return possible !== undefined && edges.every((edge) => possible.edges.has(edge));
}

export function mayMeet(possible: PossibleCoverage | undefined, target: RequirementTarget): boolean {
  if (!possible) return false;
  const { hasSignal, edges, nodes } = possible;
  switch (target.kind) {
    case "tour":
      return nodes.has(target.route.start) && mayFollow(possible, target.route.edges);
    case "flow":
      return (
        target.definition.edges.some((edge) => edges.has(edge)) &&
        target.uses.some(({ node, edge }) => (edge === undefined ? nodes.has(node) : edges.has(edge)))
      );
    case "evaluation":
      return signalsOf(target).every(hasSignal);
  }
}
