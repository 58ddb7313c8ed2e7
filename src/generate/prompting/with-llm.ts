import { withFile } from "../../judge/project";
import { judge, pathsStillWanted } from "../../judge/verdicts";
import { LlmError } from "../../llm/llm";
import type { Exchange } from "../../llm/records";
import type { Analysis } from "../../paths/analysis";
import type { Path } from "../../paths/path";
import type { Generation, LlmJob, Tested } from "../generate";
import { pathClaim } from "../naming";
import type { Candidate } from "../reply/read";
import { solve } from "../solver";
import { addGenerated, type Generated, replaceGenerated } from "../test-file";
import type { Conversation } from "./conversation";
import { claimIn, filedUnder, isSameClaim, llmMark, toGenerated } from "./filing";
import { argumentsIn } from "./literals";
import { type Proving, promptFor } from "./strategy";
import { type Attempt, isImportable } from "./trial";

/** The search from near misses should not repeat the first. */
const SEED_OFFSET = 2000;

type Filing = Pick<Generation, "parse" | "project" | "tests">;

/** Writes the attempts that can run into the file, after those of `old` that none of them replaces. */
export function fileAttempts(
  { parse, project, tests }: Filing,
  { focal }: Analysis,
  attempts: Attempt[],
  old: Candidate[],
): void {
  const fresh = attempts.flatMap(({ candidate, problem }) => (candidate && !problem ? [candidate] : []));
  if (fresh.length === 0) return;
  const claimOf = (test: Candidate): string | undefined => claimIn(parse, test);
  const replaces = (test: Candidate, other: Candidate): boolean =>
    claimOf(other) ? isSameClaim(claimOf(test), claimOf(other)) : test.name === other.name;
  const kept = old.filter((other) => !fresh.some((test) => replaces(test, other)));
  tests.write(
    replaceGenerated(
      parse,
      project,
      tests.read(),
      llmMark(focal.name),
      toGenerated([...kept, ...fresh], claimOf),
    ),
  );
}

function noteLeftOut({ path, candidate, problem = "" }: Attempt): string {
  if (!candidate) return path ? problem.replace("The reply", `The reply for path ${path.id}`) : problem;
  return `Left out ${path ? `the test for path ${path.id}` : candidate.name}. ${problem}`;
}

/** The LLM's inputs may be one small change from a path that neither it nor the solver has followed. */
async function solveFromNearMisses(
  job: Generation,
  analysis: Analysis,
  missed: Path[],
  exchanges: Exchange[],
): Promise<void> {
  const { sandbox, parse, project, tests, seconds, signal, onStatus } = job;
  const { focal } = analysis;
  const seeds = exchanges.flatMap((exchange) =>
    exchange.tests.flatMap(({ code }) => argumentsIn(parse, code, focal)),
  );
  if (seeds.length === 0 || missed.length === 0) return;
  onStatus?.(`Searching near the LLM's inputs to ${focal.name}`);
  const files = withFile(project.files, tests.path, tests.read());
  let found: Generated[] = [];
  await solve(
    sandbox,
    { ...project, files },
    { ...analysis, criterion: "all", paths: missed },
    {
      seconds,
      signal,
      seeds,
      seed: job.seed + SEED_OFFSET,
      ignoredFunctions: job.analyses.filter((other) => other !== analysis).map((other) => other.focal.line),
      onProgress: () => {},
      onTests: (generated) => {
        found = generated.filter(({ claim }) => missed.some((path) => claim === pathClaim(path)));
      },
    },
  );
  if (found.length === 0) return;
  tests.write(addGenerated(parse, project, tests.read(), focal.name, found));
  job.onNote?.(
    `${focal.name}: Starting from the LLM's inputs, the solver followed ${found.length} more path${found.length === 1 ? "" : "s"}.`,
  );
}

async function promptForFunction(
  job: Generation,
  { model, strategy, onExchange }: LlmJob,
  analysis: Analysis,
  paths: Path[],
  proving: Proving,
): Promise<void> {
  const { name } = analysis.focal;
  const exchanges = new Map<string, Exchange>();
  const onNote = (note: string): void => job.onNote?.(`${name}: ${note}`);
  const isBlind = !job.useSolver && !(await isImportable({ ...job, analysis }));
  if (isBlind)
    job.onNote?.("The source cannot be imported here, so the LLM's tests are neither tried nor repaired.");
  const conversation: Conversation = {
    ...job,
    analysis,
    llm: model,
    isBlind,
    onNote,
    onExchange: (exchange) => {
      exchanges.set(exchange.title, exchange);
      onExchange?.(exchange, name);
    },
  };
  // The last generation's tests go one by one, so that a fault halfway leaves no fewer than there were.
  const old = filedUnder(job.parse, job.tests.read(), llmMark(name));
  const attempts = await promptFor(conversation, strategy, paths, proving, (soFar) =>
    fileAttempts(job, analysis, soFar, old),
  );
  for (const attempt of attempts.filter(({ problem }) => problem)) onNote(noteLeftOut(attempt));
  if (!job.useSolver) return fileAttempts(job, analysis, attempts, []);

  const followed = attempts
    .filter(({ problem }) => !problem)
    .flatMap(({ verdicts }) => verdicts.flatMap((each) => each.followed));
  await solveFromNearMisses(
    job,
    analysis,
    paths.filter(({ id }) => !followed.includes(id)),
    [...exchanges.values()],
  );
}

/**
 * Has the LLM write tests into the file; after the solver, only for the paths that are still missed.
 * A fault of the LLM's ends the asking, and is handed back.
 */
export async function writeWithLlm(
  job: Generation,
  llm: LlmJob,
  afterSolver: Tested | undefined,
): Promise<Pick<Tested, "proofs" | "fault">> {
  const proving = {
    z3: job.z3,
    seconds: job.seconds,
    proofs: [...(afterSolver?.proofs ?? job.proofs ?? [])],
  };
  const solved = job.parse(afterSolver?.text ?? "");
  try {
    for (const analysis of job.analyses) {
      const verdicts = afterSolver && judge(analysis, afterSolver.run, solved, afterSolver.proofs);
      const paths = verdicts ? pathsStillWanted(analysis, verdicts) : analysis.paths;
      if (paths.length > 0) await promptForFunction(job, llm, analysis, paths, proving);
      else if (job.analyses.length === 1) job.onNote?.("No path was missed, so the LLM was not asked.");
    }
  } catch (error) {
    if (!(error instanceof LlmError)) throw error;
    return { proofs: proving.proofs, fault: error };
  }
  return { proofs: proving.proofs };
}
