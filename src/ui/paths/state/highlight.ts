import type { GraphAnalysis } from "../../../paths/analysis";
import { at, type Graph, nodeHoldsLine } from "../../../paths/graph/types";
import { nodesAlong } from "../../../paths/path";
import type { Requirement } from "../../../paths/requirements/types";
import type { Run } from "../../../paths/run/run";
import type { TestVerdict, Verdicts } from "../../../paths/run/verdicts";
import type { Selection } from "../../../workspace/schema";

/** What the one selection lights up in each pane. */
export interface Highlight {
  /** Whether it is a route through the graph, so that the rest may fade. */
  isRoute: boolean;
  nodes: Set<number>;
  edges: Set<number>;
  lines: number[];
  paths: Set<number>;
  requirements: Set<number>;
  tests: Set<string>;
  /** Where the selected test left its path, or was interrupted. */
  departure?: { node: number; line: number };
  /** The node to keep in view: where a call stands, or a requirement begins. */
  anchor?: number;
  /** Where a call that is being stepped through stands. */
  current?: number;
}

export const NOTHING: Highlight = {
  isRoute: false,
  nodes: new Set(),
  edges: new Set(),
  lines: [],
  paths: new Set(),
  requirements: new Set(),
  tests: new Set(),
};

/** Each line of these statements, once. */
export function linesOf(statements: { line: number; endLine: number }[]): number[] {
  const lines = statements.flatMap(({ line, endLine }) =>
    Array.from({ length: endLine - line + 1 }, (_, index) => line + index),
  );
  return [...new Set(lines)];
}

function route(graph: Graph, edges: number[], along = nodesAlong(graph, edges)): Highlight {
  const nodes = new Set(along);
  const statements = [...nodes].flatMap((node) => at(graph.nodes, node).statements);
  return { ...NOTHING, isRoute: true, nodes, edges: new Set(edges), lines: linesOf(statements) };
}

function departureOf(graph: Graph, { stray, walks, followed }: TestVerdict): Highlight["departure"] {
  const interrupted = followed.length > 0 ? undefined : walks.find(({ end }) => end.kind === "interrupted");
  if (interrupted?.end.kind !== "interrupted") return stray;
  return { node: nodesAlong(graph, interrupted.edges).at(-1) ?? 0, line: interrupted.end.line };
}

function ofRequirement(
  { graph, paths }: GraphAnalysis,
  { id, detail, nodes, edges }: Requirement,
  verdicts: Verdicts | undefined,
): Highlight {
  const lit = route(graph, edges, nodes);
  const { metBy = [], sideTripsBy = [] } = verdicts?.requirements?.[id - 1] ?? {};
  const ends = detail.kind === "flow" && detail.use && [detail.definition.line, detail.use.line];
  return {
    ...lit,
    anchor: nodes[0],
    lines: ends ? [...new Set(ends.filter((line) => line !== undefined))] : lit.lines,
    paths: new Set(paths.filter(({ tours }) => tours?.includes(id)).map((path) => path.id)),
    requirements: new Set([id]),
    tests: new Set(metBy.length > 0 ? metBy : sideTripsBy),
  };
}

/** `shown` says how many of the paths or requirements may be seen. Nothing lights up that tells of the rest. */
export function highlightOf(
  analysis: GraphAnalysis,
  verdicts: Verdicts | undefined,
  run: Run | undefined,
  selection: Selection | undefined,
  shown: number,
): Highlight {
  const { graph, requirements } = analysis;
  const isAllShown = shown >= requirements.length;
  const listed = (verdicts?.paths ?? analysis.paths).filter(
    ({ id, tours }) => isAllShown || (!tours && id <= shown),
  );
  switch (selection?.kind) {
    case "path": {
      const path = listed[selection.id - 1];
      if (!path) return NOTHING;
      const tests = new Set(verdicts?.followers.get(path.id)?.map(({ test }) => test.name));
      return {
        ...route(graph, path.edges),
        paths: new Set([path.id]),
        requirements: new Set(path.tours),
        tests,
      };
    }
    case "requirement": {
      const requirement = selection.id <= shown ? requirements[selection.id - 1] : undefined;
      return requirement ? ofRequirement(analysis, requirement, verdicts) : NOTHING;
    }
    case "test": {
      const verdict = verdicts?.tests.find(({ test }) => test.name === selection.name);
      if (!verdict?.callsFocal) return NOTHING;
      const taken = verdict.walks.flatMap(({ edges }) => edges);
      return {
        ...route(graph, taken),
        paths: new Set(verdict.followed),
        requirements: new Set(verdict.meets),
        tests: new Set([selection.name]),
        departure: departureOf(graph, isAllShown ? verdict : { ...verdict, stray: undefined }),
      };
    }
    case "line": {
      const nodes = new Set(
        graph.nodes.filter((node) => nodeHoldsLine(node, selection.line)).map(({ id }) => id),
      );
      if (nodes.size === 0) return NOTHING;
      const passing = (all: { id: number; nodes: number[] }[]): Set<number> =>
        new Set(all.filter((each) => each.nodes.some((node) => nodes.has(node))).map(({ id }) => id));
      const tests = run?.tests
        .filter((_, index) => run.coverage.linesByTest[index]?.includes(selection.line))
        .map(({ name }) => name);
      return {
        ...NOTHING,
        nodes,
        lines: [selection.line],
        paths: passing(listed),
        requirements: passing(requirements),
        tests: new Set(tests),
      };
    }
    default:
      return NOTHING;
  }
}

/** One call on its way through the focal function. While there is one, it is lit in place of the selection. */
export interface CallProgress {
  /** The edges taken so far. */
  edges: number[];
  /** Where the call stands; neither, once it has ended. */
  node?: number;
  line?: number;
}

export function highlightOfCall(graph: Graph, { edges, node }: CallProgress): Highlight {
  return { ...route(graph, edges), current: node, anchor: node };
}
