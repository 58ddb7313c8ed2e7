import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { type Command, Option } from "commander";
import { DEFAULT_BUDGET_SECONDS, GENERATORS, generateTests } from "../../generate/generate";
import { connectLlm } from "../../llm/connect";
import type { Llm } from "../../llm/llm";
import { BadInput, loadProject, readPython, save } from "../files";
import { numberWhere } from "../flags";
import { type AnalysisFlags, analysingCommand, printRun, withFunctions } from "./analysing";

interface GenerateFlags extends AnalysisFlags {
  with: (typeof GENERATORS)[number];
  out?: string;
  stub?: boolean;
  budget: number;
  seed: number;
  baseUrl?: string;
  model?: string;
}

async function llmFor({ with: generator, baseUrl, model }: GenerateFlags): Promise<Llm | undefined> {
  if (generator === "solver") return undefined;
  if (!baseUrl || !model)
    throw new BadInput(`--with ${generator} needs --base-url and --model, and any key in PATHWISE_API_KEY.`);
  return connectLlm({ baseUrl, model, key: process.env.PATHWISE_API_KEY ?? "" });
}

/** Shows each step once, without its running count. */
function statusPrinter(): (status: string) => void {
  let last = "";
  return (status) => {
    const [step = ""] = status.split(": ");
    if (step !== last) console.error(`${step}...`);
    last = step;
  };
}

async function generateCommand(file: string, flags: GenerateFlags): Promise<void> {
  const { out } = flags;
  if (out && resolve(out) === resolve(file))
    throw new BadInput("--out names the file under test. Choose another file for the tests.");
  const llm = await llmFor(flags);
  await withFunctions(file, flags, async (opened) => {
    const existing = out && existsSync(out) ? out : undefined;
    const { project, testsPath } = loadProject(opened.parse, file, existing);
    let text = existing ? readPython(existing) : "";
    const notes: string[] = [];
    const write = (changed: string): void => {
      text = changed;
      if (out) save(out, text);
    };
    const tested = await generateTests({
      ...opened,
      project,
      llm,
      tests: { path: testsPath, read: () => text, write },
      useSolver: flags.with !== "llm",
      stub: flags.stub,
      seconds: flags.budget,
      seed: flags.seed,
      onStatus: statusPrinter(),
      onNote: (note) => {
        notes.push(note);
        console.error(note);
      },
    });
    if (out && !existsSync(out)) save(out, text);
    if (!out && !flags.json) console.log(text);
    printRun(opened, tested, flags, { testFile: text, notes });
    if (out) console.error(`Wrote ${out}. Generated tests pin what the code does today, bugs included.`);
  });
}

export function addGenerateCommand(program: Command): void {
  analysingCommand(program, "generate", "write a test for each path, and run the tests")
    .addOption(
      new Option("--with <generator>", "what writes the tests").choices(GENERATORS).default("solver"),
    )
    .option("--out <tests>", "the test file to write; tests that you wrote or edited in it are kept")
    .option(
      "--budget <seconds>",
      "the longest search for each function",
      numberWhere((seconds) => seconds > 0 && seconds <= 86_400, "a positive number of seconds"),
      DEFAULT_BUDGET_SECONDS,
    )
    .option(
      "--seed <n>",
      "the same seed gives the same tests",
      numberWhere(Number.isSafeInteger, "a whole number"),
      0,
    )
    .option("--stub", "put stand-ins in place of missing imports and undefined names")
    .addOption(new Option("--strategy <name>", "how the LLM is prompted").choices(["symprompt"]))
    .option("--base-url <url>", "an OpenAI-compatible server; the key is read from PATHWISE_API_KEY")
    .option("--model <name>", "the model on that server")
    .action(generateCommand);
}
