// Mechanical mutants of right subjects.

import { seededRandom } from "../../src/base/random";
import { loadParser } from "../../src/cli/assets";
import { type Mutant, mutantsOf } from "../../src/paths/mutation/mutants";
import type { Trace } from "../../src/races/oracle/trace";
import { rankedScenarios } from "../../src/races/scenarios/derive";
import type { Executor, Trial } from "../../src/races/search/types";
import type { Sandbox } from "../../src/runtime/sandbox";
import { randomSchedule } from "../../test/random-schedule";
import { hunt, type Way } from "./hunting";
import { openNet, pythonExecutorOf, rightSubjects, type Subject } from "./subjects";
import { header, row } from "./table";

/** They only describe an object, and no net speaks of that. */
const DESCRIBERS = /\.(__repr__|__str__|_format)$/;

export interface MutantOptions {
  mutants: number;
  runs: number;
  seed: number;
  ways: Way[];
  only?: string;
}

async function drawMutants({ text, classes }: Subject, { seed, mutants }: MutantOptions): Promise<Mutant[]> {
  const module = (await loadParser())(text);
  const dice = seededRandom(seed);
  return module.functions
    .filter(({ name }) => classes.includes(name.split(".")[0] ?? "") && !DESCRIBERS.test(name))
    .flatMap((focal) => mutantsOf(module, focal))
    .map((mutant) => ({ mutant, lot: dice() }))
    .sort((a, b) => a.lot - b.lot)
    .slice(0, mutants)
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

/** Each result has, for a mutant that changes behaviour, the runs to its first failure in each way. */
function tallyRow(title: string, results: (number | undefined)[][], ways: Way[]): void {
  const caughtByAll = results.filter((each) => !each.includes(undefined));
  const cells = ways.flatMap((_, at) => [
    results.filter((each) => each[at]).length,
    (caughtByAll.reduce((sum, each) => sum + (each[at] ?? 0), 0) / caughtByAll.length).toFixed(1),
  ]);
  row(title, results.length, ...cells);
}

export async function mutantsTable(sandbox: Sandbox, options: MutantOptions): Promise<void> {
  const { ways, seed, runs: maxRuns, only = "" } = options;
  header("Subject", "Change behaviour", ...ways.flatMap((way) => [`${way}: caught`, "Mean runs"]));
  const [all, notes]: [(number | undefined)[][], string[]] = [[], []];
  for (const subject of rightSubjects().filter(({ net }) => net.includes(only))) {
    const { model } = openNet(subject.net);
    const original = pythonExecutorOf(sandbox, subject.net, subject.text);
    const [alarm] = await hunt(model, original, { way: "Shaped", seed, maxRuns });
    if (alarm) notes.push(`An alarm on the unmutated ${subject.title}.`);
    // Whether a survivor changes behaviour is settled without the oracle, on scenarios that the search never ran.
    const dice = seededRandom(1);
    const trials = rankedScenarios(model, { count: maxRuns / 4, seed: 1000 }).flatMap((scenario) =>
      [1, 2, 3, 4].map(() => ({ scenario, schedule: randomSchedule(scenario, dice) })),
    );
    const expected = await behaviours(original, trials);
    const results = [];
    for (const { text, line, description, before } of await drawMutants(subject, options)) {
      const executor = pythonExecutorOf(sandbox, subject.net, text);
      const found = [];
      for (const way of ways) found.push(...(await hunt(model, executor, { way, seed, maxRuns })));
      if (!found.some(Boolean) && (await behaviours(executor, trials)) === expected) continue;
      results.push(found);
      if (!found[0])
        notes.push(`Missed: ${subject.title}, line ${line}, \`${before.split("\n")[0]}\`: ${description}`);
    }
    tallyRow(subject.title, results, ways);
    all.push(...results);
  }
  tallyRow("All", all, ways);
  console.log(`\n${notes.join("\n")}`);
}
