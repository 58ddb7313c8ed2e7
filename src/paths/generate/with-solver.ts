import { counted, listed } from "../../base/text/plurals";
import type { Analysis } from "../analysis";
import { picksPaths } from "../criteria/names";
import type { Proof } from "../proof/proofs";
import type { TestRun } from "../run/run";
import { onlyValid } from "../run/validity";
import { solve } from "../solver/solver";
import { argumentsIn } from "../syntax/literals";
import { isSolverTag } from "../test-file/tags";
import { type Addition, type Generated, type Revised, type Revision, reviser } from "../test-file/test-file";
import { replacementOf, type Update } from "./changes";
import type { Generation } from "./job";
import { type ExistingTests, type Runner, withResults } from "./review";
import { tellingFor } from "./telling";

const REST_PER_WRITE = 20;
const MAX_PATHS_NAMED = 12;

/** The functions that a test enters, the ways that its decisions go, and where it raises. */
function reachOf({ traces }: TestRun): string[] {
  return traces.flatMap(({ function: line, signals, errors }) =>
    ["", ...signals, ...Object.values(errors).map((error) => `${error.name} ${error.line}`)].map(
      (each) => `${line} ${each}`,
    ),
  );
}

/**
 * The solver cannot be told what old tests reach outside the function. So a test that is not for a path or a
 * requirement is run beside them, and kept only if it reaches more.
 */
async function withoutRepeats(
  job: Generation,
  found: Generated[],
  old: TestRun[],
  { text, written }: Revised,
  run: Runner,
): Promise<Generated[]> {
  if (found.every((test) => test.claim || test.extra || !written.has(test))) return found;
  const judged = withResults(job.parse, text, await run(text));
  const reach = (test: Generated): string[] =>
    judged.find((each) => each.text === written.get(test))?.results.flatMap(reachOf) ?? [];
  const reached = new Set([...old.flatMap(reachOf), ...found.filter(({ claim }) => claim).flatMap(reach)]);
  return found.filter((test) => test.claim || test.extra || reach(test).some((each) => !reached.has(each)));
}

function describeOwn({ focal, paths }: Analysis, followed: Set<number>): string {
  const missed = paths.filter(({ id }) => !followed.has(id)).map(({ id }) => String(id));
  if (missed.length === 0) return `${focal.name}: Your own tests follow every path.`;
  const which =
    missed.length > MAX_PATHS_NAMED
      ? `the other ${missed.length}`
      : `${missed.length > 1 ? "paths" : "path"} ${listed(missed)}`;
  return `${focal.name}: Your own tests follow ${paths.length - missed.length} of ${counted(paths.length, "path")}, and miss ${which}.`;
}

/** Rewriting the file for each new test would cost more than the search, once the file is long. */
function paced<T>(show: (value: T) => void): { offer(value?: T): void; flush(): void } {
  let waiting: T | undefined;
  let next = 0;
  const flush = (): void => {
    if (waiting === undefined) return;
    const start = performance.now();
    show(waiting);
    waiting = undefined;
    next = performance.now() + REST_PER_WRITE * (performance.now() - start);
  };
  const offer = (value = waiting): void => {
    waiting = value;
    if (performance.now() >= next) flush();
  };
  return { offer, flush };
}

/**
 * Adds the solver's tests for what a function's tests leave out. If some generated ones no longer hold, it
 * writes nothing, and gives the update instead.
 */
export async function writeWithSolver(
  job: Generation,
  analysis: Analysis,
  existing: ExistingTests,
  run: Runner,
): Promise<{ proofs: Proof[]; update?: Update; unmet?: string }> {
  const { parse, project, tests, onStatus } = job;
  const { focal } = analysis;
  const { broken, own, followedByOwn } = existing;
  const solvers = existing.held.filter(({ tag }) => isSolverTag(tag));
  const [held, remove] = job.rewrite && job.useSolver ? [[], solvers.map(({ sum }) => sum)] : [solvers, []];
  const passing = held.flatMap(({ results }) => results);
  const byPath = picksPaths(analysis.criterion);
  const followed = new Set(byPath ? [...followedByOwn, ...held.flatMap((test) => test.followed)] : []);
  if (byPath && followedByOwn.size > 0 && solvers.length === 0)
    job.onNote?.(describeOwn(analysis, followedByOwn));

  const revised = reviser(parse, project, tests.read());
  const adding = (some: Generated[]): Addition[] => some.map((test) => ({ tag: focal.name, test }));
  const telling = await tellingFor(job, analysis, { held, broken, own });
  const showing = paced((soFar: Generated[]) => {
    const shown = soFar.filter(({ claim }) => claim || held.length + followedByOwn.size === 0);
    if (broken.length + remove.length === 0) tests.write(revised({ add: adding(shown) }).text);
  });
  onStatus?.(`Searching for inputs to ${focal.name}`);
  const open = { ...analysis, paths: analysis.paths.filter(({ id }) => !followed.has(id)) };
  const { found, proofs, notes, unmet } = await solve(job, open, {
    seeds: broken.flatMap(({ text }) => argumentsIn(parse, text, focal)),
    ownTests: [...own, ...passing],
    telling,
    onTests: showing.offer,
    onProgress: (inputs) => {
      showing.offer();
      onStatus?.(`Searching for inputs to ${focal.name}: ${inputs.toLocaleString("en")} tried`);
    },
  }).catch((error: unknown) => {
    showing.flush();
    throw error;
  });
  for (const note of notes) job.onNote?.(`${focal.name}: ${note}`);

  const valid = await onlyValid(job, found);
  const { update, unused = valid } =
    broken.length > 0 ? await replacementOf(job, analysis, broken, valid) : {};
  const replacements = update?.revision.add ?? [];
  const revisionWith = (some: Generated[]): Revision => ({
    add: [...replacements, ...adding(some)],
    remove: [...remove, ...broken.map(({ sum }) => sum)],
  });
  const rest = job.useSolver ? unused : [];
  const old = [...passing, ...broken.flatMap(({ results }) => results), ...own];
  const fresh =
    held.length > 0 || followedByOwn.size > 0
      ? await withoutRepeats(job, rest, old, revised(revisionWith(rest)), run)
      : rest;
  if (update) return { proofs, update: { ...update, revision: revisionWith(fresh) } };
  tests.write(revised(revisionWith(fresh)).text);
  if (fresh.length < remove.length)
    job.onNote?.(
      `${focal.name}: It had ${counted(remove.length, "generated test")}, and now has ${fresh.length}.`,
    );
  return { proofs, unmet };
}
