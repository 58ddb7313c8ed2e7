// Real Tokio, searched just as the command searches it.

import { register } from "node:module";
import { loadParser, loadRustParser, startSandbox } from "../../src/cli/assets";
import { compile } from "../../src/cli/races/cargo";
import type { BuiltInRace } from "../../src/examples/races/catalogue";
import { DEFAULT_TOKIO } from "../../src/races/backends/tokio/binding";
import type { ApiModel } from "../../src/races/scenarios/model";
import { DEFAULT_RACE_SECONDS, searchRaces } from "../../src/races/search/search";
import type { Executor, Failure } from "../../src/races/search/types";
import { header, median, row } from "./table";

// The harness is imported as text, which takes a hook outside Vite.
register("./raw-hooks.js", import.meta.url);
const { TOOLS } = await import("../../src/races/backends/tokio/tools");

const FAULTY = "1.52.2";
/** They only name what a search has reported. */
const FAULTS: [string, (failure: Failure) => boolean][] = [
  [
    "`try_recv` ends early",
    ({ verdict }) => verdict.operation === "try_recv" && verdict.seen === "Disconnected",
  ],
  [
    "`release` wakes no receiver",
    (failure) =>
      isHang(failure) && !hasBlockedSender(failure) && /owned_release\(\d+\)$/.test(failure.scenario.title),
  ],
  ["A granted slot wakes no receiver", (failure) => isHang(failure) && hasBlockedSender(failure)],
];

function isHang({ verdict }: Failure): boolean {
  return verdict.layer === "liveness" && verdict.operation === "recv";
}

function hasBlockedSender({ scenario }: Failure): boolean {
  return scenario.events.some(
    ({ kind, operation, outcome }) => kind === "call" && operation !== "recv" && !outcome,
  );
}

async function searches(race: BuiltInRace, newModel: () => ApiModel, tokio: string, seeds: number) {
  const host = { sandbox: startSandbox(), parse: await loadParser(), loadRustParser, cargo: compile };
  const target = TOOLS.open(host, newModel(), { ...race.binding, tokio });
  try {
    const executor = target.executor as Executor;
    await executor([]);
    const results = [];
    for (let seed = 0; seed < seeds; seed++) {
      const start = performance.now();
      /** When each run came back. */
      const times: number[] = [];
      const timed: Executor = async (trials) => {
        const traces = await executor(trials);
        for (const _ of traces) times.push((performance.now() - start) / 1000);
        return traces;
      };
      const { leastRuns } = TOOLS;
      results.push({
        ...(await searchRaces(newModel(), timed, { seconds: DEFAULT_RACE_SECONDS, seed, leastRuns })),
        times,
      });
    }
    return results;
  } finally {
    target.close?.();
  }
}

export async function tokioTable(race: BuiltInRace, newModel: () => ApiModel, seeds: number): Promise<void> {
  const results = await searches(race, newModel, FAULTY, seeds);
  header(`Fault of Tokio ${FAULTY}`, "Found", "Median runs", "Most runs", "Most seconds");
  for (const [title, isIt] of FAULTS) {
    const found = results.flatMap(({ failures, times }) => {
      const runs = Math.min(...failures.filter(isIt).map(({ foundAt }) => foundAt));
      return runs < Infinity ? [{ runs, seconds: times[runs - 1] ?? NaN }] : [];
    });
    const runs = found.map((each) => each.runs);
    const most = Math.max(...found.map(({ seconds }) => seconds));
    row(title, `${found.length} of ${seeds}`, median(runs), Math.max(...runs), most.toFixed(1));
  }
  for (const failure of results.flatMap(({ failures }) => failures))
    if (!FAULTS.some(([, isIt]) => isIt(failure))) console.log(`Another failure: ${failure.scenario.title}`);

  const mended = await searches(race, newModel, DEFAULT_TOKIO, Math.min(seeds, 3));
  const runs = mended.reduce((sum, each) => sum + each.runs, 0);
  const passed = mended.reduce((sum, each) => sum + each.verdicts.pass, 0);
  const rate = Math.round(runs / mended.length / DEFAULT_RACE_SECONDS);
  console.log(
    `\nTokio ${DEFAULT_TOKIO}: ${passed} of ${runs} runs passed, in ${mended.length} searches, at ${rate} a second.`,
  );
}
