import type { Command } from "commander";
import { DEFAULT_BUDGET_SECONDS } from "../../generate/generate";
import { proveMissed } from "../../judge/prover";
import { runTests } from "../../judge/run";
import { requireValid } from "../../judge/source";
import { loadProject, readPython } from "../files";
import { type AnalysisFlags, analysingCommand, hasFailed, printRun, withFunctions } from "./analysing";

function runCommand(file: string, testsFile: string, flags: AnalysisFlags): Promise<void> {
  const tests = readPython(testsFile);
  return withFunctions(file, flags, async (opened) => {
    await requireValid(opened.sandbox, testsFile, tests);
    const { project, testsPath } = loadProject(opened.parse, file, testsFile);
    const run = await runTests(opened.sandbox, project, testsPath);
    if (run.tests.length === 0)
      console.error(`pytest found no test in ${testsFile}. A test's name starts with test_.`);
    // A function that no test calls is not what this run is about.
    const called = opened.analyses.filter(({ focal }) =>
      run.tests.some(({ traces }) => traces.some((trace) => trace.function === focal.line)),
    );
    const proofs = await proveMissed(opened.z3, called, run, opened.parse(tests), {
      seconds: DEFAULT_BUDGET_SECONDS / 2,
      onNote: console.error,
    });
    printRun(opened, { run, text: tests, proofs }, flags);
    if (run.tests.some(hasFailed)) process.exitCode = 1;
  });
}

export function addRunCommand(program: Command): void {
  analysingCommand(program, "run", "run tests, and report the paths that they follow")
    .argument("<tests>", "a pytest file")
    .action(runCommand);
}
