import { getOrInsert } from "../../base/collections";
import { nodesThatCanExit } from "./reach";
import { at, type Edge, type Graph, GraphTooLarge, type Loop } from "./types";

/** Only a bare graph, whose loops can overlap, comes near these. */
const MAX_STATES = 200_000;
const MAX_WORK = 3_000_000;

/** A node of the graph, at a point where some of the loops around it have had their turn. */
export interface UnrolledState {
  node: number;
  turned: Loop[];
  steps: UnrolledStep[];
  /** How many paths go on from here. A state with no steps ends one. */
  pathCount: bigint;
}

export interface UnrolledStep {
  edge: Edge;
  to: UnrolledState;
  /** The loop that this step leaves without ever entering it. */
  skips?: Loop;
}

/**
 * The graph without its cycles: its routes from the first state are exactly the function's paths.
 * A path turns each loop at most once. After that turn it leaves by the loop's test or, from
 * `while True`, by a second turn that breaks out. States come in topological order.
 */
export function unroll(graph: Graph): UnrolledState[] {
  const members = new Map(graph.loops.map((loop) => [loop, new Set(loop.nodes)]));
  const loopAt = new Map(graph.loops.map((loop) => [loop.header, loop]));
  const holds = (loop: Loop, node: number): boolean => members.get(loop)?.has(node) ?? false;
  const tests = new Map(
    graph.loops.flatMap((loop) => testNodes(graph, loop).map((node) => [node, loop] as const)),
  );
  const states = new Map<string, UnrolledState>();
  const canExit = nodesThatCanExit(graph);

  let work = 0;
  const stateAt = (node: number, turned: Loop[]): UnrolledState => {
    const key = `${node} ${turned.map(({ header }) => header)}`;
    const state = getOrInsert(states, key, () => ({ node, turned, steps: [], pathCount: 0n }));
    work += 1 + turned.length;
    if (states.size > MAX_STATES || work > MAX_WORK)
      throw new GraphTooLarge("its loops overlap in too many ways");
    return state;
  };

  const stepsFrom = ({ node, turned }: UnrolledState): UnrolledStep[] =>
    at(graph.outgoing, node).flatMap((edge): UnrolledStep[] => {
      const tested = tests.get(node);
      const isLastTest = tested !== undefined && turned.includes(tested);
      if (isLastTest && (edge.enters === tested.header || edge.kind === "exception")) return [];
      const turning = edge.back ? loopAt.get(edge.to) : undefined;
      if (turning && turned.includes(turning)) return [];
      const still = turned.filter((loop) => holds(loop, edge.to));
      const leaves =
        tested && !holds(tested, edge.to) && edge.enters === undefined && edge.kind !== "exception";
      const to = stateAt(edge.to, turning ? [...still, turning] : still);
      return [{ edge, to, skips: leaves && !isLastTest ? tested : undefined }];
    });

  const finished: UnrolledState[] = [];
  const opened = new Set<UnrolledState>();
  const pending: [UnrolledState, boolean][] = [[stateAt(0, []), false]];
  for (let top = pending.pop(); top; top = pending.pop()) {
    const [state, isExplored] = top;
    if (isExplored) {
      state.steps = state.steps.filter(({ to }) => to.pathCount > 0n);
      const isEndless = state.turned.at(-1)?.header === state.node && !canExit.has(state.node);
      const isEnd = at(graph.nodes, state.node).exit !== undefined || isEndless;
      state.pathCount = state.steps.reduce((sum, { to }) => sum + to.pathCount, 0n) || (isEnd ? 1n : 0n);
      if (state.pathCount > 0n) finished.push(state);
    } else if (!opened.has(state)) {
      opened.add(state);
      state.steps = stepsFrom(state);
      pending.push([state, true], ...state.steps.map(({ to }): [UnrolledState, boolean] => [to, false]));
    }
  }
  return finished.reverse();
}

/** The nodes of a loop's own test: its header, or several once conditions are split. */
function testNodes(graph: Graph, loop: Loop): number[] {
  if (!loop.endsAtHeader) return [];
  const inside = new Set(loop.nodes);
  const found = new Set([loop.header]);
  for (const node of found) {
    for (const edge of at(graph.outgoing, node)) {
      if (edge.enters !== loop.header && edge.kind !== "exception" && inside.has(edge.to)) found.add(edge.to);
    }
  }
  return [...found];
}

/** The first `limit` paths, depth first. */
export function allPaths(unrolled: UnrolledState[], limit: number): number[][] {
  const start = at(unrolled, 0);
  const count = start.pathCount < limit ? Number(start.pathCount) : limit;
  return Array.from({ length: count }, (_, index) => pathNumbered(start, BigInt(index)));
}

function pathNumbered(start: UnrolledState, index: bigint): number[] {
  const edges: number[] = [];
  let remaining = index;
  for (let state = start; state.steps.length > 0; ) {
    for (const { edge, to } of state.steps) {
      if (remaining < to.pathCount) {
        edges.push(edge.id);
        state = to;
        break;
      }
      remaining -= to.pathCount;
    }
  }
  return edges;
}
