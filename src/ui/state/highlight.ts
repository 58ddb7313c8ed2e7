import type { Run } from "../../judge/run";
import type { TestVerdict, Verdicts } from "../../judge/verdicts";
import type { Analysis } from "../../paths/analysis";
import { at, nodeHoldsLine } from "../../paths/graph/types";
import { nodesAlong } from "../../paths/path";
import type { Selection } from "../../workspace/schema";

/** What the one selection lights up in each pane. */
export interface Highlight {
  /** Whether it is a route through the graph, so that the rest may fade. */
  isRoute: boolean;
  nodes: Set<number>;
  edges: Set<number>;
  lines: number[];
  paths: Set<number>;
  tests: Set<string>;
  /** Where the selected test left its path, or was interrupted. */
  departure?: { node: number; line: number };
}

export const NOTHING: Highlight = {
  isRoute: false,
  nodes: new Set(),
  edges: new Set(),
  lines: [],
  paths: new Set(),
  tests: new Set(),
};

function route({ graph }: Analysis, edges: number[]): Highlight {
  const nodes = new Set(nodesAlong(graph, edges));
  const statements = [...nodes].flatMap((node) => at(graph.nodes, node).statements);
  const lines = statements.flatMap(({ line, endLine }) =>
    Array.from({ length: endLine - line + 1 }, (_, index) => line + index),
  );
  return { ...NOTHING, isRoute: true, nodes, edges: new Set(edges), lines: [...new Set(lines)] };
}

function departureOf({ graph }: Analysis, { stray, walks, followed }: TestVerdict): Highlight["departure"] {
  const interrupted = followed.length > 0 ? undefined : walks.find(({ end }) => end.kind === "interrupted");
  if (interrupted?.end.kind !== "interrupted") return stray;
  return { node: nodesAlong(graph, interrupted.edges).at(-1) ?? 0, line: interrupted.end.line };
}

export function highlightOf(
  analysis: Analysis,
  verdicts: Verdicts | undefined,
  run: Run | undefined,
  selection: Selection | undefined,
): Highlight {
  const listed = verdicts?.paths ?? analysis.paths;
  switch (selection?.kind) {
    case "path": {
      const path = listed[selection.id - 1];
      if (!path) return NOTHING;
      const tests = verdicts?.followers.get(path.id)?.map(({ test }) => test.name);
      return { ...route(analysis, path.edges), paths: new Set([path.id]), tests: new Set(tests) };
    }
    case "test": {
      const verdict = verdicts?.tests.find(({ test }) => test.name === selection.name);
      if (!verdict?.callsFocal) return NOTHING;
      const taken = route(
        analysis,
        verdict.walks.flatMap(({ edges }) => edges),
      );
      return {
        ...taken,
        paths: new Set(verdict.followed),
        tests: new Set([selection.name]),
        departure: departureOf(analysis, verdict),
      };
    }
    case "line": {
      const nodes = new Set(
        analysis.graph.nodes.filter((node) => nodeHoldsLine(node, selection.line)).map(({ id }) => id),
      );
      if (nodes.size === 0) return NOTHING;
      const paths = listed.filter((path) => path.nodes.some((node) => nodes.has(node))).map(({ id }) => id);
      const tests = run?.tests
        .filter((_, index) => run.coverage.linesByTest[index]?.includes(selection.line))
        .map(({ name }) => name);
      return { ...NOTHING, nodes, lines: [selection.line], paths: new Set(paths), tests: new Set(tests) };
    }
    default:
      return NOTHING;
  }
}
