import type { Analysis } from "../paths/analysis";
import { type Path, toPath } from "../paths/path";
import type { Walk } from "../paths/trace/walk";
import { shorten } from "./shorten";

/**
 * For each branch that only unfollowed paths have, a path by which some call took it after all.
 * They are numbered on from the listed paths, whose ids stay as they are.
 */
export function findStandIns(analysis: Analysis, unfollowed: Path[], walks: Walk[]): Path[] {
  const { graph, paths } = analysis;
  const covered = new Set(paths.filter((path) => !unfollowed.includes(path)).flatMap(({ edges }) => edges));
  const standIns: Path[] = [];
  for (const { id, conditions } of unfollowed) {
    for (const { edge } of conditions) {
      for (const walk of walks) {
        const edges = !covered.has(edge) && walk.edges.includes(edge) && shorten(analysis, walk, edge);
        if (!edges) continue;
        standIns.push({ ...toPath(graph, edges, paths.length + standIns.length + 1), standsInFor: id });
        for (const each of edges) covered.add(each);
      }
    }
  }
  return standIns;
}

/** The paths in the order in which they are shown: each stand-in after the path that it stands in for. */
export function withStandInsBeside(paths: Path[]): Path[] {
  return paths.toSorted((a, b) => (a.standsInFor ?? a.id) - (b.standsInFor ?? b.id) || a.id - b.id);
}
