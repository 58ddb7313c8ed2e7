import { existsSync } from "node:fs";
import { type Command, Option } from "commander";
import { UserError } from "../../base/errors";
import { BUILT_IN_RACES, builtInRace } from "../../examples/races";
import type { CheckedNet } from "../../nets/check";
import { NetError } from "../../nets/net";
import { DEFAULT_LLM_SECONDS, DEFAULT_SCENARIOS } from "../../races/llm/concretise/llm-search";
import { buildScenario } from "../../races/scenarios/build";
import { readApiModel } from "../../races/scenarios/model";
import { DEFAULT_RACE_SECONDS } from "../../races/search/search";
import { addPackageOption, numberWhere, subcommand } from "../flags";
import { addLlmOptions, addRepairsOption } from "../llm-flags";
import type { TargetFlags } from "../races/flags";
import { type CommandTarget, openTarget } from "../races/open-target";
import { addSearchOptions, checkFolder, present, search, withStories } from "../races/searching";
import { type ConcretiseFlags, searchWithLlm } from "../races/with-llm";

const BUILT_IN_NAMES = BUILT_IN_RACES.map(({ name }) => name).join(", ");

interface Flags extends TargetFlags, ConcretiseFlags {
  with: "adapter" | "llm";
  json?: boolean;
}

type OpenNet = (name: string) => { net: CheckedNet; notes: string[] };

/** Before the search, so that a typo does not cost its results. */
function checkPaths(name: string, { out }: Flags): void {
  if (!builtInRace(name) && !existsSync(name))
    throw new UserError(`${name} is neither a file nor a built-in net: ${BUILT_IN_NAMES}.`);
  if (/\.(py|rs)$/i.test(name))
    throw new UserError(
      `${name} is code, and not a net. Give it as --subject, after a net's file or one of: ${BUILT_IN_NAMES}.`,
    );
  checkFolder(out);
}

async function testCommand(open: OpenNet, name: string, flags: Flags): Promise<void> {
  if (flags.with !== "llm" && (flags.provider || flags.baseUrl || flags.model))
    console.error("The LLM is not used without --with llm.");
  checkPaths(name, flags);
  const { net, notes } = open(name);
  for (const note of notes) console.error(note);
  let target: CommandTarget | undefined;
  try {
    const model = readApiModel(net);
    target = await openTarget(model, name, flags);
    const own = builtInRace(name)?.scripts.map((script) => buildScenario(model, script)) ?? [];
    const report = await (flags.with === "llm" ? searchWithLlm : search)(model, target, own, flags);
    present(model, target, await withStories(model, target, report), flags);
  } catch (error) {
    throw error instanceof NetError ? new UserError(`Cannot test ${name}. ${error.message}`) : error;
  } finally {
    target?.close();
  }
}

export function addNetTestCommand(net: Command, open: OpenNet): void {
  const command = addPackageOption(
    subcommand(net, "test", "derive scenarios from a net, and run them against a real API"),
  )
    .argument("<net>", `a net's file, or one of ${BUILT_IN_NAMES}`)
    .option("--subject <file>", "a module to test in place of the adapter's own, or tokio@VERSION")
    .option("--adapter <file>", "the adapter, if it is not NET_adapter.py or .rs beside the net")
    .option("--variant <name>", "switch on one fault of a built-in subject")
    .addOption(
      new Option("--with <maker>", "what makes the tests").choices(["adapter", "llm"]).default("adapter"),
    )
    .option(
      "--threads",
      "run each call in a thread; this is the default if the code imports threading and not asyncio",
    )
    .option("--run-native", "compile and run Rust that is not built in; it has no sandbox");
  addSearchOptions(
    command,
    `how long to search: ${DEFAULT_RACE_SECONDS}, or ${DEFAULT_LLM_SECONDS} with an LLM, unless given`,
  );
  addRepairsOption(addLlmOptions(command)).option(
    "--scenarios <n>",
    "how many scenarios the LLM writes a test for",
    numberWhere((n) => Number.isInteger(n) && n >= 1 && n <= 1000, "from 1 to 1000"),
    DEFAULT_SCENARIOS,
  );
  command.action((name: string, flags: Flags) => {
    const usual = flags.with === "llm" ? DEFAULT_LLM_SECONDS : DEFAULT_RACE_SECONDS;
    return testCommand(open, name, { ...flags, budget: flags.budget ?? usual });
  });
}
