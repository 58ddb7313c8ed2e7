import type { Contract } from "../runtime/requests";
import { BadEdges, readEdgeList } from "./bare/read";
import { contractOf, type GivenTerms } from "./contract";
import { basisPaths } from "./criteria/basis";
import { minimalPaths } from "./criteria/minimal";
import { CRITERION_WORDS, type Criterion, isLogic, type PathCriterion, picksPaths } from "./criteria/names";
import { buildBareGraph, warningsAbout } from "./graph/bare";
import { buildGraph } from "./graph/build/build";
import { keyOfRoute } from "./graph/route";
import { at, complexityOf, type Graph, GraphTooLarge, likelyPart } from "./graph/types";
import { allPaths, type UnrolledState, type UnrolledStep, unroll } from "./graph/unroll";
import { lexicographic, type Path, toPath } from "./path";
import { readDecisions } from "./requirements/decisions";
import { coveringPaths, type Listing, listRequirements, type Readers } from "./requirements/list";
import type { Requirement } from "./requirements/types";
import { annotatedVariables, readVariables } from "./requirements/variables";
import type { PythonFunction } from "./syntax/functions";
import type { PythonModule } from "./syntax/parser";
import { findProblem } from "./syntax/problems";

/** The most paths that `all` lists. */
export const ALL_PATHS_LIMIT = 256;

export interface AnalysisOptions extends GivenTerms {
  criterion: Criterion;
  /** Make a decision of each operand of `and` and `or`, and of each conditional expression. */
  split?: boolean;
}

/** What a criterion asks of a graph: a function's, or a bare one that was typed as a list of edges. */
export interface GraphAnalysis extends Listing {
  criterion: Criterion;
  graph: Graph;
  unrolled: UnrolledState[];
  complexity: number;
  /** All the paths of the graph's likely part, listed or not. */
  pathCount: bigint;
  /** Those that the criterion picks, or else a small set of test paths that meets its requirements. */
  paths: Path[];
  /** Probable mistakes in a bare graph. */
  warnings?: string[];
}

export interface Analysis extends GraphAnalysis {
  module: PythonModule;
  focal: PythonFunction;
  /** From its docstring, and from the user. */
  contract: Contract;
}

const PICKERS: Record<PathCriterion, (graph: Graph, unrolled: UnrolledState[]) => number[][]> = {
  minimal: (_, unrolled) => minimalPaths(unrolled),
  basis: basisPaths,
  all: (_, unrolled) => allPaths(unrolled, ALL_PATHS_LIMIT),
};

/** As the source reads: true before false, but a loop skipped before it is entered. */
function inReadingOrder(graph: Graph): (a: number[], b: number[]) => number {
  return lexicographic((id) => {
    const edge = at(graph.edges, id);
    return at(graph.outgoing, edge.from).indexOf(edge) + (edge.enters === undefined ? 0 : 1.5);
  });
}

function asRequirement(graph: Graph, { id, nodes, edges }: Path): Requirement {
  const key = `path ${keyOfRoute(graph, { start: 0, edges })}`;
  return { id, key, detail: { kind: "path" }, nodes, edges, ways: [] };
}

/** Criteria see only the likely part of the graph. Calls are judged on the whole. */
function analyseGraph(whole: Graph, criterion: Criterion, readers: Readers): GraphAnalysis {
  const graph = likelyPart(whole);
  const unrolled = unroll(graph);
  const { pathCount } = at(unrolled, 0);
  const common = {
    criterion,
    graph: whole,
    unrolled: graph === whole ? unrolled : unroll(whole),
    pathCount,
    complexity: complexityOf(graph),
  };
  const order = inReadingOrder(graph);
  if (picksPaths(criterion)) {
    const paths = PICKERS[criterion](graph, unrolled)
      .sort(order)
      .map((edges, index) => toPath(graph, edges, index + 1));
    const isCut = criterion === "all" && pathCount > ALL_PATHS_LIMIT;
    const caveat = isCut
      ? `There are too many paths to list, so these are the first ${ALL_PATHS_LIMIT}.`
      : undefined;
    return { ...common, paths, caveat, requirements: paths.map((path) => asRequirement(graph, path)) };
  }
  const listing = listRequirements(graph, criterion, readers);
  const paths = coveringPaths(graph, listing.requirements)
    .sort((a, b) => order(a.edges, b.edges))
    .map(({ edges, tours }, index) => ({ ...toPath(graph, edges, index + 1), tours }));
  return { ...common, ...listing, paths };
}

export function analyse(module: PythonModule, focal: PythonFunction, options: AnalysisOptions): Analysis {
  const { criterion, split } = options;
  const graph = buildGraph(module, focal, split || isLogic(criterion));
  const readers: Readers = {
    variables: () => readVariables(module, focal, graph),
    decisions: () => readDecisions(module, focal, graph),
  };
  return {
    ...analyseGraph(graph, criterion, readers),
    module,
    focal,
    contract: contractOf(module, focal, options),
  };
}

/** The edges of the path that has this key, if the graph has such a path. */
function pathKeyed({ graph, unrolled }: GraphAnalysis, key: string): number[] | undefined {
  const edges: number[] = [];
  for (let state = at(unrolled, 0); state.steps.length > 0; ) {
    const leadsOn = ({ edge }: UnrolledStep): boolean =>
      `${key}-`.startsWith(`path ${keyOfRoute(graph, { start: 0, edges: [...edges, edge.id] })}-`);
    const step = state.steps.find(leadsOn);
    if (!step) return undefined;
    edges.push(step.edge.id);
    state = step.to;
  }
  return key === `path ${keyOfRoute(graph, { start: 0, edges })}` ? edges : undefined;
}

/** Adds the paths that an exercise names and that the criterion does not pick. */
export function withStoredPaths<T extends GraphAnalysis>(analysis: T, keys: string[]): T {
  const { graph, paths, requirements, criterion } = analysis;
  const unlisted = keys.filter(
    (key) => picksPaths(criterion) && !requirements.some((each) => each.key === key),
  );
  const added = unlisted
    .map((key) => pathKeyed(analysis, key))
    .filter((edges) => edges !== undefined)
    .map((edges, index) => toPath(graph, edges, paths.length + index + 1));
  if (added.length === 0) return analysis;
  const more = added.map((path) => asRequirement(graph, path));
  return { ...analysis, paths: [...paths, ...added], requirements: [...requirements, ...more] };
}

/** Throws `BadEdges` for a list that cannot be read. */
export function analyseEdges(text: string, criterion: Criterion): GraphAnalysis {
  const list = readEdgeList(text);
  const graph = buildBareGraph(list);
  const variables = annotatedVariables(graph, list);
  const readers: Readers = {
    variables: () =>
      variables.length > 0
        ? variables
        : "Data flow needs variables, and this graph has none. Add lines such as “def(1) = x” and “use(3) = x”.",
    decisions: () =>
      `${CRITERION_WORDS[criterion].name}${/^[A-Z/]+$/.test(CRITERION_WORDS[criterion].name) ? "" : " coverage"} needs conditions, and a bare graph has none. Use it on a Python function.`,
  };
  return { ...analyseGraph(graph, criterion, readers), warnings: warningsAbout(graph) };
}

/** The analysis, or why there can be none. */
export function tryAnalysis(
  module: PythonModule,
  focal: PythonFunction,
  options: AnalysisOptions,
): Analysis | string {
  if (focal.node.hasError)
    return `${focal.name} could not be read: line ${findProblem(module, focal.node)?.line} has syntax that the parser does not know.`;
  try {
    return analyse(module, focal, options);
  } catch (error) {
    if (error instanceof GraphTooLarge) return `${focal.name} is too large to analyse: ${error.message}.`;
    if (error instanceof RangeError && /stack/i.test(error.message))
      return `${focal.name} is nested too deeply to analyse.`;
    throw error;
  }
}

/** The analysis of an edge list, or why there can be none. */
export function tryBareAnalysis(text: string, criterion: Criterion): GraphAnalysis | string {
  try {
    return analyseEdges(text, criterion);
  } catch (error) {
    if (error instanceof BadEdges) return `${error.line ? `Line ${error.line}: ` : ""}${error.message}`;
    if (error instanceof GraphTooLarge) return `The graph is too large to analyse: ${error.message}.`;
    throw error;
  }
}
