import { getOrInsert } from "../../base/collections";
import type { Analysis } from "../analysis";
import { at, type Graph, type Loop } from "../graph/types";
import type { UnrolledState } from "../graph/unroll";
import { edgesOfTrail, type Trail } from "../path";
import { departure, matcherFor } from "../trace/matcher";
import type { Walk } from "../trace/walk";

interface Progress {
  state: UnrolledState;
  /** How many of the walk's edges have been taken or passed over. */
  read: number;
  hasWanted: boolean;
  trail?: Trail;
}

/** Where the turn that begins at `start` comes back to the header, if it does. */
function endOfTurn(graph: Graph, loop: Loop, edges: number[], start: number): number | undefined {
  for (let index = start; index < edges.length; index++) {
    const { to } = at(graph.edges, at(edges, index));
    if (to === loop.header) return index + 1;
    if (!loop.nodes.includes(to)) break;
  }
  return undefined;
}

function entersAgain(graph: Graph, loop: Loop, edges: number[], start: number): boolean {
  for (let index = start; index < edges.length; index++) {
    const { to, enters } = at(graph.edges, at(edges, index));
    if (enters === loop.header) return true;
    if (!loop.nodes.includes(to)) break;
  }
  return false;
}

/** A path that the walk follows and that has the wanted edge: the walk, less all its other turns of loops. */
export function shorten({ graph, unrolled }: Analysis, walk: Walk, wanted: number): number[] | undefined {
  const seen = new Map<UnrolledState, Set<number>>();
  const pending: Progress[] = [{ state: at(unrolled, 0), read: 0, hasWanted: false }];
  for (let top = pending.pop(); top; top = pending.pop()) {
    const { state, read, hasWanted, trail } = top;
    const [keys, key] = [getOrInsert(seen, state, () => new Set()), 2 * read + Number(hasWanted)];
    if (keys.has(key)) continue;
    keys.add(key);
    const edges = state.steps.length === 0 && hasWanted && edgesOfTrail(trail);
    if (edges && !departure(matcherFor(graph, edges), walk)) return edges;

    const loop = graph.loops.find(({ header }) => header === state.node);
    const end = loop && endOfTurn(graph, loop, walk.edges, read);
    // To pass over every turn would make it a path that skips the loop.
    if (loop && end && (state.turned.includes(loop) || entersAgain(graph, loop, walk.edges, end)))
      pending.push({ ...top, read: end });
    const step = state.steps.find(({ edge }) => edge.id === walk.edges[read]);
    if (!step) continue;
    const edge = step.edge.id;
    const longer = { edge, before: trail };
    pending.push({ state: step.to, read: read + 1, hasWanted: hasWanted || edge === wanted, trail: longer });
  }
  return undefined;
}
