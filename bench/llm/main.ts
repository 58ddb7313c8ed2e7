import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Command, Option } from "commander";
import { UserError } from "../../src/base/errors";
import { loadParser, startSandbox, startZ3 } from "../../src/cli/assets";
import { save } from "../../src/cli/files";
import { numberWhere } from "../../src/cli/flags";
import { addLlmOptions, type LlmFlags, openLlm } from "../../src/cli/llm-flags";
import { replaceFetch } from "../../src/cli/network";
import type { Experiment } from "../../src/llm/records";
import { CONTESTANTS, changedSince, needsLlm, newExperiment } from "../../src/paths/experiment/plan";
import { runExperiment } from "../../src/paths/experiment/run";
import { DEFAULT_BUDGET_SECONDS } from "../../src/paths/solver/effort";
import type { ProjectFile } from "../../src/project/project";
import type { Sandbox } from "../../src/runtime/sandbox";
import type { Z3 } from "../../src/runtime/z3/z3";
import { newWorkspace, readWorkspace, writeWorkspaceFile } from "../../src/workspace/schema";
import { asExample } from "./example";
import { benchmarkSubjects, EXAMPLES, loadSubjects, SAMPLES, type Sample } from "./subjects";
import { tablesOf } from "./tables";

/** Plain conditions, a global table with exceptions, a helper that is called, a loop, and a class with state. */
const USUAL_SUBJECTS = [
  "triangles.py:classify",
  "durations.py:parse_duration",
  "leap_years.py:days_in_month",
  "searching.py:binary_search",
  "vending.py:VendingMachine.buy",
].map((each) => join(EXAMPLES, each));

interface Flags extends LlmFlags {
  strategies: string[];
  generations: number;
  out?: string;
  example?: string;
  sample?: Sample;
}

/** A run that was stopped goes on from its file. More generations or functions can be added to it. */
function resumed(fresh: Experiment, files: ProjectFile[], out: string | undefined): Experiment {
  const old =
    out && existsSync(out) ? readWorkspace(readFileSync(out, "utf8"), "file").experiment : undefined;
  if (!old) return fresh;
  const isPlanned = ({ file, function: name, strategy, generation }: Experiment["suites"][number]): boolean =>
    generation <= fresh.generations &&
    fresh.strategies.includes(strategy) &&
    fresh.subjects.some((each) => each.file === file && each.function === name);
  if (old.model !== fresh.model || changedSince(old, files).length > 0 || !old.suites.every(isPlanned))
    throw new UserError(`${out} holds another experiment. Choose another file.`);
  return { ...fresh, date: old.date, suites: old.suites };
}

async function benchmark(names: string[], flags: Flags, sandbox: Sandbox, z3: Z3): Promise<void> {
  const parse = await loadParser();
  const { subjects, files } = flags.sample
    ? await benchmarkSubjects(sandbox, parse, flags.sample)
    : loadSubjects(parse, names.length > 0 ? names : USUAL_SUBJECTS);
  const plan = { ...flags, subjects };
  const llm = needsLlm(plan) ? await openLlm(flags) : undefined;
  const begun = resumed(newExperiment(plan, llm?.name ?? "", files), files, flags.out);
  const workspace = newWorkspace(files, subjects[0]?.file ?? "", subjects[0]?.function);
  let shown = "";
  const onStatus = (status: string): void => {
    if (status !== shown) console.error(status);
    shown = status;
  };
  const dependencies = {
    sandbox,
    parse,
    z3,
    files,
    llm: llm?.model,
    seconds: DEFAULT_BUDGET_SECONDS,
    onStatus,
  };
  const experiment = await runExperiment(dependencies, begun, (soFar) => {
    if (flags.out)
      save(flags.out, writeWorkspaceFile({ ...workspace, view: "experiment", experiment: soFar }));
  });
  console.log(
    `Model: ${experiment.model || "none"}. Functions: ${subjects.length}. Generations: ${flags.generations}.`,
  );
  console.log(`
${tablesOf(experiment)}`);
  if (flags.example) save(flags.example, writeWorkspaceFile(asExample(experiment, files)));
}

const program = new Command("npm run bench:llm --")
  .description("Runs SymPrompt's experiment against an LLM, and prints its table.")
  .argument("[functions...]", "FILE.py or FILE.py:NAME; without any, five of the examples")
  .addOption(
    new Option("--sample <name>", "functions of SymPrompt's projects, in their place").choices(SAMPLES),
  )
  .addOption(new Option("--strategies <names...>", "the rows").choices(CONTESTANTS).default(CONTESTANTS))
  .option(
    "--generations <n>",
    "suites for each function and strategy",
    numberWhere((n) => Number.isInteger(n) && n >= 1 && n <= 100, "from 1 to 100"),
    1,
  )
  .option("--out <workspace>", "a workspace file with every prompt and reply; a stopped run goes on from it")
  .option("--example <workspace>", "the same without other people's source, for the page's examples");

replaceFetch();
await addLlmOptions(program)
  .action(async (names: string[], flags: Flags) => {
    const [sandbox, z3] = [startSandbox(), startZ3()];
    try {
      await benchmark(names, flags, sandbox, z3);
    } finally {
      sandbox.close();
      z3.close();
    }
  })
  .parseAsync()
  .catch((error: Error) => {
    console.error(error.message);
    process.exitCode = 2;
  });
