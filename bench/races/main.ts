// Real faults and mechanical mutants, under shaped schedules and under random ones.

import { cpus } from "node:os";
import { Command, Option } from "commander";
import { findNativePython } from "../../scripts/versions.js";
import { startSandbox } from "../../src/cli/assets";
import { canRunThreads } from "../../src/runtime/node/host";
import { hasCargo } from "../../test/cargo";
import { alarmsTable, faultsTable } from "./faults";
import { WAYS } from "./hunting";
import { type MutantOptions, mutantsTable } from "./mutants";
import { threadsTable } from "./threads";

const TABLES = ["faults", "mutants", "threads", "alarms"];

const flags = new Command()
  .addOption(new Option("--tables <names...>", "which tables").choices(TABLES).default(TABLES))
  .addOption(new Option("--ways <names...>", "which searches").choices(WAYS).default(WAYS))
  .option("--mutants <n>", "how many to draw for each subject", Number, 8)
  .option("--runs <n>", "how many runs a mutant gets, in each way", Number, 1000)
  .option("--seeds <n>", "how many searches each real fault gets", Number, 10)
  .option("--seed <n>", "the first seed; it also draws the mutants", Number, 0)
  .option("--only <net>", "a part of a net's name, such as queue")
  .option("--tokio", "only the nets of Tokio")
  .option("--threads", "only the races between threads")
  .parse()
  .opts<MutantOptions & { tables: string[]; seeds: number; tokio?: boolean; threads?: boolean }>();

const tables = flags.threads ? ["threads"] : flags.tokio ? ["faults", "alarms"] : flags.tables;
const seeds = Array.from({ length: flags.seeds }, (_, index) => flags.seed + index);
const sandbox = startSandbox();

console.log(`${cpus().length} x ${cpus()[0]?.model}, Node ${process.version}`);
if (tables.includes("faults"))
  await faultsTable(sandbox, seeds, flags.ways, flags.tokio ? "tokio" : flags.only);
if (tables.includes("mutants")) await mutantsTable(sandbox, flags);
if (tables.includes("threads")) {
  const python = findNativePython();
  if (python && canRunThreads()) await threadsTable(sandbox, python, flags.seeds);
  else console.log("\nThreads were not run: they need Node 24 or later, and a native Python 3.14.");
}
if (tables.includes("alarms") && hasCargo) await alarmsTable(sandbox, seeds);
sandbox.close();
