import { counted } from "../../base/text/plurals";
import type { Exchange } from "../../llm/exchange";
import { LlmError } from "../../llm/llm";
import type { Analysis } from "../analysis";
import type { Path } from "../path";
import { type ConversationOptions, startConversation } from "../prompting/conversation";
import { proposeInputs } from "../prompting/proposals";
import { attemptWriter, type ProverContext, promptFor } from "../prompting/run";
import { NOT_ASKED } from "../prompting/strategies";
import { isImportable, passes, pathsFollowedBy, type TestAttempt } from "../prompting/trial";
import type { Proof } from "../proof/proofs";
import type { Run } from "../run/run";
import { onlyValid } from "../run/validity";
import { judge, pathsStillWanted } from "../run/verdicts";
import { solve } from "../solver/solver";
import { argumentsIn } from "../syntax/literals";
import { pathClaim } from "../test-file/docstring";
import { llmTag } from "../test-file/tags";
import { isSameTest, revise } from "../test-file/test-file";
import type { Generation, LlmJob } from "./job";
import type { Review, ReviewedTest } from "./review";

/** The search from near misses should not repeat the first. */
const SEED_OFFSET = 2000;

function noteLeftOut({ path, candidate, problem = "" }: TestAttempt): string {
  if (!candidate) return path ? problem.replace("The reply", `The reply for path ${path.id}`) : problem;
  return `Left out ${path ? `the test for path ${path.id}` : candidate.name}. ${problem}`;
}

/** The LLM's inputs may be a small change from a path that nothing has followed. It gives the paths that are left. */
async function solveFromNearMisses(
  job: Generation,
  analysis: Analysis,
  missed: Path[],
  exchanges: Exchange[],
): Promise<Path[]> {
  const { parse, project, tests, onStatus } = job;
  const { focal } = analysis;
  const seeds = exchanges.flatMap((exchange) =>
    exchange.tests.flatMap(({ code }) => argumentsIn(parse, code, focal)),
  );
  if (seeds.length === 0 || missed.length === 0) return missed;
  onStatus?.(`Searching near the LLM's inputs to ${focal.name}`);
  const search = { ...job, seed: job.seed + SEED_OFFSET, z3: undefined, pathsOnly: true };
  const solved = await solve(search, { ...analysis, criterion: "all", paths: missed }, { seeds });
  const found = solved.found.filter(({ claim }) => missed.some((path) => claim === pathClaim(path)));
  if (found.length === 0) return missed;
  const add = (await onlyValid(job, found)).map((test) => ({ tag: focal.name, test }));
  tests.write(revise(parse, project, tests.read(), { add }));
  job.onNote?.(
    `${focal.name}: Starting from the LLM's inputs, the solver followed ${counted(found.length, "more path")}.`,
  );
  return missed.filter((path) => !found.some(({ claim }) => claim === pathClaim(path)));
}

/** Another strategy names its tests otherwise, so an old test also gives way to new ones that follow its paths. */
function removeSuperseded(
  { parse, project, tests }: Generation,
  held: ReviewedTest[],
  attempts: TestAttempt[],
): void {
  const passing = attempts.filter((attempt) => !attempt.problem && passes(attempt));
  const followed = pathsFollowedBy(passing);
  const superseded = held.filter(
    (old) =>
      old.followed.length > 0 &&
      old.followed.every((id) => followed.includes(id)) &&
      // The writer leaves out a new test that does just what an old one does.
      !passing.some(({ candidate }) => candidate && isSameTest(parse, candidate.source, old.text)),
  );
  tests.write(revise(parse, project, tests.read(), { remove: superseded.map(({ sum }) => sum) }));
}

async function promptForFunction(
  job: Generation,
  { model, strategy, onExchange }: LlmJob,
  analysis: Analysis,
  paths: Path[],
  prover: ProverContext,
  held: ReviewedTest[],
): Promise<void> {
  const { name } = analysis.focal;
  const exchanges = new Map<string, Exchange>();
  const onNote = (note: string): void => job.onNote?.(`${name}: ${note}`);
  const isUnimportable = !job.useSolver && !(await isImportable({ ...job, analysis }));
  if (isUnimportable)
    job.onNote?.("The source cannot be imported here, so the LLM's tests are neither tried nor repaired.");
  const conversation: ConversationOptions = {
    ...job,
    analysis,
    llm: model,
    isUnimportable,
    onNote,
    onExchange: (exchange) => {
      exchanges.set(exchange.title, exchange);
      onExchange?.(exchange, name);
    },
  };
  const options = { replacesPassing: job.rewrite, followed: held.flatMap((each) => each.followed) };
  const searchOn = (open: Path[], attempts: TestAttempt[]): Promise<Path[]> => {
    const followed = pathsFollowedBy(attempts.filter(({ problem }) => !problem));
    const missed = open.filter(({ id }) => !followed.includes(id));
    const inputs = [...exchanges.values()];
    exchanges.clear();
    return solveFromNearMisses(job, analysis, missed, inputs);
  };
  let open = paths;
  // One request and a search are far cheaper than a request for each path.
  if (job.useSolver && strategy === "repair") {
    const proposed = await proposeInputs(startConversation(conversation, "context"), paths);
    attemptWriter(job, analysis, options)(proposed);
    open = await searchOn(paths, proposed);
  }
  const attempts = await promptFor(
    conversation,
    strategy,
    open,
    prover,
    attemptWriter(job, analysis, options),
  );
  for (const attempt of attempts.filter(({ problem }) => problem)) onNote(noteLeftOut(attempt));
  if (job.rewrite) removeSuperseded(job, held, attempts);
  if (job.useSolver) await searchOn(open, attempts);
}

/**
 * Has the LLM write tests into the file; after the solver, only for the paths that are still missed.
 * A fault of the LLM's ends the asking, and is handed back.
 */
export async function writeWithLlm(
  job: Generation,
  llm: LlmJob,
  analyses: Analysis[],
  afterSolver: { run: Run; text: string } | undefined,
  review: Review,
): Promise<{ proofs: Proof[]; fault?: LlmError }> {
  const prover = { z3: job.z3, seconds: job.seconds, proofs: [...(job.proofs ?? [])] };
  const solved = job.parse(afterSolver?.text ?? "");
  try {
    for (const analysis of analyses) {
      const verdicts = afterSolver && judge(analysis, afterSolver.run, solved, job.proofs);
      const { name } = analysis.focal;
      const held = review.of(analysis).held.filter(({ tag }) => tag === llmTag(name));
      const isOpen = ({ id }: Path): boolean =>
        job.rewrite || !held.some(({ followed }) => followed.includes(id));
      const paths = verdicts ? pathsStillWanted(analysis, verdicts) : analysis.paths.filter(isOpen);
      if (paths.length > 0) await promptForFunction(job, llm, analysis, paths, prover, held);
      else if (!verdicts) job.onNote?.(`${name}: ${NOT_ASKED}`);
      else if (job.analyses.length === 1) job.onNote?.("No path was missed, so the LLM was not asked.");
    }
    llm.model.patience?.checkAtEnd();
  } catch (error) {
    if (!(error instanceof LlmError)) throw error;
    return { proofs: prover.proofs, fault: error };
  }
  return { proofs: prover.proofs };
}
