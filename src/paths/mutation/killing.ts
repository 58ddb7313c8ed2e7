import { digest } from "../../base/digest";
import { CannotRun } from "../../base/errors";
import { counted } from "../../base/text/plurals";
import { RuntimeLost } from "../../runtime/channel";
import type { ReplyOf } from "../../runtime/protocol";
import type { Analysis } from "../analysis";
import { planSearch } from "../plan";
import { projectWithTests, type RunContext, type TestsFile } from "../run/context";
import { assumptionsOnly, type SearchLimits, workFor } from "../solver/effort";
import { guideFor } from "../solver/guides";
import { snakeCase, testPrefix, toTestFunction } from "../test-file/naming";
import { generatedIn, replaceGenerated } from "../test-file/test-file";
import type { Mutant } from "./mutants";
import { runMutants } from "./run";

const SILENT_SECONDS = 20;

export interface KillingSearch extends RunContext, SearchLimits {
  analysis: Analysis;
  tests: TestsFile;
  onProgress?: (mutant: Mutant, inputs: number) => void;
  /** No test was found for it. That proves nothing. */
  onMiss?: (mutant: Mutant, reason: string) => void;
}

type Found = ReplyOf<"kill">;

function whyMissed({ furthest, inputs }: Found): string {
  const tried = counted(inputs, "input");
  return {
    nowhere: `Of ${tried}, none reached this line. It may be dead code.`,
    reached: `Of ${tried}, none told it from the original. It may be equivalent, but that is not proved.`,
    differed: "Some inputs told it from the original, but in nothing that the solver can assert.",
  }[furthest];
}

function search(job: KillingSearch, mutant: Mutant): Promise<Found> {
  const { sandbox, analysis, seconds, seed, signal, onProgress } = job;
  const request = {
    // The solver takes its stand-ins from the test file.
    project: projectWithTests(job),
    plan: planSearch(analysis),
    contract: assumptionsOnly(analysis),
    mutant: guideFor(analysis, mutant).change,
    seconds,
    seed,
    ...workFor("kill", job),
  };
  const onEvent = ({ inputs }: { inputs: number }): void => onProgress?.(mutant, inputs);
  return sandbox.request("kill", request, { signal, silenceSeconds: SILENT_SECONDS, onEvent });
}

/** The test file with the test in it, and the test's name. Its own tag keeps Generate from replacing it. */
function withTest(
  job: KillingSearch,
  mutant: Mutant,
  test: NonNullable<Found["test"]>,
): { text: string; name?: string } {
  const { parse, project, tests, analysis } = job;
  const flat = (code: string): string => code.replace(/\s+/g, " ").replace(/:$/, "");
  const purpose = `Kills the mutant with \`${flat(mutant.after)}\` for \`${flat(mutant.before)}\``;
  const name = `${testPrefix(analysis.focal)}_${snakeCase(test.behaviour)}_unlike_mutant`;
  const tag = `${analysis.focal.name}/${digest(mutant.key)}`;
  const text = replaceGenerated(parse, project, tests.read(), tag, [toTestFunction(test, [name], [purpose])]);
  return { text, name: generatedIn(parse, text).find((each) => each.tag === tag)?.name };
}

/** Adds a test that kills the mutant. Gives all those that it kills, or else why there is none. */
async function killFirst(job: KillingSearch, mutant: Mutant, others: Mutant[]): Promise<Mutant[] | string> {
  const { sandbox, tests, signal } = job;
  const found = await search(job, mutant);
  if (found.problem) throw new CannotRun(found.problem);
  if (!found.test) return whyMissed(found);
  // Only pytest itself can say that the test passes on the original and fails on the mutant.
  const { text, name } = withTest(job, mutant, found.test);
  if (!name) return whyMissed(found);
  const all = [mutant, ...others];
  const project = projectWithTests(job, text);
  const kills = await runMutants(sandbox, project, tests.path, all, { tests: [name], signal });
  if (!kills[0]) return whyMissed(found);
  tests.write(withTest(job, mutant, found.test).text);
  return all.filter((_, index) => kills[index]);
}

/** Adds a test for each mutant that it can kill and that no test added before it has. Gives their number. */
export async function killMutants(job: KillingSearch, mutants: Mutant[]): Promise<number> {
  let added = 0;
  let alive = mutants;
  for (let [mutant] = alive; mutant; [mutant] = alive) {
    job.onProgress?.(mutant, 0);
    alive = alive.slice(1);
    const outcome = await killFirst(job, mutant, alive).catch((error: unknown) => {
      if (error instanceof RuntimeLost) return `The search ended early, because Python ${error.reason}.`;
      throw error;
    });
    if (typeof outcome === "string") job.onMiss?.(mutant, outcome);
    else {
      added++;
      alive = alive.filter((each) => !outcome.includes(each));
    }
  }
  return added;
}
