import { groupBy } from "../../base/collections";
import { CannotRun } from "../../base/errors";
import type { Exchange } from "../../llm/exchange";
import type { Llm } from "../../llm/llm";
import type { Experiment, Score, Suite } from "../../llm/records";
import { describeProject, type ProjectFile, testsPathFor, withFile } from "../../project/project";
import type { Z3 } from "../../runtime/z3/z3";
import { tryAnalysis } from "../analysis";
import { generateTests } from "../generate/generate";
import { promptFor } from "../prompting/run";
import { STRATEGIES } from "../prompting/strategies";
import {
  callsFocal,
  follows,
  passes,
  requireImportable,
  runApart,
  type TestAttempt,
  type TrialContext,
} from "../prompting/trial";
import { inMemoryTestsFile, type RunContext } from "../run/context";
import type { Run } from "../run/run";
import { requireValid } from "../run/validity";
import { judge } from "../run/verdicts";
import { standInsOf } from "../solver/stand-ins";
import { findFunction } from "../syntax/functions";
import type { ParsePython } from "../syntax/parser";
import { partsOf } from "../syntax/source";
import { claimIn } from "../test-file/docstring";
import { testsIn } from "../test-file/test-functions";
import { SOLVER, type SuiteKey, slotsLeft } from "./plan";

interface ExperimentDependencies extends Omit<RunContext, "project" | "tests"> {
  z3?: Z3;
  files: ProjectFile[];
  /** Not needed for the solver alone. */
  llm?: Llm;
  /** The solver's budget for each suite. */
  seconds: number;
  onExchange?: (exchange: Exchange) => void;
}

type Written = Pick<Suite, "scores" | "exchanges"> & { run: Run; text: string };

/** Every suite starts alike: with the paper's minimal paths, and a test file that has only the user's stand-ins. */
async function contextFor(
  { sandbox, parse, files, signal }: ExperimentDependencies,
  key: SuiteKey,
): Promise<TrialContext> {
  const textOf = (path: string): string => files.find((file) => file.path === path)?.text ?? "";
  await requireValid(sandbox, key.file, textOf(key.file), signal);
  const module = parse(textOf(key.file));
  const focal = findFunction(module.functions, key.function);
  const analysis = focal
    ? tryAnalysis(module, focal, { criterion: "minimal" })
    : `${key.file} has no function ${key.function}.`;
  if (typeof analysis === "string") throw new CannotRun(analysis);
  const path = testsPathFor(describeProject(files, key.file));
  const standIns = standInsOf(parse, textOf(path));
  const project = describeProject(withFile(files, path, standIns), key.file);
  return { sandbox, parse, project, analysis, signal, tests: { path, read: () => standIns } };
}

async function bySolver(
  { z3, seconds }: ExperimentDependencies,
  context: TrialContext,
  key: SuiteKey,
): Promise<Written> {
  const { parse, analysis, tests } = context;
  const { run, text, proofs } = await generateTests({
    ...context,
    z3,
    seconds,
    module: analysis.module,
    analyses: [analysis],
    tests: inMemoryTestsFile(tests.path, tests.read()),
    useSolver: true,
    // The strategies write one test for each path too.
    pathsOnly: true,
    seed: key.generation - 1,
  });
  const file = parse(text);
  const scores = judge(analysis, run, file, proofs).tests.map(({ test, callsFocal, stray }) => {
    const source = file.functions.find(({ shortName }) => shortName === test.name)?.node.text ?? "";
    const isForPath = claimIn(parse, source) !== undefined;
    const followed = isForPath ? callsFocal && !stray : undefined;
    return { passed: test.outcome === "passed", callsFocal, followed };
  });
  return { run, text, scores, exchanges: [] };
}

async function byLlm(
  { llm, z3, seconds, onStatus, onExchange }: ExperimentDependencies,
  context: TrialContext,
  key: SuiteKey,
): Promise<Written> {
  const strategy = STRATEGIES.find((each) => each === key.strategy);
  if (!strategy || !llm) throw new CannotRun(`The strategy ${key.strategy} cannot be run here.`);
  await requireImportable(context);
  const exchanges = new Map<string, Exchange>();
  const note = (exchange: Exchange): void => {
    exchanges.set(exchange.title, exchange);
    onExchange?.(exchange);
  };
  const conversation = { ...context, llm, onStatus, onExchange: note };
  const prover = { z3, seconds, proofs: [] };
  const attempts = await promptFor(conversation, strategy, context.analysis.paths, prover);
  const runnable = attempts.flatMap(({ candidate, problem }) => (candidate && !problem ? [candidate] : []));
  return {
    ...(await runApart(context, runnable)),
    scores: attempts.flatMap((attempt) => scoresOf(context.parse, attempt)),
    exchanges: [...exchanges.values()],
  };
}

/** Writes and scores the suites that the experiment still lacks, and hands it over after each. */
export async function runExperiment(
  dependencies: ExperimentDependencies,
  begun: Experiment,
  onProgress: (experiment: Experiment) => void,
): Promise<Experiment> {
  let experiment = begun;
  const keys = slotsLeft(begun);
  for (const key of keys) {
    const step = `Suite ${experiment.suites.length + 1} of ${begun.suites.length + keys.length}, ${key.strategy}`;
    const onStatus = (status: string): void => dependencies.onStatus?.(`${step}. ${status}`);
    onStatus(`Testing ${key.function}`);
    const context = await contextFor(dependencies, key);
    const write = key.strategy === SOLVER ? bySolver : byLlm;
    const { run, text, ...record } = await write({ ...dependencies, onStatus }, context, key);
    const { figures } = judge(context.analysis, run, dependencies.parse(text));
    const suite = { ...key, ...record, ...figures, testFile: text };
    experiment = { ...experiment, suites: [...experiment.suites, suite] };
    onProgress(experiment);
  }
  return experiment;
}

/** A score for each test function. A reply that held none counts as one test that failed. */
function scoresOf(parse: ParsePython, attempt: TestAttempt): Score[] {
  const { candidate, path, verdicts } = attempt;
  const byFunction = groupBy(verdicts, ({ test }) => test.name.replace(/\[.*/s, ""));
  const written = partsOf(parse(candidate?.source ?? "").root).flatMap(testsIn).length;
  const groups =
    verdicts.length > 0 ? [...byFunction.values()] : Array.from({ length: Math.max(1, written) }, () => []);
  return groups.map((cases) => {
    const one = { ...attempt, verdicts: cases };
    return { passed: passes(one), callsFocal: callsFocal(one), followed: path && follows(one, path) };
  });
}
