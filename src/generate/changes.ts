import type { Analysis } from "../paths/analysis";
import type { ParsePython } from "../paths/syntax/parser";
import type { Project } from "../sandbox/protocol";
import { guardImports } from "./file/guards";
import type { Generation } from "./generate";
import { pathClaim, snakeCase } from "./naming";
import { type Correction, correctFromRun } from "./prompting/correction";
import { claimIn, filedIn, toGenerated } from "./prompting/filing";
import { argumentsIn } from "./prompting/literals";
import { passes, tryOut } from "./prompting/trial";
import { withDocstring } from "./reply/edits";
import type { Candidate } from "./reply/read";
import { failureOf, type Held, type Judged } from "./review";
import { type Addition, type Generated, type Revision, revise, reviser } from "./test-file";

/** A generated test that no longer holds. */
export interface Change {
  test: string;
  /** What pytest says of it now. */
  message: string;
  before: string;
  /** The test that would take its place, if any would. */
  after?: string;
}

/** What would bring one function's generated tests into line with the code. */
export interface Update {
  function: string;
  /** The code no longer has the function. */
  isGone: boolean;
  changes: Change[];
  revision: Revision;
}

export function applyUpdate(
  parse: ParsePython,
  project: Project,
  text: string,
  { revision }: Update,
): string {
  return guardImports(parse, project, revise(parse, project, text, revision));
}

function changeOf(test: Judged, after?: string): Change {
  return { test: test.name, message: failureOf(test)?.message ?? "", before: test.text, after };
}

export function removalOf(name: string, orphans: Judged[]): Update {
  const revision = { remove: orphans.map(({ sum }) => sum) };
  return { function: name, isGone: true, changes: orphans.map((test) => changeOf(test)), revision };
}

/** The solver names a test after its result. */
function nameAfter(name: string, [first]: Correction[]): string {
  const isPlain = first && /^-?[\w."' ]{1,30}$/.test(first.actual) && snakeCase(first.actual);
  const words = isPlain ? snakeCase(first.actual.replace(/^-/, "minus ").replace(/\.0$/, "")) : "a_value";
  return name.replace(/(?<=_returns_).*?(?=_when_|_on_path_|_for_requirement_|_unlike_mutant|$)/, words);
}

/** The same test, expecting the values that the code gives now. */
async function corrected(
  job: Generation,
  analysis: Analysis,
  old: Candidate,
  claim?: string,
): Promise<Generated | undefined> {
  const setting = { ...job, analysis };
  const result = await correctFromRun(setting, old);
  if (!result || !passes(await tryOut(setting, result.candidate))) return undefined;
  const { source } = result.candidate;
  const titled = claim && claimIn(job.parse, old) ? withDocstring(job.parse, source, [claim]) : source;
  const names = [nameAfter(old.name, result.corrections)];
  return { ...toGenerated({ ...result.candidate, source: titled }), names };
}

/** Finds for each test one to take its place: with the same input if possible, and else on the same path. `unused` is the rest of the finds. */
export async function replacementOf(
  job: Generation,
  analysis: Analysis,
  broken: Held[],
  found: Generated[],
): Promise<{ update: Update; unused: Generated[] }> {
  const { parse, project, tests } = job;
  const { focal, paths } = analysis;
  const inputOf = (source: string): string => JSON.stringify(argumentsIn(parse, source, focal));
  const conditionsOf = (claim?: string): string | undefined => claim?.replace(/^Path \d+|\s+|->[\s\S]*/g, "");
  const filed = filedIn(parse, tests.read(), (_, sum) => broken.some((each) => each.sum === sum));
  const free = new Map(found.map((test) => [test, inputOf(test.write("test"))]));
  const [add, spare]: [Addition[], Generated[]] = [[], []];
  const take = (old: Held, fits: (test: Generated, input: string) => boolean): void => {
    const [test] = [...free].find(([each, input]) => fits(each, input)) ?? [];
    if (!test || add.some(({ replaces }) => replaces === old.sum)) return;
    free.delete(test);
    add.push({ mark: focal.name, test, replaces: old.sum });
  };
  const claimOf = ({ followed }: Held): string | undefined => {
    const path = paths.find(({ id }) => followed.includes(id));
    return path && pathClaim(path);
  };

  job.onStatus?.(`Finding what has changed in ${focal.name}`);
  for (const old of broken) {
    const [claim, input] = [claimOf(old), inputOf(old.text)];
    if (!old.mark.includes("/"))
      take(old, (test, other) => other === input && (test.claim === claim || (!claim && input !== "[]")));
    const candidate = filed.find(({ sum }) => sum === old.sum);
    if (!candidate || add.some(({ replaces }) => replaces === old.sum)) continue;
    const test = await corrected(job, analysis, candidate, claim);
    if (test) add.push({ mark: old.mark, test, replaces: old.sum });
    // The solver's own test for that path is then needless.
    if (test && claim && !old.mark.includes("/")) spare.push(...found.filter((each) => each.claim === claim));
  }
  for (const each of spare) free.delete(each);
  for (const old of broken) take(old, (_, input) => input !== "[]" && input === inputOf(old.text));
  for (const old of broken) take(old, ({ claim }) => claim !== undefined && claim === claimOf(old));
  for (const old of broken) {
    const conditions = conditionsOf(claimIn(parse, { source: old.text }));
    take(old, ({ claim }) => conditions !== undefined && conditionsOf(claim) === conditions);
  }

  const revision = { add, remove: broken.map(({ sum }) => sum) };
  const { written } = reviser(parse, project, tests.read())(revision);
  const changes = broken.map((old) => {
    const replacement = add.find(({ replaces }) => replaces === old.sum);
    return changeOf(old, replacement && written.get(replacement.test));
  });
  return { update: { function: focal.name, isGone: false, changes, revision }, unused: [...free.keys()] };
}
