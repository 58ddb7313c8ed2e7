import { getOrInsert } from "../../base/collections";
import type { Analysis } from "../analysis";
import { at, type Graph, type Loop, likelyPart } from "../graph/types";
import type { UnrolledState } from "../graph/unroll";
import { type EdgeChain, edgesOfChain, type Path, toPath } from "../path";
import { departure, matcherFor } from "../trace/matcher";
import type { Walk } from "../trace/walk";

function routeThrough(analysis: Analysis, walks: Walk[], branch: number): number[] | undefined {
  for (const walk of walks) {
    const edges = walk.edges.includes(branch) && shorten(analysis, walk, branch);
    if (edges) return edges;
  }
  return undefined;
}

/**
 * For each unlikely edge that a call took, the path by which it did, as a substitute for any unfollowed path to the
 * same handler. Then, for each branch that only unfollowed paths have, a path by which some call took it after all.
 * They are numbered on from the listed paths, whose ids stay as they are.
 */
export function findSubstitutes(analysis: Analysis, unfollowed: Path[], walks: Walk[]): Path[] {
  const { graph, paths } = analysis;
  const settled = new Set(paths.filter((path) => !unfollowed.includes(path)).flatMap(({ edges }) => edges));
  const { outgoing } = likelyPart(graph);
  const isBranch = (edge: number): boolean => at(outgoing, at(graph.edges, edge).from).length > 1;
  const whole = walks.filter(({ end }) => end.kind === "exit" || end.kind === "unfinished");
  const substitutes: Path[] = [];
  const add = (branch: number, replaced: Path | undefined): void => {
    if (settled.has(branch)) return;
    const edges = routeThrough(analysis, whole, branch);
    const id = paths.length + substitutes.length + 1;
    if (edges) substitutes.push({ ...toPath(graph, edges, id), substituteFor: replaced?.id });
    for (const edge of edges ?? [branch]) settled.add(edge);
  };
  for (const { id, to } of graph.edges.filter(({ unlikely }) => unlikely)) {
    const toSameHandler = unfollowed.find(({ nodes }) => nodes.includes(to));
    add(id, toSameHandler);
  }
  for (const path of unfollowed) for (const branch of path.edges.filter(isBranch)) add(branch, path);
  return substitutes;
}

/** The paths in the order in which they are shown: each substitute after the path that it replaces. */
export function withSubstitutesBeside(paths: Path[]): Path[] {
  return paths.toSorted((a, b) => (a.substituteFor ?? a.id) - (b.substituteFor ?? b.id) || a.id - b.id);
}

interface Progress {
  state: UnrolledState;
  /** How many of the walk's edges have been taken or passed over. */
  read: number;
  hasWanted: boolean;
  chain?: EdgeChain;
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
function shorten({ graph, unrolled }: Analysis, walk: Walk, wanted: number): number[] | undefined {
  const seen = new Map<UnrolledState, Set<number>>();
  const pending: Progress[] = [{ state: at(unrolled, 0), read: 0, hasWanted: false }];
  for (let top = pending.pop(); top; top = pending.pop()) {
    const { state, read, hasWanted, chain } = top;
    const [keys, key] = [getOrInsert(seen, state, () => new Set()), 2 * read + Number(hasWanted)];
    if (keys.has(key)) continue;
    keys.add(key);
    const edges = state.steps.length === 0 && hasWanted && edgesOfChain(chain);
    if (edges && !departure(matcherFor(graph, edges), walk)) return edges;

    const loop = graph.loops.find(({ header }) => header === state.node);
    const end = loop && endOfTurn(graph, loop, walk.edges, read);
    // To pass over every turn would make it a path that skips the loop.
    if (loop && end && (state.turned.includes(loop) || entersAgain(graph, loop, walk.edges, end)))
      pending.push({ ...top, read: end });
    const step = state.steps.find(({ edge }) => edge.id === walk.edges[read]);
    if (!step) continue;
    const edge = step.edge.id;
    const longer = { edge, before: chain };
    pending.push({ state: step.to, read: read + 1, hasWanted: hasWanted || edge === wanted, chain: longer });
  }
  return undefined;
}
