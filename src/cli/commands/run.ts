import type { Command } from "commander";
import type { Analysis } from "../../paths/analysis";
import { mutantsOf } from "../../paths/mutation/mutants";
import { judgeMutants, type MutantVerdict } from "../../paths/mutation/run";
import { proveMissed } from "../../paths/proof/prover";
import { runTests, tracesOf } from "../../paths/run/run";
import { requireValid } from "../../paths/run/validity";
import { DEFAULT_BUDGET_SECONDS } from "../../paths/solver/effort";
import { readPython } from "../files";
import { addPackageOption } from "../flags";
import { type FunctionReport, hasFailed, printRun } from "../paths/report";
import { loadProject } from "../project";
import { isFolder } from "../project-folders";
import { type AnalysisFlags, analysingCommand, withFunctions } from "./analysing";

type Extra = FunctionReport["extra"];

function reportMutants(verdicts: MutantVerdict[]): Extra {
  const survivors = verdicts.filter(({ kill }) => !kill);
  const [killed, total] = [verdicts.length - survivors.length, verdicts.length];
  const signed = (sign: string, code: string): string[] =>
    code.split("\n").map((line) => `      ${sign} ${line}`);
  const listed = survivors.map(({ mutant: { key, line, description, before, after }, isUnreached }) => {
    return { key, line, description, before, after, reached: !isUnreached };
  });
  return {
    json: { mutants: { killed, total, survivors: listed } },
    lines: [
      `  Mutants: ${killed} of ${total} killed`,
      ...listed.flatMap(({ line, description, before, after, reached }) => [
        `    survived, line ${line}: ${description}${reached ? "" : " (no test runs this line)"}`,
        ...(reached ? [...signed("-", before), ...signed("+", after)] : []),
      ]),
    ],
  };
}

function runCommand(
  file: string,
  given: string[],
  flags: AnalysisFlags & { mutate?: boolean },
): Promise<void> {
  // One file's tests keep their own names. Among several, each is named with its file too.
  const testsFile = given.length === 1 ? given.find((path) => !isFolder(path)) : undefined;
  const tests = testsFile ? readPython(testsFile) : "";
  for (const path of given.filter((each) => !isFolder(each))) readPython(path);
  return withFunctions(file, flags, async (opened) => {
    if (testsFile) await requireValid(opened.sandbox, testsFile, tests);
    const { project, ...loaded } = loadProject(opened.parse, file, testsFile, testsFile ? [] : given);
    const testsPath = testsFile ? loaded.testsPath : "";
    const run = await runTests(opened.sandbox, project, testsPath);
    if (run.tests.length === 0)
      console.error(`pytest found no test in ${given.join(", ")}. A test's name starts with test_.`);
    // A function that no test calls is not what this run is about.
    const called = opened.analyses.filter(({ focal }) =>
      run.tests.some((test) => tracesOf(test, focal).length > 0),
    );
    const proofs = await proveMissed(opened.z3, called, run, opened.parse(tests), {
      parse: opened.parse,
      seconds: DEFAULT_BUDGET_SECONDS / 2,
      onNote: console.error,
    });
    const extras = new Map<Analysis, Extra>();
    for (const analysis of flags.mutate ? opened.analyses : []) {
      const { module, focal } = analysis;
      const mutants = mutantsOf(module, focal);
      console.error(`Running the mutants of ${focal.name}: ${mutants.length}`);
      const judging = { sandbox: opened.sandbox, project, testsPath, run };
      extras.set(analysis, reportMutants(await judgeMutants(judging, focal, mutants)));
    }
    printRun(opened, { run, text: tests, proofs }, flags, {}, extras);
    if (run.tests.some(hasFailed)) process.exitCode = 1;
  });
}

export function addRunCommand(program: Command): void {
  addPackageOption(analysingCommand(program, "run", "run tests, and report the paths that they follow"))
    .argument("<tests...>", "pytest files, or folders of them")
    .option("--mutate", "also run the passing tests against each function's mutants")
    .action(runCommand);
}
