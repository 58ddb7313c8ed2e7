import { getOrInsert } from "../../base/collections";
import { newBindingFrame, solve, stepOf, successorOf } from "../binding/solve";
import type { CheckedNet } from "../checked";
import { describeMarking } from "../marking";
import type { ReachabilityGraph } from "./state-space";

/** The whole reachability graph of a net that is known to have a small one. */
export function graphOf(net: CheckedNet): ReachabilityGraph {
  const markings = [net.initial];
  const numbers = new Map([[JSON.stringify(net.initial), 0]]);
  const graph: ReachabilityGraph = { states: [], edges: [] };
  for (const [from, marking] of markings.entries()) {
    const before = graph.edges.length;
    for (const transition of net.transitions)
      solve(transition.constraints, newBindingFrame(marking), {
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
