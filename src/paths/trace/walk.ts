import { cachedPerObject } from "../../base/collections";
import type { CallTrace } from "../../runtime/protocol";
import { at, type Graph, nodeHoldsLine } from "../graph/types";

export type WalkEnd =
  | { kind: "exit" }
  | { kind: "unfinished" }
  /** An exception for which the graph has no edge. */
  | { kind: "interrupted"; line: number; name: string }
  /** The trace does not fit the graph, so one of them is wrong. */
  | { kind: "lost" };

export interface Walk {
  edges: number[];
  end: WalkEnd;
}

const alphabetOf = cachedPerObject(
  ({ walker }: Graph) => new Set(walker.states.flatMap(({ moves }) => Object.keys(moves))),
);

/** The walker runs ahead to the next decision; this takes back what an exception cut short. */
function backUpTo(graph: Graph, edges: number[], ahead: number, line: number): number[] {
  for (let length = edges.length - ahead; length <= edges.length; length++) {
    const last = graph.edges[edges[length - 1] ?? -1];
    const isSettled = length > edges.length - ahead || !graph.edges[edges[length] ?? -1]?.signal;
    if (last && isSettled && nodeHoldsLine(at(graph.nodes, last.to), line)) return edges.slice(0, length);
  }
  return edges;
}

/** Python reports more than any one graph asks about; such signals are passed over. */
export function walk(graph: Graph, trace: Omit<CallTrace, "function">): Walk {
  const alphabet = alphabetOf(graph);
  const { start, states } = graph.walker;
  const edges = [...start.edges];
  let move = start;
  for (const signal of trace.signals) {
    // A link's results may hold any text for a signal, such as "constructor".
    if (signal in Object.prototype) continue;
    const onward = at(states, move.to).moves[signal];
    const error = trace.errors[signal];
    if (onward) {
      move = onward;
      for (const edge of move.edges) edges.push(edge);
    } else if (error) {
      return {
        edges: backUpTo(graph, edges, move.edges.length, error.line),
        end: { kind: "interrupted", ...error },
      };
    } else if (alphabet.has(signal)) {
      return { edges, end: { kind: "lost" } };
    }
  }
  if (trace.end === "suspended" || trace.end === "cut") return { edges, end: { kind: "unfinished" } };
  const expected = trace.end === "returned" ? "return" : "raise";
  return { edges, end: { kind: at(states, move.to).exit === expected ? "exit" : "lost" } };
}
