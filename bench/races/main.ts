// Real faults and mechanical mutants, under shaped schedules and under random ones.

import { readFileSync } from "node:fs";
import { cpus } from "node:os";
import { join } from "node:path";
import { Command } from "commander";
import { ROOT } from "../../scripts/steps.js";
import { findNativePython } from "../../scripts/versions.js";
import { seededRandom } from "../../src/base/random";
import { loadParser, startSandbox } from "../../src/cli/assets";
import { type BuiltInRace, builtInRaces } from "../../src/examples/races/catalogue";
import { readNetFile } from "../../src/nets/file";
import { type Mutant, mutantsOf } from "../../src/paths/mutation/mutants";
import { pythonExecutor } from "../../src/races/backends/tasks/python";
import type { Trace } from "../../src/races/oracle/trace";
import { rankedScenarios } from "../../src/races/scenarios/derive";
import { type ApiModel, readApiModel } from "../../src/races/scenarios/model";
import { searchRaces } from "../../src/races/search/search";
import type { Executor, SearchOptions, Trial } from "../../src/races/search/types";
import { canRunThreads } from "../../src/runtime/node/host";
import { hasCargo } from "../../test/cargo";
import { randomSchedule } from "../../test/random-schedule";
import { oldLocks, ownSource, rightSubjects, type Subject } from "./subjects";
import { header, median, row } from "./table";
import { threadsTable } from "./threads";
import { tokioTable } from "./tokio";

/** They only describe an object, and no net speaks of that. */
const DESCRIBERS = /\.(__repr__|__str__|_format)$/;
const KINDS = ["shaped", "random"] as const;
const REAL_SECONDS = 30;

const flags = new Command()
  .option("--mutants <n>", "how many to draw for each subject", Number, 8)
  .option("--runs <n>", "how many runs a mutant gets, under each kind of schedule", Number, 2000)
  .option("--seeds <n>", "how many searches each real fault gets", Number, 3)
  .option("--seed <n>", "draws other mutants", Number, 0)
  .option("--only <title>", "one subject, such as Queue")
  .option("--tokio", "only the faults of Tokio")
  .option("--threads", "only the races between threads")
  .parse()
  .opts<{
    mutants: number;
    runs: number;
    seeds: number;
    seed: number;
    only?: string;
    tokio?: boolean;
    threads?: boolean;
  }>();

const parse = await loadParser();
const sandbox = startSandbox();
const races = builtInRaces((file) => readFileSync(join(ROOT, "src/examples/races", file), "utf8"));

function open(name: string): { race: BuiltInRace; model: ApiModel; executorOf: (text: string) => Executor } {
  const race = races.find((each) => each.name === name);
  if (!race) throw new Error(`There is no net ${name}.`);
  const model = readApiModel(readNetFile(name, new TextEncoder().encode(race.netText)).net);
  const executorOf = (text: string) =>
    pythonExecutor(sandbox, model, {
      ...race.binding,
      files: [{ path: "tested.py", text }],
      subject: "tested.py",
    });
  return { race, model, executorOf };
}

/** The runs and the seconds to the first failure, if there is one. */
async function hunt(model: ApiModel, executor: Executor, options: SearchOptions) {
  const start = performance.now();
  const { failures, runs } = await searchRaces(model, executor, {
    ...options,
    secondsAfterFailure: 0,
    skipsShrinking: true,
  });
  return { foundAt: failures[0]?.foundAt, runs, seconds: (performance.now() - start) / 1000 };
}

async function realFaults(): Promise<void> {
  header("Fault", "Schedules", "Found", "Median runs", "Most seconds");
  for (const [title, net, text] of [
    ["Barrier 3.14", "asyncio-barrier", ownSource("locks.py")],
    ["Semaphore 3.10.4", "asyncio-semaphore", oldLocks("3.10.4")],
    ["Condition 3.12", "asyncio-condition", oldLocks("3.12")],
  ] as const) {
    if (!text) row(title, "not run: it needs micromamba", "", "", "");
    for (const schedules of text ? KINDS : []) {
      const sample = schedules === "random" ? randomSchedule : undefined;
      const results = [];
      for (let seed = 0; seed < flags.seeds; seed++) {
        const { model, executorOf } = open(net);
        results.push(await hunt(model, executorOf(text ?? ""), { seconds: REAL_SECONDS, seed, sample }));
      }
      const found = results.flatMap(({ foundAt }) => foundAt ?? []);
      const most = Math.max(...results.map(({ seconds }) => seconds));
      row(title, schedules, `${found.length} of ${results.length}`, median(found), most.toFixed(1));
    }
  }
}

function drawMutants({ text, classes }: Subject): Mutant[] {
  const module = parse(text);
  const dice = seededRandom(flags.seed);
  return module.functions
    .filter(({ name }) => classes.includes(name.split(".")[0] ?? "") && !DESCRIBERS.test(name))
    .flatMap((focal) => mutantsOf(module, focal))
    .map((mutant) => ({ mutant, lot: dice() }))
    .sort((a, b) => a.lot - b.lot)
    .slice(0, flags.mutants)
    .map(({ mutant }) => mutant);
}

/** What callers got and observers gave, without the ticks or the order in which calls ended. */
function behaviourOf(trace: Trace): string {
  const seen = trace.flatMap((mark) => (mark.kind === "end" ? `${mark.event} ${mark.text}` : []));
  const looks = trace.slice(trace.findLastIndex(({ kind }) => kind === "idle")).map(({ text }) => text);
  return [...seen.sort(), ...looks].join();
}

async function behaviours(executor: Executor, trials: Trial[]): Promise<string> {
  return (await executor(trials)).map(behaviourOf).join("\n");
}

interface Tally {
  mutants: number;
  changed: number;
  /** For each mutant, the runs to its first failure. */
  found: Record<(typeof KINDS)[number], number[]>;
}

function tallyRow(title: string, { mutants, changed, found }: Tally, alarms: string): void {
  const mean = (numbers: number[]) =>
    Math.round(numbers.reduce((sum, each) => sum + each, 0) / numbers.length);
  const cells = KINDS.flatMap((kind) => [
    `${found[kind].length} (${Math.round((100 * found[kind].length) / changed)}%)`,
    `${median(found[kind])} / ${mean(found[kind])}`,
  ]);
  row(title, mutants, changed, ...cells, alarms);
}

async function mutantsTable(): Promise<void> {
  header(
    "Subject",
    "Mutants",
    "Change behaviour",
    ...KINDS.flatMap((kind) => [`Caught, ${kind}`, "Runs, median / mean"]),
    "Alarms unmutated",
  );
  const newTally = (): Tally => ({ mutants: 0, changed: 0, found: { shaped: [], random: [] } });
  const total = newTally();
  const survivors: string[] = [];
  const clean = { runs: 0, seconds: 0, alarms: 0 };
  for (const subject of rightSubjects().filter(({ title }) => title === (flags.only ?? title))) {
    const { model, executorOf } = open(subject.net);
    const options = { seconds: Infinity, maxRuns: flags.runs };
    const original = await hunt(model, executorOf(subject.text), options);
    const alarms = original.foundAt === undefined ? 0 : 1;
    clean.runs += original.runs;
    clean.seconds += original.seconds;
    clean.alarms += alarms;
    // Whether a survivor changes behaviour is settled without the oracle, on scenarios that the search never ran.
    const dice = seededRandom(1);
    const trials = rankedScenarios(model, { count: flags.runs / 4, seed: 1000 }).flatMap((scenario) =>
      [1, 2, 3, 4].map(() => ({ scenario, schedule: randomSchedule(scenario, dice) })),
    );
    const expected = await behaviours(executorOf(subject.text), trials);
    const tally = newTally();
    for (const { text, line, description, before } of drawMutants(subject)) {
      const executor = executorOf(text);
      const shaped = (await hunt(model, executor, options)).foundAt;
      const random = (await hunt(model, executor, { ...options, sample: randomSchedule })).foundAt;
      const isChanged = (shaped ?? random) !== undefined || (await behaviours(executor, trials)) !== expected;
      for (const each of [tally, total]) {
        each.mutants++;
        each.changed += Number(isChanged);
        if (shaped) each.found.shaped.push(shaped);
        if (random) each.found.random.push(random);
      }
      const kind = isChanged ? "missed" : "no change seen";
      if (!shaped)
        survivors.push(
          `${kind}: ${subject.title}, line ${line}, \`${before.split("\n")[0]}\`: ${description}`,
        );
    }
    tallyRow(subject.title, tally, `${alarms}`);
  }
  tallyRow("All", total, `${clean.alarms}`);
  console.log(`\nOn the unmutated subjects: ${Math.round(clean.runs / clean.seconds)} runs a second.`);
  console.log(
    `\nNot caught under shaped schedules:\n${survivors
      .sort()
      .map((each) => `- ${each}`)
      .join("\n")}`,
  );
}

console.log(`${cpus().length} x ${cpus()[0]?.model}, Node ${process.version}`);
if (!flags.tokio && !flags.threads) {
  await sandbox.ready();
  if (flags.seeds > 0) await realFaults();
  if (flags.mutants > 0) await mutantsTable();
}
if (!flags.tokio && flags.seeds > 0) {
  const python = findNativePython();
  if (python && canRunThreads()) await threadsTable(sandbox, python, flags.seeds);
  else console.log("\nThreads were not run: they need Node 24 or later, and a native Python 3.14.");
}
sandbox.close();
if (!hasCargo) console.log("\nTokio was not run: it needs cargo.");
else if (flags.seeds > 0 && !flags.threads)
  await tokioTable(open("tokio-mpsc").race, () => open("tokio-mpsc").model, flags.seeds);
