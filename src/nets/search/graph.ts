import { newAttempt, solve, stepOf, successorOf } from "../binding/solve";
import type { CheckedNet } from "../checked";
import { describeMarking } from "../marking";
import type { Graph } from "./state-space";

/** The whole reachability graph of a net that is known to have a small one. */
export function graphOf(net: CheckedNet): Graph {
  const markings = [net.initial];
  const numbers = new Map([[JSON.stringify(net.initial), 0]]);
  const reachedBy: (number | undefined)[] = [undefined];
  const graph: Graph = { states: [], edges: [] };
  for (const [from, marking] of markings.entries()) {
    const before = graph.edges.length;
    for (const transition of net.transitions)
      solve(transition.stages, newAttempt(marking), {
        found(frame) {
          const next = successorOf(transition, frame);
          const key = JSON.stringify(next);
          if (!numbers.has(key)) {
            numbers.set(key, markings.push(next) - 1);
            reachedBy.push(graph.edges.length);
          }
          graph.edges.push({ from, to: numbers.get(key) as number, step: stepOf(transition, frame) });
          return false;
        },
      });
    const dead = graph.edges.length === before;
    graph.states.push({ marking: describeMarking(net, marking), dead, reachedBy: reachedBy[from] });
  }
  return graph;
}
