import { Command, CommanderError } from "commander";
import manifest from "../../package.json" with { type: "json" };
import { describeError, UserError } from "../base/errors";
import { addCheckCommand } from "./commands/check";
import { addCompareCommand } from "./commands/compare";
import { addExerciseCommands } from "./commands/exercise";
import { addGenerateCommand } from "./commands/generate";
import { addGradeCommand } from "./commands/grade";
import { addLinkCommand } from "./commands/link";
import { addLogicCommand } from "./commands/logic";
import { addNetCommands } from "./commands/net";
import { addPathsCommand } from "./commands/paths";
import { addRacesCommand } from "./commands/races";
import { addRunCommand } from "./commands/run";
import { addTidyCommand } from "./commands/tidy";
import { fileError } from "./files";
import { numberWhere } from "./flags";
import { addPartOptions } from "./link-parts";
import { replaceFetch } from "./network";
import { serveCommand } from "./serve";
import { failOnShortWrite, printOnlyText } from "./terminal";

const program = addPartOptions(new Command("pathwise"))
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
    throw new UserError(`There is no command ${file}. Use one of ${names}, or give one file to open.`);
  });

addPathsCommand(program);
addGenerateCommand(program);
addRunCommand(program);
addLogicCommand(program);
addCheckCommand(program);
addCompareCommand(program);
addRacesCommand(program);
addLinkCommand(program);
addTidyCommand(program);
addGradeCommand(program);
addExerciseCommands(program);
addNetCommands(program);

replaceFetch();
failOnShortWrite(process.stdout);
printOnlyText(process.stdout);
printOnlyText(process.stderr);
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  // A reader such as `head` may close the pipe early.
  if (error.code === "EPIPE") process.exit();
  console.error(`pathwise: ${fileError("write", "the output", error).message}`);
  process.exit(2);
});

try {
  await program.parseAsync();
} catch (error) {
  if (!(error instanceof CommanderError)) console.error(`pathwise: ${describeError(error)}`);
  // A bug of ours also prints its stack, for the report.
  if (!(error instanceof CommanderError || error instanceof UserError)) {
    console.error(error);
    // Node's own status, 1, would say that a test has failed. A runtime may still be up, so this does not wait.
    process.exit(2);
  }
  process.exitCode = error instanceof CommanderError && error.exitCode === 0 ? 0 : 2;
}
