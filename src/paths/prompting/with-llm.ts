import { LlmError } from "../../llm/llm";
import type { Exchange } from "../../llm/records";
import { withFile } from "../../project/project";
import type { Analysis } from "../analysis";
import type { Generation, LlmJob, Tested } from "../generate/generate";
import type { Held, Review } from "../generate/review";
import { onlyValid } from "../generate/validity";
import type { Path } from "../path";
import { judge, pathsStillWanted } from "../run/verdicts";
import { pathClaim } from "../solver/naming";
import { solve } from "../solver/solver";
import { type Addition, type Generated, isSameTest, revise, reviser } from "../test-file/test-file";
import type { Conversation } from "./conversation";
import { claimIn, draftMark, filedByLlm, isSameClaim, llmMark, toGenerated } from "./filing";
import { argumentsIn } from "./literals";
import { NOT_ASKED } from "./strategies";
import { type Proving, promptFor } from "./strategy";
import { type Attempt, isImportable, passes } from "./trial";

/** The search from near misses should not repeat the first. */
const SEED_OFFSET = 2000;

type Filing = Pick<Generation, "parse" | "project" | "tests">;

interface Standing {
  /** Whether a test that passes may take the place of one that passed. */
  replacesPassing?: boolean;
  /** The paths that the LLM's earlier tests follow and pass on. */
  followed?: number[];
}

/** Gives a function that puts the attempts so far into the file. An earlier test goes only for its replacement. */
export function filerFor(
  { parse, project, tests }: Filing,
  { focal }: Analysis,
  { replacesPassing, followed = [] }: Standing,
): (attempts: Attempt[]) => void {
  const revised = reviser(parse, project, tests.read());
  const old = filedByLlm(parse, tests.read(), focal.name).map((test) => ({
    ...test,
    claim: claimIn(parse, test),
    isDraft: test.mark === draftMark(focal.name),
  }));
  return (attempts) => {
    const left = new Set(old);
    const add = attempts.flatMap((attempt): Addition[] => {
      const { candidate, problem, path, verdicts } = attempt;
      if (!candidate || problem) return [];
      const claim = claimIn(parse, candidate);
      const rivals = [...left].filter((other) =>
        other.claim ? isSameClaim(claim, other.claim) : candidate.name === other.name,
      );
      const replaced = rivals.find(({ isDraft }) => isDraft || (replacesPassing && passes(attempt)));
      const isNews = verdicts.some((each) => each.followed.some((id) => !followed.includes(id)));
      const isNeedless = !replacesPassing && !isNews && (path ? rivals.length > 0 : followed.length > 0);
      if (!replaced && isNeedless) return [];
      if (replaced) left.delete(replaced);
      const mark = (passes(attempt) ? llmMark : draftMark)(focal.name);
      return [{ mark, test: toGenerated(candidate, claim), replaces: replaced?.sum }];
    });
    tests.write(revised({ add }).text);
  };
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
  const add = (await onlyValid(job, found)).map((test) => ({ mark: focal.name, test }));
  tests.write(revise(parse, project, tests.read(), { add }));
  job.onNote?.(
    `${focal.name}: Starting from the LLM's inputs, the solver followed ${found.length} more path${found.length === 1 ? "" : "s"}.`,
  );
}

/** Another strategy names its tests otherwise, so an old test also gives way to new ones that follow its paths. */
function removeSuperseded({ parse, project, tests }: Filing, held: Held[], attempts: Attempt[]): void {
  const passing = attempts.filter((attempt) => !attempt.problem && passes(attempt));
  const followed = passing.flatMap(({ verdicts }) => verdicts.flatMap((each) => each.followed));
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
  proving: Proving,
  held: Held[],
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
  const standing = { replacesPassing: job.rewrite, followed: held.flatMap((each) => each.followed) };
  const attempts = await promptFor(conversation, strategy, paths, proving, filerFor(job, analysis, standing));
  for (const attempt of attempts.filter(({ problem }) => problem)) onNote(noteLeftOut(attempt));
  if (job.rewrite) removeSuperseded(job, held, attempts);
  if (!job.useSolver) return;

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
  analyses: Analysis[],
  afterSolver: Tested | undefined,
  review: Review,
): Promise<Pick<Tested, "proofs" | "fault">> {
  const proving = {
    z3: job.z3,
    seconds: job.seconds,
    proofs: [...(afterSolver?.proofs ?? job.proofs ?? [])],
  };
  const solved = job.parse(afterSolver?.text ?? "");
  try {
    for (const analysis of analyses) {
      const verdicts = afterSolver && judge(analysis, afterSolver.run, solved, afterSolver.proofs);
      const { name } = analysis.focal;
      const held = review.of(analysis).held.filter(({ mark }) => mark === llmMark(name));
      const isOpen = ({ id }: Path): boolean =>
        job.rewrite || !held.some(({ followed }) => followed.includes(id));
      const paths = verdicts ? pathsStillWanted(analysis, verdicts) : analysis.paths.filter(isOpen);
      if (paths.length > 0) await promptForFunction(job, llm, analysis, paths, proving, held);
      else if (!verdicts) job.onNote?.(`${name}: ${NOT_ASKED}`);
      else if (job.analyses.length === 1) job.onNote?.("No path was missed, so the LLM was not asked.");
    }
  } catch (error) {
    if (!(error instanceof LlmError)) throw error;
    return { proofs: proving.proofs, fault: error };
  }
  return { proofs: proving.proofs };
}
