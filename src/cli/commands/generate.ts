import { existsSync } from "node:fs";
import { type Command, Option } from "commander";
import { DEFAULT_BUDGET_SECONDS, GENERATORS, generateTests } from "../../generate/generate";
import { DEFAULT_STRATEGY, STRATEGIES, type Strategy } from "../../generate/strategies";
import { describeUsage } from "../../llm/meter";
import type { Exchange } from "../../llm/records";
import { BadInput, isSameFile, readPython, save, warnIfNotImportable } from "../files";
import { numberWhere } from "../flags";
import { addLlmOptions, type LlmFlags, openLlm } from "../llm-flags";
import { loadProject } from "../project";
import { type AnalysisFlags, analysingCommand, withFunctions } from "./analysing";
import { printRun } from "./printing";

interface GenerateFlags extends AnalysisFlags, LlmFlags {
  with: (typeof GENERATORS)[number];
  out?: string;
  stub?: boolean;
  budget: number;
  seed: number;
  strategy: Strategy;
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
  if (out && isSameFile(out, file))
    throw new BadInput("--out names the file under test. Choose another file for the tests.");
  const llm = flags.with === "solver" ? undefined : await openLlm(flags);
  if (!llm && (flags.provider || flags.baseUrl || flags.model))
    console.error("The LLM is not used without --with llm or --with both.");
  const exchanges = new Map<string, Exchange & { function: string }>();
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
      llm: llm && {
        model: llm.model,
        strategy: flags.strategy,
        onExchange: (exchange, name) =>
          exchanges.set(`${name} ${exchange.title}`, { function: name, ...exchange }),
      },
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
    const { fault } = tested;
    const record = llm && {
      model: llm.name,
      strategy: flags.strategy,
      usage: llm.usage(),
      exchanges: [...exchanges.values()],
      fault: fault?.message,
    };
    printRun(opened, tested, flags, { testFile: text, notes, llm: record });
    if (llm) console.error(`${llm.name}: ${describeUsage(llm.usage())}.`);
    if (out) console.error(`Wrote ${out}. Generated tests pin what the code does today, bugs included.`);
    warnIfNotImportable(file);
    // A cap is the user's own wish, like the solver's budget.
    if (fault?.kind === "cap") console.error(fault.message);
    else if (fault) throw fault;
  });
}

export function addGenerateCommand(program: Command): void {
  const command = analysingCommand(program, "generate", "write a test for each path, and run the tests")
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
    .addOption(
      new Option("--strategy <name>", "how the LLM is prompted")
        .choices(STRATEGIES)
        .default(DEFAULT_STRATEGY),
    );
  addLlmOptions(command).action(generateCommand);
}
