import { withFile } from "../judge/project";
import type { Proof } from "../judge/proofs";
import { proveMissed } from "../judge/prover";
import { CannotRun, type Run, type RunOptions, runTests } from "../judge/run";
import { requireValid } from "../judge/source";
import type { Llm, LlmError } from "../llm/llm";
import type { Exchange } from "../llm/records";
import type { Analysis } from "../paths/analysis";
import { picksPaths } from "../paths/criteria/names";
import type { ParsePython, PythonModule } from "../paths/syntax/parser";
import type { Project } from "../sandbox/protocol";
import type { Sandbox } from "../sandbox/sandbox";
import type { Z3 } from "../sandbox/z3/z3";
import { solve } from "./solver";
import { findStandIns, withStandIns } from "./stand-ins";
import type { Strategy } from "./strategies";
import { dropGenerated, dropOrphans, type Generated, headingFor, replaceGenerated } from "./test-file";

export const GENERATORS = ["solver", "llm", "both"] as const;
export const DEFAULT_BUDGET_SECONDS = 5;

/** The test file. It is read anew for each change, since its owner may be typing in it meanwhile. */
export interface TestsFile {
  path: string;
  read(): string;
  write(text: string): void;
}

export interface LlmJob {
  model: Llm;
  strategy: Strategy;
  /** Called again under the same title as a reply streams in, and once it is judged. */
  onExchange?: (exchange: Exchange, functionName: string) => void;
}

export interface Generation {
  sandbox: Sandbox;
  parse: ParsePython;
  project: Project;
  module: PythonModule;
  analyses: Analysis[];
  tests: TestsFile;
  /** Without one, only the solver writes tests. */
  llm?: LlmJob;
  useSolver: boolean;
  /** Whether to put stand-ins for what the source lacks into the tests first. */
  stub?: boolean;
  /** Without it, no path is proved infeasible. */
  z3?: Z3;
  /** Proofs made earlier about this source. */
  proofs?: Proof[];
  seconds: number;
  seed: number;
  signal?: AbortSignal;
  onStatus?: (status: string) => void;
  onNote?: (note: string) => void;
  onResults?: RunOptions["onProgress"];
}

/** A run, and the text of the test file that it was of. */
export interface Tested {
  run: Run;
  text: string;
  /** Those given, and those made on the way. */
  proofs: Proof[];
  /** What ended the LLM's work early. The run is of the tests made until then. */
  fault?: LlmError;
}

async function run(job: Generation): Promise<Tested> {
  const { sandbox, project, tests, proofs = [], signal, onStatus, onResults } = job;
  onStatus?.("Running the tests");
  const text = tests.read();
  const files = withFile(project.files, tests.path, text);
  return {
    text,
    proofs,
    run: await runTests(sandbox, { ...project, files }, tests.path, { signal, onProgress: onResults }),
  };
}

function writerFor({ parse, project, tests }: Generation, mark: string): (generated: Generated[]) => void {
  return (generated) => tests.write(replaceGenerated(parse, project, tests.read(), mark, generated));
}

/** The solver promises passing tests. One that passed alone can still fail among the others. */
async function runAndPrune(job: Generation, solverNames: Set<string>): Promise<Tested> {
  const { parse, project, tests } = job;
  for (;;) {
    const result = await run(job);
    const failing = new Set(
      result.run.tests
        .filter(({ name, outcome }) => outcome !== "passed" && solverNames.has(name))
        .map(({ name }) => name),
    );
    if (failing.size === 0) return result;
    const before = tests.read();
    tests.write(dropGenerated(parse, project, before, (name) => failing.has(name)));
    if (tests.read() === before) return result;
    job.onNote?.(`Left out, since they did not pass when run with the others: ${[...failing].join(", ")}.`);
  }
}

/** Runs the tests that a person wrote or edited. Only those that pass spare the solver any work. */
async function passingOwnTests(job: Generation): Promise<Run["tests"]> {
  const own = dropGenerated(job.parse, job.project, job.tests.read(), () => true);
  if (!job.parse(own).functions.some(({ shortName }) => shortName.startsWith("test"))) return [];
  try {
    const tested = await run({ ...job, onResults: undefined, tests: { ...job.tests, read: () => own } });
    return tested.run.tests.filter(({ outcome }) => outcome === "passed");
  } catch (error) {
    // The run after the search will say what is wrong.
    if (error instanceof CannotRun) return [];
    throw error;
  }
}

async function generateWithSolver(job: Generation): Promise<Tested> {
  const { sandbox, analyses, tests, seconds, seed, signal, z3, onStatus } = job;
  // The solver takes its stand-ins from the test file.
  const project = { ...job.project, files: withFile(job.project.files, tests.path, tests.read()) };
  let { proofs } = job;
  const names = new Set<string>();
  const ownTests = analyses.every(({ criterion }) => picksPaths(criterion)) ? [] : await passingOwnTests(job);
  for (const analysis of analyses) {
    const { name } = analysis.focal;
    const write = writerFor(job, name);
    const noting = (test: Generated): Generated => ({
      ...test,
      write: (given) => {
        names.add(given);
        return test.write(given);
      },
    });
    job.onStatus?.(`Searching for inputs to ${name}`);
    const notes = await solve(sandbox, project, analysis, {
      seconds,
      seed,
      signal,
      z3,
      proofs,
      ownTests,
      onStatus,
      onProofs: (all) => {
        proofs = all;
      },
      ignoredFunctions: analyses.filter((other) => other !== analysis).map(({ focal }) => focal.line),
      onTests: (generated) => write(generated.map(noting)),
      onProgress: (inputs) =>
        job.onStatus?.(`Searching for inputs to ${name}: ${inputs.toLocaleString("en")} tried`),
    });
    for (const note of notes) job.onNote?.(`${name}: ${note}`);
  }
  return runAndPrune({ ...job, proofs }, names);
}

async function generateWithLlm(
  job: Generation,
  llm: LlmJob,
  afterSolver: Tested | undefined,
): Promise<Tested> {
  const before = job.tests.read();
  const { writeWithLlm } = await import("./prompting/with-llm");
  const { proofs, fault } = await writeWithLlm(job, llm, afterSolver);
  if (job.tests.read() === before) {
    if (afterSolver) return { ...afterSolver, proofs, fault };
    if (fault) throw fault;
  }
  const tested = { ...(await run({ ...job, proofs })), fault };
  if (afterSolver || fault || !job.z3) return tested;
  const parsed = job.parse(tested.text);
  return {
    ...tested,
    proofs: await proveMissed(job.z3, job.analyses, tested.run, parsed, { ...job, proofs }),
  };
}

function removeOrphans({ parse, project, module, tests, onNote }: Generation): void {
  const { text, gone } = dropOrphans(parse, project, tests.read(), module);
  if (gone.length === 0) return;
  tests.write(text);
  onNote?.(`Removed the generated tests of ${gone.join(", ")}, which ${project.source} does not have.`);
}

async function stubWhatIsMissing({
  sandbox,
  parse,
  project,
  tests,
  signal,
  onNote,
}: Generation): Promise<void> {
  const { missing, code } = await findStandIns(sandbox, project, signal);
  if (missing.length === 0) return;
  tests.write(withStandIns(parse, tests.read() || headingFor(project), code));
  onNote?.(`The tests have stand-ins for: ${missing.join(", ")}.`);
}

/** Writes tests into the test file as they come, then runs it. After an error or a stop, those written stay. */
export async function generateTests(job: Generation): Promise<Tested> {
  await requireValid(job.sandbox, job.project.source, job.module.text, job.signal);
  await requireValid(job.sandbox, job.tests.path, job.tests.read(), job.signal);
  removeOrphans(job);
  if (job.stub) await stubWhatIsMissing(job);
  const afterSolver = job.useSolver ? await generateWithSolver(job) : undefined;
  return job.llm ? generateWithLlm(job, job.llm, afterSolver) : (afterSolver ?? run(job));
}
