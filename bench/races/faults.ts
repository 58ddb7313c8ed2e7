// Real faults of asyncio and of Tokio, each searched for from its net alone.

import { register } from "node:module";
import { loadParser, loadRustParser } from "../../src/cli/assets";
import { compile } from "../../src/cli/races/cargo";
import { RACE_NETS } from "../../src/examples/races/catalogue";
import { DEFAULT_TOKIO } from "../../src/races/backends/tokio/binding";
import { wakerOf } from "../../src/races/oracle/judge";
import { DEFAULT_RACE_SECONDS, searchRaces } from "../../src/races/search/search";
import type { Executor } from "../../src/races/search/types";
import type { Sandbox } from "../../src/runtime/sandbox";
import { hasCargo } from "../../test/cargo";
import { hunt, type IsFault, type Way } from "./hunting";
import { oldLocks, openNet, ownSource, pythonExecutorOf } from "./subjects";
import { geometricMean, header, row } from "./table";

// The harness is imported as text, which takes a hook outside Vite.
register("./raw-hooks.js", import.meta.url);
const { TOOLS } = await import("../../src/races/backends/tokio/tools");

/** A search that has found nothing by then counts as so many runs, which flatters it. */
const MOST_RUNS = 10_000;

interface Faulty {
  net: string;
  /** A version of Tokio, or what gives the Python module's text. */
  subject: string | (() => string | undefined);
  /** They only name what a search has reported. */
  faults: Record<string, IsFault>;
}

const ANY: IsFault = () => true;
const hangAfter =
  (isWaker: (name: string) => boolean): IsFault =>
  (failure, model) =>
    failure.verdict.layer === "liveness" && isWaker(wakerOf(model, failure));

const FAULTY: Faulty[] = [
  { net: "asyncio-barrier", subject: () => ownSource("locks.py"), faults: { "`Barrier`, Python 3.14": ANY } },
  {
    net: "asyncio-semaphore",
    subject: () => oldLocks("3.10.4"),
    faults: { "`Semaphore`, Python 3.10.4": ANY },
  },
  { net: "asyncio-condition", subject: () => oldLocks("3.12"), faults: { "`Condition`, Python 3.12": ANY } },
  { net: "tokio-semaphore", subject: "1.51.0", faults: { "`Semaphore` opens again, Tokio 1.51.0": ANY } },
  {
    net: "tokio-mpsc",
    subject: "1.52.2",
    faults: {
      "`try_recv` ends early, Tokio 1.52.2": ({ verdict }) => verdict.seen === "Disconnected",
      "`release` wakes no receiver, Tokio 1.52.2": hangAfter((name) => name === "owned_release"),
      "A granted slot wakes no receiver, Tokio 1.52.2": hangAfter((name) => name !== "owned_release"),
    },
  },
];

async function withTokio(
  sandbox: Sandbox,
  net: string,
  tokio: string,
  work: (executor: Executor) => Promise<void>,
): Promise<void> {
  const { race, model } = openNet(net);
  const host = { sandbox, parse: await loadParser(), loadRustParser, cargo: compile };
  const target = TOOLS.open(host, model, { ...race.binding, tokio });
  try {
    await target.executor?.([]);
    await work(target.executor as Executor);
  } finally {
    target.close?.();
  }
}

export async function faultsTable(sandbox: Sandbox, seeds: number[], ways: Way[], only = ""): Promise<void> {
  header("Real fault", ...ways);
  const means = ways.map((): number[] => []);
  const seconds = ways.map(() => 0);
  for (const { net, subject, faults } of FAULTY.filter(({ net }) => net.includes(only))) {
    const measure = async (executor: Executor): Promise<void> => {
      const cells = Object.keys(faults).map((title) => [title]);
      for (const [column, way] of ways.entries()) {
        const results: (number | undefined)[][] = [];
        const start = performance.now();
        for (const seed of seeds)
          results.push(
            await hunt(
              openNet(net).model,
              executor,
              { way, seed, maxRuns: MOST_RUNS },
              Object.values(faults),
            ),
          );
        seconds[column] = (seconds[column] ?? 0) + (performance.now() - start) / 1000;
        for (const [at, line] of cells.entries()) {
          const mean = geometricMean(results.map((each) => each[at] ?? MOST_RUNS));
          const missed = results.filter((each) => each[at] === undefined).length;
          means[column]?.push(mean);
          line.push(`${Math.round(mean)}${missed > 0 ? ` (${missed} missed)` : ""}`);
        }
      }
      for (const line of cells) row(...line);
    };
    const text = typeof subject === "string" ? undefined : subject();
    if (text) await measure(pythonExecutorOf(sandbox, net, text));
    else if (typeof subject === "string" && hasCargo) await withTokio(sandbox, net, subject, measure);
    else row(net, `not run: it needs ${typeof subject === "string" ? "cargo" : "micromamba"}`);
  }
  row("Geometric mean", ...means.map((each) => Math.round(geometricMean(each))));
  row("Time, as a multiple of the first", ...seconds.map((each) => (each / (seconds[0] ?? 1)).toFixed(1)));
}

/** Searches the mended Tokio just as the command does. */
export async function alarmsTable(sandbox: Sandbox, seeds: number[]): Promise<void> {
  header(`Net, on Tokio ${DEFAULT_TOKIO}`, "Searches", "Runs", "Passed");
  for (const [net] of RACE_NETS.filter(([name]) => name.startsWith("tokio")))
    await withTokio(sandbox, net, DEFAULT_TOKIO, async (executor) => {
      let [runs, passed] = [0, 0];
      for (const seed of seeds) {
        const report = await searchRaces(openNet(net).model, executor, {
          seconds: DEFAULT_RACE_SECONDS,
          seed,
        });
        [runs, passed] = [runs + report.runs, passed + report.verdicts.pass];
        for (const { scenario, verdict } of report.failures)
          console.error(`${scenario.title}: ${verdict.message}`);
      }
      row(net, seeds.length, runs, passed);
    });
}
