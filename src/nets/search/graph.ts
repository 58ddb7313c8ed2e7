import { getOrInsert } from "../../base/collections";
import { newAttempt, solve, stepOf, successorOf } from "../binding/solve";
import type { CheckedNet } from "../checked";
import { describeMarking } from "../marking";
import type { Graph } from "./state-space";

/** The whole reachability graph of a net that is known to have a small one. */
export function graphOf(net: CheckedNet): Graph {
  const markings = [net.initial];
  const numbers = new Map([[JSON.stringify(net.initial), 0]]);
  const graph: Graph = { states: [], edges: [] };
  for (const [from, marking] of markings.entries()) {
    const before = graph.edges.length;
    for (const transition of net.transitions)
      solve(transition.stages, newAttempt(marking), {
        found(frame) {
          const next = successorOf(transition, frame);
          const to = getOrInsert(numbers, JSON.stringify(next), () => markings.push(next) - 1);
          graph.edges.push({ from, to, step: stepOf(transition, frame) });
          return false;
        },
      });
    graph.states.push({ marking: describeMarking(net, marking), dead: graph.edges.length === before });
  }
  return graph;
}
