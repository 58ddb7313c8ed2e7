// Prints what Find bugs reports on PyPI projects, for a reader to judge.

import { Command } from "commander";
import { CannotRun } from "../../src/base/errors";
import { loadParser } from "../../src/cli/assets";
import { tryAnalysis } from "../../src/paths/analysis";
import { findBugs } from "../../src/paths/bugs/search";
import { subjectsOf } from "../../src/paths/bugs/subjects";
import { DEFAULT_BUDGET_SECONDS } from "../../src/paths/solver/effort";
import { describeProject, type ProjectFile } from "../../src/project/project";
import { PYTHON } from "../solver/native";
import type { Tools } from "../solver/ours";
import { atEvenSteps, filesOf } from "../solver/subjects";
import { shareOut, startWorkers, stopWorkers } from "../solver/workers";

const FILES_OF_A_PROJECT = 2;
const FUNCTIONS_OF_A_FILE = 6;
const MAX_FILE_LENGTH = 150_000;
const NOT_THE_LIBRARY = /(^|[/_])(tests?|examples?|docs?|bin|setup|conftest)[/_.]/;

const program = new Command("npm run bench:reports --")
  .argument("<projects...>", "as pip names them")
  .option("--effort <times>", "how many times the usual work", "1")
  .option("--jobs <n>", "how many at a time", "1")
  .option("--seed <n>", "the search's seed", "0")
  .parse();
const flags = program.opts<Record<"effort" | "jobs" | "seed", string>>();

/** Gives the number of functions that it could judge. */
async function checkFile(
  tools: Tools,
  name: string,
  files: ProjectFile[],
  { path, text }: ProjectFile,
): Promise<number> {
  const [module, project] = [tools.parse(text), describeProject(files, path)];
  const analyses = module.functions
    .map((focal) => tryAnalysis(module, focal, { criterion: "minimal" }))
    .filter((each) => typeof each !== "string");
  const job = { ...tools, project, seconds: DEFAULT_BUDGET_SECONDS, effort: Number(flags.effort) };
  let judged = 0;
  tools.sandbox.renew();
  try {
    for (const analysis of atEvenSteps(subjectsOf(project, module, analyses).chosen, FUNCTIONS_OF_A_FILE)) {
      const { counterexamples, obstacle } = await findBugs(job, analysis);
      judged += Number(!obstacle);
      for (const { setUp, call, message, got } of counterexamples)
        console.log(
          `${name} ${path}:${analysis.focal.line}  ${[...setUp, call].join("; ")}  ${message}  ${got}`,
        );
    }
  } catch (error) {
    if (!(error instanceof CannotRun)) throw error;
  }
  return judged;
}

const workers = startWorkers(await loadParser(), flags);
const counts = await shareOut(workers, program.args, async (tools, name) => {
  const files = filesOf(PYTHON, name).filter(({ text }) => text.length < MAX_FILE_LENGTH);
  const longest = files
    .filter(({ path }) => path.endsWith(".py") && !NOT_THE_LIBRARY.test(path))
    .sort((a, b) => b.text.length - a.text.length);
  let judged = 0;
  for (const file of longest.slice(0, FILES_OF_A_PROJECT))
    judged += await checkFile(tools, name, files, file);
  console.error(`${name}: ${judged} functions judged`);
  return judged;
});
stopWorkers(workers);
const total = counts.reduce((sum, count) => sum + count, 0);
console.log(`${total} functions of ${counts.filter(Boolean).length} projects were judged.`);
