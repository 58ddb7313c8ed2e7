import type { Analysis } from "../analysis";
import { at, likelyPart } from "../graph/types";
import { type Path, toPath } from "../path";
import type { Walk } from "../trace/walk";
import { shorten } from "./shorten";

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
