import { cachedPerObject } from "../../base/collections";
import type { CallTrace } from "../../runtime/protocol";
import { type Analysis, tryAnalysis } from "../analysis";
import { CRITERIA, picksPaths } from "../criteria/names";
import { at } from "../graph/types";
import { describePath, findDescribed, type Path, toPath, withoutSpaces } from "../path";
import type { PythonFunction } from "../syntax/functions";
import { unitsOf } from "../syntax/script";
import { departure, follower, matcherFor } from "../trace/matcher";
import { type Walk, walk } from "../trace/walk";
import type { TestRun } from "./run";
import { mayFollow, unjudgedIn } from "./unjudged";

export const NO_EXCEPTION = "no exception was raised";

/** Where a test left the path that its docstring names. */
export interface PathMismatch {
  /** Its id is 0 where the current list does not have it. */
  meantFor: Path;
  /** The test passes and its docstring gives only a number, which may have been another path's when it was written. */
  mayBeRenumbered: boolean;
  node: number;
  line: number;
  /** The condition that the path needs there, and the one that held. */
  wanted: string | undefined;
  taken: string | undefined;
  operands: [string, string][];
}

export interface Call {
  trace: CallTrace;
  walk: Walk;
}

/** `test_late_fee` is about `late_fee`, and not about the `fee` that this calls. */
function isAboutFocal({ module, focal }: Analysis, { name, traces }: TestRun): boolean {
  const stem = ({ shortName }: PythonFunction): string => shortName.toLowerCase().replace(/^_+|_+$/g, "");
  const called = unitsOf(module).filter(({ line }) => traces.some((trace) => trace.function === line));
  const named = called.filter((each) => name.toLowerCase().includes(stem(each)));
  const isOutranked = named.some((each) => stem(each) !== stem(focal) && stem(each).includes(stem(focal)));
  return called.length === 1 || (named.some(({ line }) => line === focal.line) && !isOutranked);
}

/** Several paths can read alike. None does once the code or Split has changed the conditions on the way. */
function describedPaths({ graph, unrolled, paths }: Analysis, description: string, calls: Call[]): Path[] {
  const fits = (path: Path): boolean => withoutSpaces(describePath(path)) === withoutSpaces(description);
  const unlisted = [
    findDescribed(graph, unrolled, description) ?? [],
    ...calls.map(({ walk }) => walk.edges),
  ];
  return [...paths, ...unlisted.map((edges) => toPath(graph, edges, 0))].filter(
    (path) => path.edges.length > 0 && fits(path),
  );
}

/** The function's analyses under each criterion and setting of Split that may have numbered a test's path. */
const otherAnalyses = cachedPerObject(({ module, focal, criterion: current }: Analysis) =>
  CRITERIA.filter((each) => picksPaths(each) || each === current)
    .flatMap((criterion) => [false, true].map((split) => tryAnalysis(module, focal, { criterion, split })))
    .filter((each) => typeof each !== "string"),
);

/** Whether a call follows the path that has this number in one of those. */
function fitsAnotherList(analysis: Analysis, id: number, calls: Call[]): boolean {
  return otherAnalyses(analysis).some(({ graph, paths }) => {
    const path = paths[id - 1];
    return path && follower(calls.map(({ trace }) => walk(graph, trace)))(matcherFor(graph, path.edges));
  });
}

/** Of the test's calls, describes the one that came furthest along the path. */
function describeDeparture(
  { graph }: Analysis,
  meantFor: Path,
  calls: Call[],
  { outcome }: TestRun,
): Omit<PathMismatch, "mayBeRenumbered"> | undefined {
  const matcher = matcherFor(graph, meantFor.edges);
  const departures = calls.flatMap(({ trace, walk }) => {
    const left = departure(matcher, walk);
    // The end of a trace that was cut for length is not where the call stopped.
    const isKnown = left?.taken !== undefined || trace.end !== "cut" || outcome === "timeout";
    return left && isKnown ? [{ trace, left }] : [];
  });
  const [furthest] = departures.sort((a, b) => b.left.position - a.left.position);
  if (!furthest) return undefined;
  const wanted = at(graph.edges, furthest.left.wanted);
  const taken = graph.edges[furthest.left.taken ?? -1];
  return {
    meantFor,
    node: wanted.from,
    line: at(graph.nodes, wanted.from).statements.at(-1)?.line ?? 0,
    wanted: wanted.condition,
    taken: taken && (taken.condition ?? NO_EXCEPTION),
    operands: furthest.trace.operands[taken?.signal ?? ""] ?? [],
  };
}

/**
 * A test names its path in its docstring: `Path 3: <conditions> -> <result>`, or just `Path 3`. Numbers
 * change with the criterion, with Split and with the code, so a description alone counts where there is one.
 */
export function findMismatch(
  analysis: Analysis,
  test: TestRun,
  docstring: string,
  calls: Call[],
): PathMismatch | undefined {
  const [, number, description = ""] = docstring.match(/^\s*Path (\d+)\b:?([\s\S]*?)(?:\n\s*\n|$)/) ?? [];
  if (!number || calls.length === 0 || test.isSandboxLimit || !isAboutFocal(analysis, test)) return undefined;
  const { graph, focal, paths } = analysis;
  const isByNumber = !description.includes("->");
  const named = isByNumber
    ? paths.filter(({ id }) => id === Number(number))
    : describedPaths(analysis, description, calls);
  const follows = follower(calls.map(({ walk }) => walk));
  const unjudged = unjudgedIn(test, graph, focal.line);
  const [meantFor] = named;
  if (!meantFor || named.some(({ edges }) => follows(matcherFor(graph, edges)) || mayFollow(unjudged, edges)))
    return undefined;
  if (isByNumber && fitsAnotherList(analysis, meantFor.id, calls)) return undefined;
  const mismatch = describeDeparture(analysis, meantFor, calls, test);
  return mismatch && { ...mismatch, mayBeRenumbered: isByNumber && test.outcome === "passed" };
}
