import { Command, CommanderError, InvalidArgumentError, Option } from "commander";
import manifest from "../../package.json" with { type: "json" };
import { DEFAULT_BUDGET_SECONDS, GENERATORS } from "../generate/generate";
import { CannotRun } from "../judge/run";
import { LlmError } from "../llm/llm";
import { CRITERIA } from "../paths/analysis";
import { RuntimeLost, RuntimeUnavailable } from "../sandbox/sandbox";
import { Unreadable } from "../workspace/schema";
import { generateCommand, linkCommand, pathsCommand, runCommand } from "./commands";
import { BadInput } from "./files";
import { serveCommand } from "./serve";

function numberWhere(isValid: (value: number) => boolean, expected: string): (text: string) => number {
  return (text) => {
    if (text.trim() === "" || !isValid(Number(text)))
      throw new InvalidArgumentError(`It must be ${expected}.`);
    return Number(text);
  };
}

const program = new Command("pathwise")
  .description("Path-guided testing for Python. With no command, serves the page.")
  .version(manifest.version)
  .exitOverride()
  .enablePositionalOptions()
  .argument("[file]", "a Python file to open in the page")
  .option(
    "--port <n>",
    "the port on loopback",
    numberWhere((port) => Number.isInteger(port) && port >= 0 && port < 65536, "a port number"),
  )
  .option("--no-open", "do not open a browser")
  .option("--json", "print one JSON value")
  .allowExcessArguments()
  .action((file: string | undefined, flags: Parameters<typeof serveCommand>[1], self: Command) => {
    // A mistyped command would otherwise be taken for the file, and its file for one too many.
    if (self.args.length <= 1) return serveCommand(file, flags);
    const names = self.commands.map((each) => each.name()).join(", ");
    throw new BadInput(`There is no command ${file}. Use one of ${names}, or give one file to open.`);
  });

function command(name: string, description: string): Command {
  return program
    .command(name)
    .description(description)
    .allowExcessArguments(false)
    .argument("<file>", "a Python file")
    .option("--function <name>", "a qualified name, such as Account.withdraw")
    .option("--json", "print one JSON value")
    .hook("preAction", (self) => {
      if (program.opts().json) self.setOptionValue("json", true);
    });
}

function analysing(name: string, description: string): Command {
  return command(name, description)
    .addOption(
      new Option("--criterion <name>", "the rule that picks the paths").choices(CRITERIA).default("minimal"),
    )
    .option("--split", "make a decision of each operand of `and`, `or` and conditional expressions");
}

analysing("paths", "list the paths of each function").action(pathsCommand);

analysing("generate", "write a test for each path, and run the tests")
  .addOption(new Option("--with <generator>", "what writes the tests").choices(GENERATORS).default("solver"))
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

analysing("run", "run tests, and report the paths that they follow")
  .argument("<tests>", "a pytest file")
  .action(runCommand);

command("link", "print a link that opens the file in the page")
  .option("--tests <tests>", "a pytest file to include")
  .option("--site <url>", "the page's address; without it, only the #... part is printed")
  .action(linkCommand);

// A reader such as `head` may close the pipe early.
process.stdout.on("error", () => process.exit());

try {
  await program.parseAsync();
} catch (error) {
  const isExpected = [BadInput, CannotRun, Unreadable, LlmError, RuntimeLost, RuntimeUnavailable].some(
    (kind) => error instanceof kind,
  );
  if (!isExpected && !(error instanceof CommanderError)) throw error;
  if (isExpected) console.error(`pathwise: ${(error as Error).message}`);
  process.exitCode = error instanceof CommanderError && error.exitCode === 0 ? 0 : 2;
}
