import type { Project } from "../../project/project";
import type { Analysis } from "../analysis";
import { type Correction, correctFromRun } from "../prompting/correction";
import { isolate, passes, tryOut } from "../prompting/trial";
import { argumentsIn } from "../syntax/literals";
import type { ParsePython } from "../syntax/parser";
import { type Candidate, hasScratchFolders, readGenerated, toGenerated } from "../test-file/candidate";
import { claimIn, pathClaim, withDocstring } from "../test-file/docstring";
import { extraCasesOf } from "../test-file/extras";
import { guardImports } from "../test-file/guards";
import { snakeCase } from "../test-file/naming";
import { isSolverTag } from "../test-file/tags";
import { type Addition, type Generated, type Revision, revise, reviser } from "../test-file/test-file";
import type { Generation } from "./job";
import { failureOf, type ReviewedTest, type TestWithResults } from "./review";

/** A generated test that no longer holds. */
export interface ChangedResult {
  test: string;
  /** What pytest says of it now, if it fails. */
  message: string;
  before: string;
  /** The test that would take its place, if any would. */
  after?: string;
}

/** What would bring one function's generated tests into line with the code. */
export interface Update {
  function: string;
  /** The function behaves otherwise, the code no longer has it, or its tests are not kept from real files. */
  kind: "changed" | "gone" | "unsafe";
  changes: ChangedResult[];
  revision: Revision;
}

export function applyUpdate(parse: ParsePython, project: Project, text: string, update: Update): string {
  return guardImports(parse, project, revise(parse, project, text, update.revision));
}

/** An update that removes the old tests. An addition that names one of them takes its place. */
export function updateOf(
  { parse, project, tests }: Generation,
  name: string,
  kind: Update["kind"],
  old: TestWithResults[],
  add: Addition[] = [],
): Update {
  const revision = { add, remove: old.map(({ sum }) => sum) };
  const written = add.length > 0 ? reviser(parse, project, tests.read())(revision).written : undefined;
  const changes = old.map((test): ChangedResult => {
    const replacement = add.find(({ replaces }) => replaces === test.sum);
    const message =
      failureOf(test)?.message ?? "It passes here, but is not kept from the real machine at home.";
    const after = replacement && written?.get(replacement.test);
    return { test: test.name, message, before: test.text, after };
  });
  return { function: name, kind, changes, revision };
}

/** The solver names a test after its result, so a corrected result changes the name too. */
function nameAfter(name: string, [first]: Correction[]): string {
  const isPlain = first && /^-?[\w."' ]{1,30}$/.test(first.actual) && snakeCase(first.actual);
  const words = isPlain ? snakeCase(first.actual.replace(/^-/, "minus ").replace(/\.0$/, "")) : "a_value";
  return name.replace(
    /(?<=_returns_).*?(?=_when_|_on_path_|_for_requirement_|_unlike_mutant|_on_other_values|$)/,
    words,
  );
}

/** The same test, expecting the values that the code gives now. */
async function corrected(
  job: Generation,
  analysis: Analysis,
  old: Candidate,
  claim?: string,
): Promise<Generated | undefined> {
  const context = { ...job, analysis };
  const result = await correctFromRun(context, old);
  if (!result) return undefined;
  // The changed code may touch files that the old one did not.
  const candidate = hasScratchFolders(old) ? result.candidate : await isolate(context, result.candidate);
  if (!passes(await tryOut(context, candidate))) return undefined;
  const { source } = candidate;
  const titled = claim && claimIn(job.parse, old.source) ? withDocstring(job.parse, source, [claim]) : source;
  const names = [nameAfter(old.name, result.corrections)];
  return { ...toGenerated({ ...candidate, source: titled }), names };
}

/**
 * Finds a replacement for each broken test: one with the same input if possible, and else one on the same path.
 * `unused` has the tests of `found` that replace none.
 */
export async function replacementOf(
  job: Generation,
  analysis: Analysis,
  broken: ReviewedTest[],
  found: Generated[],
): Promise<{ update: Update; unused: Generated[] }> {
  const { parse, tests } = job;
  const { focal, paths } = analysis;
  const inputOf = (source: string): string => JSON.stringify(argumentsIn(parse, source, focal));
  const conditionsOf = (claim?: string): string | undefined => claim?.replace(/^Path \d+|\s+|->[\s\S]*/g, "");
  const inFile = readGenerated(parse, tests.read(), (_, sum) => broken.some((each) => each.sum === sum));
  const free = new Map(found.map((test) => [test, inputOf(test.write("test"))]));
  const [add, spare]: [Addition[], Generated[]] = [[], []];
  const take = (old: ReviewedTest, fits: (test: Generated, input: string) => boolean): void => {
    const [test] = [...free].find(([each, input]) => fits(each, input)) ?? [];
    if (!test || add.some(({ replaces }) => replaces === old.sum)) return;
    free.delete(test);
    add.push({ tag: focal.name, test, replaces: old.sum });
  };
  const claimOf = ({ followed }: ReviewedTest): string | undefined => {
    const path = paths.find(({ id }) => followed.includes(id));
    return path && pathClaim(path);
  };

  job.onStatus?.(`Finding what has changed in ${focal.name}`);
  for (const old of broken) {
    const [claim, input] = [claimOf(old), inputOf(old.text)];
    const isTable = parse(old.text)
      .functions.flatMap(extraCasesOf)
      .some(({ values }) => values);
    const callOf = (source: string): string | undefined => source.match(/assert (.*) (==|is) expected$/)?.[1];
    if (isTable)
      take(old, (test) => test.extra === "table" && callOf(test.write("test")) === callOf(old.text));
    else if (isSolverTag(old.tag))
      take(old, (test, other) => other === input && (test.claim === claim || (!claim && input !== "[]")));
    const candidate = inFile.find(({ sum }) => sum === old.sum);
    if (!candidate || add.some(({ replaces }) => replaces === old.sum)) continue;
    const test = await corrected(job, analysis, candidate, claim);
    if (test) add.push({ tag: old.tag, test, replaces: old.sum });
    // The solver's own test for that path is then needless.
    if (test && claim && isSolverTag(old.tag)) spare.push(...found.filter((each) => each.claim === claim));
  }
  for (const each of spare) free.delete(each);
  for (const old of broken) take(old, (_, input) => input !== "[]" && input === inputOf(old.text));
  for (const old of broken) take(old, ({ claim }) => claim !== undefined && claim === claimOf(old));
  for (const old of broken) {
    const conditions = conditionsOf(claimIn(parse, old.text));
    take(old, ({ claim }) => conditions !== undefined && conditionsOf(claim) === conditions);
  }

  return { update: updateOf(job, focal.name, "changed", broken, add), unused: [...free.keys()] };
}

/**
 * A test can pass here and harm real files at home, if it was written before the code touched any, or by a
 * Pathwise that did not isolate it. The same test with isolation can take its place, where there can be one.
 */
export async function unsafeTestsOf(
  job: Generation,
  analysis: Analysis,
  held: ReviewedTest[],
): Promise<Update | undefined> {
  if (held.length === 0) return undefined;
  const sums = new Set(held.map(({ sum }) => sum));
  const bare = readGenerated(job.parse, job.tests.read(), (_, sum) => sums.has(sum)).filter(
    (test) => !hasScratchFolders(test),
  );
  const safer = async (test: Candidate): Promise<Candidate | undefined> => {
    const isolated = await isolate({ ...job, analysis }, test);
    return isolated.refusal || hasScratchFolders(isolated) ? isolated : undefined;
  };
  // Most functions touch no file, which one run of all their tests together shows.
  const all = {
    name: "test",
    source: bare.map(({ source }) => source).join("\n\n\n"),
    support: bare.flatMap(({ support }) => support),
  };
  if (bare.length === 0 || (bare.length > 1 && !(await safer(all)))) return undefined;

  const [unsafe, add]: [ReviewedTest[], Addition[]] = [[], []];
  for (const test of bare) {
    const isolated = await safer(test);
    if (!isolated) continue;
    unsafe.push(...held.filter(({ sum }) => sum === test.sum));
    if (!isolated.refusal) add.push({ tag: test.tag, test: toGenerated(isolated), replaces: test.sum });
  }
  return unsafe.length > 0 ? updateOf(job, analysis.focal.name, "unsafe", unsafe, add) : undefined;
}
