import type { Analysis } from "../analysis";
import { parameterNames } from "../contract";
import { runMutants } from "../mutation/run";
import { projectWithTests } from "../run/context";
import { type Guide, guidesFor } from "../solver/guides";
import { edgesTakenBy } from "../solver/objective";
import type { Telling } from "../solver/solver";
import { argumentsIn } from "../syntax/literals";
import { extraCasesOf } from "../test-file/extras";
import type { Generation } from "./job";
import type { ReviewedTest } from "./review";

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

/** What the solver is to add to the generated tests that the function has. A second press must add nothing more. */
export async function tellingFor(
  job: Generation,
  analysis: Analysis,
  held: ReviewedTest[],
  broken: ReviewedTest[],
): Promise<Telling> {
  const guides = guidesFor(
    analysis,
    job.analyses.map(({ focal }) => focal),
  );
  const old = [...held, ...broken];
  if (old.length === 0) return { guides, isWanted: true, addsVariety: true };

  const results = old.flatMap((test) => test.results);
  const taken = new Set(edgesTakenBy(analysis, results).map(([, edge]) => edge));
  const entered = new Set(results.flatMap(({ traces }) => traces.map((trace) => trace.function)));
  const isReached = ({ change }: Guide): boolean =>
    entered.has(change.function) &&
    (change.edges.length === 0 || change.edges.some((edge) => taken.has(edge)));
  const unreached = guides.filter((each) => !isReached(each));
  const hasExtras = old.some(({ text }) => job.parse(text).functions.flatMap(extraCasesOf).length > 0);
  if (job.pathsOnly || hasExtras || broken.length > 0) {
    const kept = broken.flatMap((test) => extraInputsOf(job, analysis, test));
    return { guides: unreached, kept, isWanted: kept.length > 0 };
  }

  // They were written for the paths alone, and only pytest can say which mutants they kill.
  const reached = guides.filter((each) => isReached(each) && !each.change.isSlip);
  const options = { tests: results.map(({ name }) => name), signal: job.signal };
  job.onStatus?.(`Running the mutants of ${analysis.focal.name}`);
  const kills = await runMutants(
    job.sandbox,
    projectWithTests(job),
    job.tests.path,
    reached.map(({ mutant }) => mutant),
    options,
  );
  const survivors = reached.filter((_, index) => !kills[index]);
  return { guides: [...survivors, ...unreached], isWanted: survivors.length > 0 };
}
