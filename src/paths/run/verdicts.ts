import { cachedPerObject } from "../../base/collections";
import type { CoverageFigures } from "../../runtime/protocol";
import type { Analysis } from "../analysis";
import { picksPaths } from "../criteria/names";
import { at, type Graph } from "../graph/types";
import type { Path } from "../path";
import { findProof, type Proof } from "../proof/proofs";
import type { PythonFunction } from "../syntax/functions";
import { docstringOf } from "../syntax/functions";
import type { PythonModule } from "../syntax/parser";
import { extraCasesOf } from "../test-file/extras";
import { follower, matcherFor } from "../trace/matcher";
import { type Walk, walk } from "../trace/walk";
import { findMismatch, type PathMismatch } from "./mismatch";
import { type RequirementStatus, type RequirementVerdict, rollUp } from "./requirements";
import { type Run, type TestRun, tracesOf } from "./run";
import { findSubstitutes } from "./substitutes";
import { fileOfTest } from "./suite";
import { possibleBugIn } from "./tally";
import { judgeTargets, type TargetVerdicts } from "./targets";
import { mayFollow, unjudgedIn } from "./unjudged";

export interface TestVerdict {
  test: TestRun;
  callsFocal: boolean;
  /** The ids of the paths that its calls followed, substitutes among them. */
  followed: number[];
  /** Where requirements are not whole paths: the ids of those that it meets, or is one of a pair for. */
  meets?: number[];
  /** One for each distinct call of the focal function. */
  walks: Walk[];
  /** Only if some of its calls were not judged: the ids of the other paths that those may have followed. */
  mayHaveFollowed?: number[];
  /** Where it left the path that its docstring names, if it did. */
  stray?: PathMismatch;
  /** What its docstring says of an exception that the code does not raise on purpose. */
  possibleBug?: string;
  /** Why the solver added it, if that was for no path. */
  reason?: string;
}

export type PathStatus = "followed" | "missed" | "infeasible" | "unknown";

export interface Verdicts {
  tests: TestVerdict[];
  /** The listed paths and then their substitutes, in the order of their ids. */
  paths: Path[];
  /** By the id of each infeasible path. A path that some call followed has none, whatever was proved. */
  proofs: Map<number, Proof>;
  /** For each path's id, the tests that followed it. */
  followers: Map<number, TestVerdict[]>;
  takenEdges: Set<number>;
  figures: CoverageFigures;
  /** Only where requirements are not whole paths. */
  requirements?: RequirementVerdict[];
  targets?: TargetVerdicts;
}

const NOTHING_TO_COVER: CoverageFigures = {
  lines: { covered: 0, total: 0 },
  branches: { covered: 0, total: 0 },
};

/** Rounded, but never up to 100 or down to 0. Nothing to cover counts as all covered. */
export function percentOf({ covered, total }: CoverageFigures["lines"]): number {
  if (covered === total) return 100;
  return covered === 0 ? 0 : Math.min(99, Math.max(1, Math.round((100 * covered) / total)));
}

export function statusOf(verdicts: Verdicts, path: Path): PathStatus {
  if (verdicts.followers.get(path.id)?.length) return "followed";
  if (verdicts.proofs.has(path.id)) return "infeasible";
  return unjudgedFor(verdicts, path).length > 0 ? "unknown" : "missed";
}

/** The names of the tests that may have followed the path, in a call that was not judged. */
export function unjudgedFor({ tests }: Verdicts, { id }: Path): string[] {
  return tests.filter(({ mayHaveFollowed }) => mayHaveFollowed?.includes(id)).map(({ test }) => test.name);
}

/** A decision's signal shows that its edge was taken, also in a call that was not judged. */
function edgesBeyondTraces(graph: Graph, line: number, test: TestRun): number[] {
  const edges = (!test.isUntraced && unjudgedIn(test, graph, line)?.edges) || [];
  return [...edges].filter((edge) => at(graph.edges, edge).kind !== "exception");
}

/** The cases of one test function run one after another, in the order of its table. */
function reasonOf(definition: PythonFunction, tests: TestRun[], index: number): string | undefined {
  let first = index;
  while (tests[first - 1]?.line === at(tests, index).line) first--;
  return casesOf(definition)[index - first]?.reason;
}

const MOCKED = "Only mocks reached this branch, so a real caller may never get there.";
const casesOf = cachedPerObject(extraCasesOf);

/** Turns a run's traces into verdicts on one function's paths. `tests` is the file that was run. */
export function judge(analysis: Analysis, run: Run, tests: PythonModule, proofs: Proof[] = []): Verdicts {
  const { graph, focal } = analysis;
  const callsByTest = run.tests.map((test) =>
    tracesOf(test, focal).map((trace) => ({ trace, walk: walk(graph, trace) })),
  );
  const allWalks = callsByTest.flat().map((call) => call.walk);
  const isFollowed = follower(allWalks);
  const unfollowed = analysis.paths.filter((path) => !isFollowed(matcherFor(graph, path.edges)));
  const targets = picksPaths(analysis.criterion) ? undefined : judgeTargets(analysis, run, proofs);
  const requirements = targets && rollUp(analysis, targets);
  const paths = [...analysis.paths, ...(targets ? [] : findSubstitutes(analysis, unfollowed, allWalks))];
  const matchers = paths.map((path) => ({ path, matcher: matcherFor(graph, path.edges) }));

  const verdicts = run.tests.map((test, index): TestVerdict => {
    const calls = at(callsByTest, index);
    const walks = calls.map((call) => call.walk);
    const follows = follower(walks);
    const followed = matchers.filter(({ matcher }) => follows(matcher)).map(({ path }) => path.id);
    const unjudged = unjudgedIn(test, graph, focal.line);
    const definition = (fileOfTest(test.name) ? [] : tests.functions).find(
      ({ firstLine, line }) => firstLine <= test.line && test.line <= line,
    );
    const docstring = (definition && docstringOf(definition)) ?? "";
    const possibleBug = possibleBugIn(docstring);
    return {
      test,
      callsFocal: calls.length > 0,
      followed,
      meets: requirements?.filter(({ metBy }) => metBy.includes(test.name)).map(({ id }) => id),
      walks,
      mayHaveFollowed:
        unjudged &&
        paths
          .filter(({ id, edges }) => !followed.includes(id) && mayFollow(unjudged, edges))
          .map(({ id }) => id),
      possibleBug,
      reason:
        (definition && reasonOf(definition, run.tests, index)) ||
        (docstring.startsWith("With mocks, ") ? MOCKED : undefined),
      stray: findMismatch(analysis, test, docstring, calls),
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
    takenEdges: new Set([
      ...allWalks.flatMap(({ edges }) => edges),
      ...run.tests.flatMap((test) => edgesBeyondTraces(graph, focal.line, test)),
    ]),
    figures: run.coverage.functions[focal.line] ?? NOTHING_TO_COVER,
    requirements,
    targets,
  };
}

/** No test is known to do it, and it is not proved that none can. */
export function isOpen(status: PathStatus | RequirementStatus | undefined): boolean {
  return status === "missed" || status === "unknown";
}

/** The paths that a generator should still aim at. A test path is needless once its requirements are settled. */
export function pathsStillWanted({ paths }: Analysis, verdicts: Verdicts): Path[] {
  const isWanted = (id: number): boolean => isOpen(verdicts.requirements?.[id - 1]?.status);
  return paths.filter((path) => isOpen(statusOf(verdicts, path)) && (path.tours?.some(isWanted) ?? true));
}
