import type { Analysis } from "../paths/analysis";
import { picksPaths } from "../paths/criteria/names";
import { at } from "../paths/graph/types";
import { findDescribed, type Path, toPath } from "../paths/path";
import { docstringOf } from "../paths/syntax/functions";
import type { PythonModule } from "../paths/syntax/parser";
import { departure, type Matcher, matcherFor } from "../paths/trace/matcher";
import { type Walk, walk } from "../paths/trace/walk";
import type { CallTrace, Figures } from "../sandbox/protocol";
import { findProof, type Proof } from "./proofs";
import { type RequirementVerdict, rollUp } from "./requirements";
import type { Run, TestRun } from "./run";
import { findSubstitutes } from "./substitutes";
import { judgeTargets, type TargetVerdicts } from "./targets";

export const NO_EXCEPTION = "no exception was raised";

/** Where a test left the path that it was meant for. */
export interface Stray {
  /** Its id is 0 where the current list does not have it. */
  meantFor: Path;
  node: number;
  line: number;
  /** The condition that the path needs there, and the one that held. */
  wanted: string | undefined;
  taken: string | undefined;
  operands: [string, string][];
}

export interface TestVerdict {
  test: TestRun;
  callsFocal: boolean;
  /** The ids of the paths that its calls followed, substitutes among them. */
  followed: number[];
  /** Where requirements are not whole paths: the ids of those that it meets, or is one of a pair for. */
  meets?: number[];
  /** One for each distinct call of the focal function. */
  walks: Walk[];
  stray?: Stray;
  /** What its docstring says of an exception that the code does not raise on purpose. */
  possibleBug?: string;
}

export type PathStatus = "followed" | "missed" | "infeasible";

export interface Verdicts {
  tests: TestVerdict[];
  /** The listed paths and then their substitutes, in the order of their ids. */
  paths: Path[];
  /** By the id of each infeasible path. A path that some call followed has none, whatever was proved. */
  proofs: Map<number, Proof>;
  /** For each path's id, the tests that followed it. */
  followers: Map<number, TestVerdict[]>;
  takenEdges: Set<number>;
  figures: Figures;
  /** Only where requirements are not whole paths. */
  requirements?: RequirementVerdict[];
  targets?: TargetVerdicts;
}

const NOTHING_TO_COVER: Figures = { lines: { covered: 0, total: 0 }, branches: { covered: 0, total: 0 } };

/** Rounded, but never up to 100 or down to 0. Nothing to cover counts as all covered. */
export function percentOf({ covered, total }: Figures["lines"]): number {
  if (covered === total) return 100;
  return covered === 0 ? 0 : Math.min(99, Math.max(1, Math.round((100 * covered) / total)));
}

export function statusOf(verdicts: Verdicts, path: Path): PathStatus {
  if (verdicts.followers.get(path.id)?.length) return "followed";
  return verdicts.proofs.has(path.id) ? "infeasible" : "missed";
}

/**
 * A test names its path in its docstring: `Path 3`, or `Path 3: <conditions> -> <result>`. The
 * description outranks the number, which changes with the criterion.
 */
function intendedPath(analysis: Analysis, docstring: string, test: TestRun): Path | undefined {
  const claim = docstring.match(/^\s*Path (\d+)\b:?([\s\S]*?)(?:\n\s*\n|$)/);
  if (!claim) return undefined;
  const { graph, stages, paths, focal } = analysis;
  const isAboutFocal =
    test.name.toLowerCase().includes(focal.shortName.toLowerCase().replace(/^_+|_+$/g, "")) ||
    test.traces.every((trace) => trace.function === focal.line);
  if (!isAboutFocal) return undefined;
  const edges = findDescribed(graph, stages, claim[2] ?? "");
  if (!edges) return paths[Number(claim[1]) - 1];
  return paths.find((path) => `${path.edges}` === `${edges}`) ?? toPath(graph, edges, 0);
}

/** Of the test's calls, describes the one that came furthest along the path; nothing if one followed it. */
function findStray(
  { graph }: Analysis,
  meantFor: Path,
  calls: { trace: CallTrace; walk: Walk }[],
): Stray | undefined {
  const matcher = matcherFor(graph, meantFor.edges);
  const strays = calls.map((call) => ({ trace: call.trace, left: departure(matcher, call.walk) }));
  if (strays.some(({ left }) => !left)) return undefined;
  const [furthest] = strays.sort((a, b) => (b.left?.position ?? 0) - (a.left?.position ?? 0));
  if (!furthest?.left) return undefined;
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

function isFollowed(matcher: Matcher, walks: Walk[]): boolean {
  return walks.some((each) => !departure(matcher, each));
}

/** Turns a run's traces into verdicts on one function's paths. `tests` is the file that was run. */
export function judge(analysis: Analysis, run: Run, tests: PythonModule, proofs: Proof[] = []): Verdicts {
  const { graph, focal } = analysis;
  const callsByTest = run.tests.map(({ traces }) =>
    traces
      .filter((trace) => trace.function === focal.line)
      .map((trace) => ({ trace, walk: walk(graph, trace) })),
  );
  const allWalks = callsByTest.flat().map((call) => call.walk);
  const unfollowed = analysis.paths.filter((path) => !isFollowed(matcherFor(graph, path.edges), allWalks));
  const targets = picksPaths(analysis.criterion) ? undefined : judgeTargets(analysis, run, proofs);
  const requirements = targets && rollUp(analysis, targets);
  const paths = [...analysis.paths, ...(targets ? [] : findSubstitutes(analysis, unfollowed, allWalks))];
  const matchers = paths.map((path) => ({ path, matcher: matcherFor(graph, path.edges) }));

  const verdicts = run.tests.map((test, index): TestVerdict => {
    const calls = at(callsByTest, index);
    const walks = calls.map((call) => call.walk);
    const followed = matchers.filter(({ matcher }) => isFollowed(matcher, walks)).map(({ path }) => path.id);
    const definition = tests.functions.find(
      ({ firstLine, line }) => firstLine <= test.line && test.line <= line,
    );
    const docstring = (definition && docstringOf(definition)) ?? "";
    const meantFor = calls.length > 0 ? intendedPath(analysis, docstring, test) : undefined;
    const possibleBug = docstring
      .match(/Possible bug:[\s\S]*?(?=\n\s*\n|$)/)?.[0]
      .replace(/\s+/g, " ")
      .trim();
    return {
      test,
      callsFocal: calls.length > 0,
      followed,
      meets: requirements?.filter(({ metBy }) => metBy.includes(test.name)).map(({ id }) => id),
      walks,
      possibleBug,
      stray: meantFor && findStray(analysis, meantFor, calls),
    };
  });

  return {
    tests: verdicts,
    paths,
    proofs: new Map(
      unfollowed.flatMap((path) => {
        const proof = findProof(analysis, path, proofs);
        return proof ? [[path.id, proof]] : [];
      }),
    ),
    followers: new Map(paths.map(({ id }) => [id, verdicts.filter(({ followed }) => followed.includes(id))])),
    takenEdges: new Set(allWalks.flatMap(({ edges }) => edges)),
    figures: run.coverage.functions[focal.line] ?? NOTHING_TO_COVER,
    requirements,
    targets,
  };
}

/** The paths that a generator should still aim at. A test path is needless once its requirements are settled. */
export function pathsStillWanted({ paths }: Analysis, verdicts: Verdicts): Path[] {
  const isOpen = (id: number): boolean => verdicts.requirements?.[id - 1]?.status === "missed";
  return paths.filter((path) => statusOf(verdicts, path) === "missed" && (path.tours?.some(isOpen) ?? true));
}
