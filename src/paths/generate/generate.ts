import { CannotRun } from "../../base/errors";
import type { LlmError } from "../../llm/llm";
import type { Proof } from "../proof/proofs";
import { proveMissed } from "../proof/prover";
import type { Run } from "../run/run";
import { requireValid } from "../run/validity";
import { findStandIns, withStandIns } from "../solver/stand-ins";
import { isScript } from "../syntax/script";
import { guardImports } from "../test-file/guards";
import { functionOf, isDraftTag, isSolverTag, llmTag } from "../test-file/tags";
import { generatedIn, headingFor, revise } from "../test-file/test-file";
import { applyUpdate, type Update, unsafeTestsOf, updateOf } from "./changes";
import type { Generation } from "./job";
import { type Runner, reviewTests, runnerFor, withResults } from "./review";
import { writeWithSolver } from "./with-solver";

/** A run, and the text of the test file that it was of. */
export interface GenerationResult {
  run: Run;
  text: string;
  /** Those given, and those made on the way. */
  proofs: Proof[];
  /** What ended the LLM's work early. The run is of the tests made until then. */
  fault?: LlmError;
  /** For each function whose generated tests no longer hold. They have been made only with `update`. */
  updates?: Update[];
}

/** The solver promises passing tests. One that passed alone can still fail among the others. */
async function runAndPrune(job: Generation, run: Runner, earlier: Set<string>): Promise<Run> {
  const { parse, project, tests } = job;
  for (;;) {
    const text = tests.read();
    const result = await run(text, job.onResults);
    const failing = withResults(parse, text, result).filter(
      ({ tag, sum, results }) =>
        isSolverTag(tag) && !earlier.has(sum) && results.some(({ outcome }) => outcome !== "passed"),
    );
    if (failing.length === 0) return result;
    tests.write(revise(parse, project, text, { remove: failing.map(({ sum }) => sum) }));
    const names = failing.map(({ name }) => name).join(", ");
    job.onNote?.(`Left out, since they did not pass when run with the others: ${names}.`);
  }
}

/** An LLM's draft that has passed now pins the code's behaviour, so its failing later counts as a change. */
function promoteDrafts({ parse, project, tests }: Generation, run: Run): void {
  const passing = withResults(parse, tests.read(), run).filter(
    ({ tag, results }) =>
      isDraftTag(tag) && results.length > 0 && results.every(({ outcome }) => outcome === "passed"),
  );
  const retag = new Map(passing.map(({ sum, tag }) => [sum, llmTag(functionOf(tag))]));
  if (retag.size > 0) tests.write(revise(parse, project, tests.read(), { retag }));
}

async function stubWhatIsMissing(job: Generation): Promise<void> {
  const { sandbox, parse, project, tests, signal, onNote } = job;
  const { missing, code } = await findStandIns(sandbox, project, signal);
  if (missing.length === 0) return;
  tests.write(withStandIns(parse, tests.read() || headingFor(project), code));
  onNote?.(`The tests have stand-ins for: ${missing.join(", ")}.`);
}

/**
 * Adds tests for what the generated ones in the file leave out, then runs it. Tests are written as they come, and
 * stay after an error or a stop. No earlier test goes, unless `update` or `rewrite` asks for it.
 */
export async function generateTests(job: Generation): Promise<GenerationResult> {
  const { sandbox, parse, project, tests, llm, signal } = job;
  await requireValid(sandbox, project.source, job.module.text, signal);
  await requireValid(sandbox, tests.path, tests.read(), signal);
  tests.write(guardImports(parse, project, tests.read()));
  if (job.stub) await stubWhatIsMissing(job);
  const earlier = new Set(generatedIn(parse, tests.read()).map(({ sum }) => sum));
  const run = runnerFor(job);
  const review = await reviewTests(job, run);

  const updates: Update[] = [];
  const propose = (update: Update): void => {
    updates.push(update);
    if (job.update) tests.write(applyUpdate(parse, project, tests.read(), update));
  };
  for (const [name, orphans] of review.orphans) propose(updateOf(job, name, "gone", orphans));
  let { proofs = [] } = job;
  const unmet: string[] = [];
  for (const analysis of job.analyses) {
    const existing = review.of(analysis);
    const staying = existing.held.filter(({ tag }) => !(job.rewrite && job.useSolver) || !isSolverTag(tag));
    const unsafe = await unsafeTestsOf(job, analysis, staying);
    if (unsafe) propose(unsafe);
    if (existing.broken.length === 0 && (!job.useSolver || (unsafe && !job.update))) continue;
    const solved = await writeWithSolver({ ...job, proofs }, analysis, existing, run);
    proofs = solved.proofs;
    if (solved.update) propose(solved.update);
    if (solved.unmet) unmet.push(`${analysis.focal.name}: ${solved.unmet}`);
  }
  if (unmet.length > 0 && unmet.length === job.analyses.length) throw new CannotRun(unmet.join("\n"));
  for (const note of unmet) job.onNote?.(note);
  const finish = async (): Promise<GenerationResult> => {
    const result = await runAndPrune(job, run, earlier);
    return { run: result, text: tests.read(), proofs, updates };
  };
  if (!llm) return finish();

  const afterSolver = job.useSolver ? await finish() : undefined;
  // A function whose change the user has not accepted may be wrong, so it gets no tests that would pin it.
  const settled = job.analyses.filter(
    ({ focal }) =>
      !isScript(focal) && (job.update || !updates.some((update) => update.function === focal.name)),
  );
  if (!job.useSolver && job.analyses.some(({ focal }) => isScript(focal)))
    job.onNote?.("A script's top level gets its tests from the solver, and not from an LLM.");
  const before = tests.read();
  const { writeWithLlm } = await import("./with-llm");
  const { fault, ...written } = await writeWithLlm({ ...job, proofs }, llm, settled, afterSolver, review);
  if (fault && !afterSolver && updates.length === 0 && tests.read() === before) throw fault;
  ({ proofs } = written);
  const tested = await finish();
  promoteDrafts(job, tested.run);
  const text = tests.read();
  if (!afterSolver && !fault && job.z3)
    proofs = await proveMissed(job.z3, job.analyses, tested.run, parse(text), { ...job, proofs });
  return { ...tested, text, proofs, fault, updates };
}
