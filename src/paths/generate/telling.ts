import type { Analysis } from "../analysis";
import { parameterNames } from "../contract";
import { type Kills, runMutants } from "../mutation/run";
import { projectWithTests } from "../run/context";
import { type TestRun, tracesOf } from "../run/run";
import { type Guide, guidesFor } from "../solver/guides";
import { edgesTakenBy } from "../solver/objective";
import type { Telling } from "../solver/solver";
import { argumentsIn } from "../syntax/literals";
import { extraCasesOf } from "../test-file/extras";
import type { Generation } from "./job";
import type { ExistingTests, ReviewedTest } from "./review";

/** A slow suite could take hours over them. */
const LEAST_SECONDS_FOR_MUTANTS = 30;

/** The inputs of an extra test. For a table, each row takes the place of the variables in its call. */
function extraInputsOf(
  { parse }: Generation,
  { focal }: Analysis,
  test: ReviewedTest,
): NonNullable<Telling["kept"]> {
  const [definition] = parse(test.text).functions;
  if (!definition) return [];
  const columns = parameterNames(definition);
  const body = definition.node.childForFieldName("body")?.lastNamedChild?.text ?? "";
  return extraCasesOf(definition).flatMap(({ reason, values }) => {
    const assignments = values?.map((value, index) => `    ${columns[index]} = ${value}\n`).join("");
    const source = values ? `def test():\n${assignments}    ${body}\n` : test.text;
    return argumentsIn(parse, source, focal)
      .slice(0, 1)
      .map((each) => ({ arguments: each, reason }));
  });
}

function reachOf(analysis: Analysis, tests: TestRun[]): (guide: Guide) => boolean {
  const taken = new Set(edgesTakenBy(analysis, tests).map(([, edge]) => edge));
  const entered = new Set(tests.flatMap(({ traces }) => traces.map((trace) => trace.function)));
  return ({ change }) =>
    entered.has(change.function) &&
    (change.edges.length === 0 || change.edges.some((edge) => taken.has(edge)));
}

/** Only pytest can say which mutants these tests kill. Slips are too many to ask it about. */
async function survivorsOf(
  job: Generation,
  { focal }: Analysis,
  reached: Guide[],
  tests: TestRun[],
): Promise<Guide[]> {
  const asked = reached.filter(({ change }) => !change.isSlip);
  const late = AbortSignal.timeout(Math.max(job.seconds, LEAST_SECONDS_FOR_MUTANTS) * 1000);
  let kills: Kills = [];
  job.onStatus?.(`Running the mutants of ${focal.name}`);
  const options = {
    tests: tests.map(({ name }) => name),
    signal: AbortSignal.any(job.signal ? [job.signal, late] : [late]),
    onProgress: (soFar: Kills): void => {
      kills = soFar;
    },
  };
  const project = { ...projectWithTests(job), suite: job.project.suite };
  try {
    kills = await runMutants(
      job.sandbox,
      project,
      job.tests.path,
      asked.map(({ mutant }) => mutant),
      options,
    );
  } catch (error) {
    if (error !== late.reason) throw error;
    job.onNote?.(
      `${focal.name}: The time ran out after ${kills.length} of ${asked.length} mutants had met your tests. The others get no new case.`,
    );
  }
  return asked.slice(0, kills.length).filter((_, index) => !kills[index]);
}

/** What the solver is to add to the tests that the function has. A second press must add nothing more. */
export async function tellingFor(
  job: Generation,
  analysis: Analysis,
  { held, broken, own }: Omit<ExistingTests, "followedByOwn">,
): Promise<Telling> {
  const guides = guidesFor(
    analysis,
    job.analyses.map(({ focal }) => focal),
  );
  const old = [...held, ...broken];
  const callers = own.filter((test) => tracesOf(test, analysis.focal).length > 0);
  if (old.length + callers.length === 0) return { guides, isWanted: true, addsVariety: true };

  const results = [...old.flatMap((test) => test.results), ...callers];
  const isReached = reachOf(analysis, results);
  const unreached = guides.filter((each) => !isReached(each));
  const hasExtras = old.some(({ text }) => job.parse(text).functions.flatMap(extraCasesOf).length > 0);
  if (job.pathsOnly || hasExtras || broken.length > 0) {
    const kept = broken.flatMap((test) => extraInputsOf(job, analysis, test));
    return { guides: unreached, kept, isWanted: kept.length > 0 };
  }
  const survivors = await survivorsOf(job, analysis, guides.filter(isReached), results);
  return { guides: [...survivors, ...unreached], isWanted: survivors.length > 0 };
}
