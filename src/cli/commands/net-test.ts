import { existsSync, statSync } from "node:fs";
import { type Command, Option } from "commander";
import { UserError } from "../../base/errors";
import { BUILT_IN_RACES, builtInRace } from "../../examples/races";
import type { CheckedNet } from "../../nets/check";
import { NetError } from "../../nets/net";
import { DEFAULT_LLM_SECONDS, DEFAULT_SCENARIOS } from "../../races/llm/concretise/llm-search";
import { buildScenario } from "../../races/scenarios/build";
import { type ApiModel, readApiModel } from "../../races/scenarios/model";
import type { Scenario } from "../../races/scenarios/scenario";
import { nothingRan, testNameOf } from "../../races/search/findings";
import { DEFAULT_RACE_SECONDS, searchRaces } from "../../races/search/search";
import type { RaceReport } from "../../races/search/types";
import { addPackageOption, numberWhere, subcommand } from "../flags";
import { addLlmOptions, addRepairsOption } from "../llm-flags";
import { racesAsJson, racesAsText } from "../race-report";
import type { TargetFlags } from "../races/flags";
import { type CommandTarget, openTarget } from "../races/open-target";
import { type CommandReport, type ConcretiseFlags, searchWithLlm } from "../races/with-llm";

const PROGRESS_MILLISECONDS = 5000;
const BUILT_IN_NAMES = BUILT_IN_RACES.map(({ name }) => name).join(", ");

interface Flags extends TargetFlags, ConcretiseFlags {
  with: "adapter" | "llm";
  json?: boolean;
}

type OpenNet = (name: string) => { net: CheckedNet; notes: string[] };

function namesOf(model: ApiModel, { failures }: RaceReport): string[] {
  const names = failures.map((failure) => testNameOf(model, failure));
  return names.map((name, at) => {
    const before = names.slice(0, at).filter((other) => other === name).length;
    return before > 0 ? `${name}_${before + 1}` : name;
  });
}

async function search(
  model: ApiModel,
  target: CommandTarget,
  first: Scenario[],
  flags: Flags,
): Promise<RaceReport> {
  // The budget is for the search, and not for starting Python or compiling.
  await target.executor([]);
  let shown = performance.now();
  const report = await searchRaces(model, target.executor, {
    seconds: flags.budget,
    seed: flags.seed,
    leastRuns: target.leastRuns,
    first,
    onProgress({ runs, verdicts }) {
      if (performance.now() - shown < PROGRESS_MILLISECONDS) return;
      shown = performance.now();
      console.error(`${runs.toLocaleString("en")} runs, ${verdicts.semanticFailure} failed...`);
    },
  });
  if (report.runs === 0) throw nothingRan(report);
  return report;
}

function present(model: ApiModel, target: CommandTarget, report: CommandReport, { out, json }: Flags): void {
  const { llm } = report;
  const names = namesOf(model, report);
  const paths = names.map(target.testPath);
  if (out) for (const [at, failure] of report.failures.entries()) target.write(out, failure, names[at] ?? "");
  if (json) console.log(JSON.stringify({ ...racesAsJson(report, paths), llm: llm?.json }));
  else console.log(racesAsText(model, report, paths, out) + (llm ? `\n${llm.text}` : ""));
  if (llm?.fault) throw llm.fault;
  const [error] = report.errors;
  if (report.failures.length > 0) process.exitCode = 1;
  else if (error) throw new UserError(`The adapter could not drive the subject. ${error.verdict.message}`);
}

/** Before the search, so that a typo does not cost its results. */
function checkPaths(name: string, { out }: Flags): void {
  if (!builtInRace(name) && !existsSync(name))
    throw new UserError(`${name} is neither a file nor a built-in net: ${BUILT_IN_NAMES}.`);
  if (/\.(py|rs)$/i.test(name))
    throw new UserError(
      `${name} is code, and not a net. Give it as --subject, after a net's file or one of: ${BUILT_IN_NAMES}.`,
    );
  if (out && existsSync(out) && !statSync(out).isDirectory())
    throw new UserError(`--out takes a folder, and ${out} is a file.`);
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
    present(model, target, report, flags);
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
      "--budget <seconds>",
      `how long to search: ${DEFAULT_RACE_SECONDS}, or ${DEFAULT_LLM_SECONDS} with an LLM, unless given`,
      numberWhere((seconds) => seconds > 0 && seconds < Infinity, "a positive number"),
    )
    .option(
      "--seed <n>",
      "another seed gives other scenarios",
      numberWhere(Number.isSafeInteger, "a whole number"),
      0,
    )
    .option("--out <dir>", "write a stand-alone test there for each failure")
    .option("--run-native", "compile and run Rust that is not built in; it has no sandbox");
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
