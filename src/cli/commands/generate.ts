import { existsSync } from "node:fs";
import { type Command, Option } from "commander";
import { CannotRun, UserError } from "../../base/errors";
import { counted } from "../../base/text/plurals";
import type { Exchange } from "../../llm/exchange";
import { describeUsage } from "../../llm/meter";
import { generateTests } from "../../paths/generate/generate";
import { GENERATORS } from "../../paths/generate/job";
import { DEFAULT_STRATEGY, NOT_ASKED, STRATEGIES, type Strategy } from "../../paths/prompting/strategies";
import { inMemoryTestsFile } from "../../paths/run/context";
import { requireValid } from "../../paths/run/validity";
import { isStub } from "../../paths/syntax/redefinitions";
import { carryOver } from "../../paths/test-file/carry-over";
import { isSameFile, readPython, warnIfNotImportable } from "../files";
import { addLlmOptions, type LlmFlags, openLlm } from "../llm-flags";
import { changesToJson, changesToText } from "../paths/changes";
import { refuseOverwriting } from "../paths/findings";
import { printRun } from "../paths/report";
import { loadProject } from "../project";
import { ownTestsOf } from "../project-folders";
import { type AnalysisFlags, analysingCommand, withFunctions } from "./analysing";
import { addSearchOptions, limitsOf, type SearchFlags, saveTestFile, statusPrinter } from "./searching";

interface GenerateFlags extends AnalysisFlags, LlmFlags, SearchFlags {
  with: (typeof GENERATORS)[number];
  out?: string;
  stub?: boolean;
  alone?: boolean;
  update?: boolean;
  rewrite?: boolean;
  pathsOnly?: boolean;
  strategy: Strategy;
}

/** Does the work with a signal that Ctrl-C aborts. A second Ctrl-C ends the process at once. */
async function interruptible<T>(work: (signal: AbortSignal) => Promise<T>): Promise<T> {
  const controller = new AbortController();
  const abort = (): void => controller.abort();
  process.once("SIGINT", abort);
  try {
    return await work(controller.signal);
  } finally {
    process.off("SIGINT", abort);
  }
}

async function generateCommand(file: string, flags: GenerateFlags): Promise<void> {
  const { out, update = false } = flags;
  refuseOverwriting(out, file);
  if (!out && (update || flags.rewrite))
    throw new UserError(`--${update ? "update" : "rewrite"} needs --out, the test file to change.`);
  const llm = flags.with === "solver" ? undefined : await openLlm(flags);
  if (!llm && (flags.provider || flags.baseUrl || flags.model))
    console.error("The LLM is not used without --with llm or --with both.");
  const exchanges = new Map<string, Exchange & { function: string }>();
  await withFunctions(file, flags, async (all) => {
    const callable = all.analyses.filter(({ focal }) => !isStub(focal.node));
    const opened = callable.length > 0 ? { ...all, analyses: callable } : all;
    const { parse, sandbox } = opened;
    const suite = flags.alone ? [] : ownTestsOf(file).filter((each) => !out || !isSameFile(each, out));
    const { project, testsPath } = loadProject(parse, file, out && existsSync(out) ? out : undefined, suite);
    if (suite.length > 0)
      console.error(
        `The project has ${counted(suite.length, "test file")} for it. Only what they miss is added, unless you give --alone.`,
      );
    await opened.environment.packagesFor(project);
    const onDisk = (): string => (out && existsSync(out) ? readPython(out) : "");
    const base = onDisk();
    const tests = inMemoryTestsFile(testsPath, base);
    const notes: string[] = [];

    /** The file is written once, so it is whole or as it was. Its owner may have saved it meanwhile. */
    const saveTests = async (): Promise<boolean> => {
      if (!out || (tests.read() === base && existsSync(out))) return false;
      const edited = onDisk();
      const joined = carryOver(parse, project, { base, generated: tests.read(), edited });
      await requireValid(sandbox, out, joined).catch((error: unknown) => {
        if (edited === base || !(error instanceof CannotRun)) throw error;
        throw new UserError(
          `${out} was edited meanwhile and is not valid Python now, so no test was added to it.`,
        );
      });
      if (onDisk() !== edited) return saveTests();
      saveTestFile(out, joined);
      return true;
    };

    const tested = await interruptible(async (signal) => {
      try {
        return await generateTests({
          ...opened,
          project,
          llm: llm && {
            model: llm.model,
            strategy: flags.strategy,
            onExchange: (exchange, name) =>
              exchanges.set(`${name} ${exchange.title}`, { function: name, ...exchange }),
          },
          tests,
          useSolver: flags.with !== "llm",
          stub: flags.stub || opened.environment.unavailable.size > 0,
          update,
          rewrite: flags.rewrite,
          pathsOnly: flags.pathsOnly,
          ...limitsOf(flags),
          signal,
          onStatus: statusPrinter(),
          onNote: (note) => {
            const said = note.endsWith(NOT_ASKED) ? `${note} --rewrite asks all the same.` : note;
            notes.push(said);
            console.error(said);
          },
        });
      } catch (error) {
        // An LLM's tests are paid for, and may run at home though they cannot here.
        const isWorthKeeping = tests.read() !== base && (signal.aborted || exchanges.size > 0);
        const isSaved = isWorthKeeping && (await saveTests());
        if (isSaved) console.error(`Wrote the tests so far to ${out}.`);
        if (!signal.aborted) throw error;
        console.error(`Stopped.${out && !isSaved ? ` ${out} was not written.` : ""}`);
        process.exitCode = 130;
        return undefined;
      }
    });
    if (!tested) return;
    const isSaved = await saveTests().catch((error: unknown) => {
      // An LLM's tests are paid for, and cannot be made again.
      if (exchanges.size > 0 && !flags.json) console.log(tests.read());
      throw error;
    });
    if (!out && !flags.json) console.log(tests.read());
    const { fault, updates = [] } = tested;
    const record = llm && {
      model: llm.name,
      strategy: flags.strategy,
      usage: llm.usage(),
      exchanges: [...exchanges.values()],
      fault: fault?.message,
    };
    printRun(opened, tested, flags, {
      testFile: tests.read(),
      notes,
      changes: changesToJson(updates, update),
      llm: record,
    });
    if (updates.length > 0 && !flags.json) console.log(`\n${changesToText(updates, file, update)}`);
    if (updates.length > 0 && !update) process.exitCode = 1;
    if (llm) console.error(`${llm.name}: ${describeUsage(llm.usage())}.`);
    if (isSaved)
      console.error(`Wrote ${out}. Generated tests expect what the code does today, bugs included.`);
    else if (out) console.error(`${out} stays as it is.`);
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
    .option("--out <tests>", "the test file to add to; the tests that are in it stay")
    .option("--update", "accept that the code now behaves otherwise than the generated tests say")
    .option("--rewrite", "write the generated tests anew, even those that still pass")
    .option("--paths-only", "one test for each path or requirement, and none for boundaries or mutants")
    .option("--alone", "write tests as if the project had no others")
    .option("--stub", "put stand-ins in place of missing imports and undefined names")
    .addOption(
      new Option("--strategy <name>", "how the LLM is prompted")
        .choices(STRATEGIES)
        .default(DEFAULT_STRATEGY),
    );
  addLlmOptions(addSearchOptions(command)).action(generateCommand);
}
