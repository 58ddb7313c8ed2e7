// The state-space search beside SNAKES, and beside a plain search in C++.

import { execFileSync, spawnSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync } from "node:fs";
import { cpus } from "node:os";
import { join } from "node:path";
import { Command } from "commander";
import { CACHE, ROOT } from "../../scripts/steps.js";
import { readNetFile } from "../../src/nets/file";
import { unfold, usesOf } from "../../src/nets/unfold";

const HERE = join(ROOT, "bench/nets");
const OUT = join(CACHE, "bench-nets");
const SNAKES = "SNAKES==0.9.33";
const PHILOSOPHERS = "mcc-Philosophers-PT-000010.pnml";
const FMS = "mcc-FMS-PT-00005.pnml";
const NETS = [PHILOSOPHERS, FMS, "mcc-Kanban-PT-00005.pnml", "mcc-SharedMemory-PT-000010.pnml"];

interface Measured {
  states: number;
  edges: number;
  complete: boolean;
  seconds: number;
  kilobytes: number;
}

function measure(command: string, args: string[], input?: string): Measured {
  return JSON.parse(
    execFileSync(command, args, { input, encoding: "utf8", stdio: ["pipe", "pipe", "inherit"] }),
  );
}

function medianOf(runs: number, run: () => Measured): Measured {
  return Array.from({ length: runs }, run).sort((a, b) => a.seconds - b.seconds)[runs >> 1] as Measured;
}

function rateOf({ states, seconds }: Measured): number {
  return states / seconds;
}

function whole(number: number): string {
  return Math.round(number).toLocaleString("en");
}

function report(tool: string, result: Measured): void {
  const { states, edges, complete, seconds, kilobytes } = result;
  console.log(
    `  ${tool.padEnd(9)}${whole(rateOf(result)).padStart(10)} states/s ${whole(kilobytes / 1024).padStart(5)} MB` +
      `   ${whole(states)} states and ${whole(edges)} edges in ${seconds.toFixed(2)} s${complete ? "" : ", then stopped"}`,
  );
}

function snakes(file: string, python: string, seconds: number): Measured {
  const own = join(OUT, "venv/bin/python");
  if (!existsSync(own)) execFileSync(python, ["-m", "venv", join(OUT, "venv")]);
  execFileSync(own, ["-m", "pip", "install", "--quiet", "--disable-pip-version-check", SNAKES], {
    stdio: "inherit",
  });
  return measure(own, ["-W", "ignore", join(HERE, "peer_snakes.py"), String(seconds)], inputOf(file));
}

/** The net as numbers, for both peers. */
function inputOf(file: string): string {
  const { places, transitions } = unfold(readNetFile(file, readFileSync(file)).net);
  const rows = transitions
    .map((transition) => usesOf(transition))
    .map((uses) => [uses.length, ...uses.flatMap(({ place, least, change }) => [place, least, change])]);
  return [places.length, transitions.length, ...places.map(({ tokens }) => tokens), ...rows.flat()].join(" ");
}

const program = new Command()
  .argument("[folder]", "it holds the Model Checking Contest's nets", join(ROOT, "../shared/pnml"))
  .option("--python <path>", "the Python that runs SNAKES", process.env.PATHWISE_NATIVE_PYTHON ?? "python3")
  .option("--seconds <n>", "SNAKES is stopped after this long", Number, 900)
  .option("--runs <n>", "the median of this many runs is shown", Number, 3)
  .parse();
const [folder] = program.processedArgs as [string];
const { python, seconds, runs } = program.opts<{ python: string; seconds: number; runs: number }>();
const missing = NETS.filter((name) => !existsSync(join(folder, name)));
if (missing.length > 0)
  program.error(`${folder} lacks ${missing.join(", ")}. Name the folder that has them.`);

mkdirSync(OUT, { recursive: true });
const baseline = join(OUT, "baseline");
const hasBaseline =
  spawnSync("c++", ["-O2", "-std=c++17", "-o", baseline, join(HERE, "baseline.cpp")], { stdio: "inherit" })
    .status === 0;
console.log(
  `${cpus()[0]?.model}, Node ${process.version}${hasBaseline ? "" : "; there is no C++ compiler for the baseline"}`,
);

function check(claim: string, holds: boolean): void {
  console.log(`  ${holds ? "ok" : "FAILED"}: ${claim}`);
  if (!holds) process.exitCode = 1;
}

for (const name of NETS) {
  const file = join(folder, name);
  console.log(name);
  const ours = medianOf(runs, () =>
    measure(process.execPath, [...process.execArgv, join(HERE, "ours.ts"), file]),
  );
  report("Pathwise", ours);
  if (hasBaseline) {
    const input = inputOf(file);
    const plain = medianOf(runs, () => measure(baseline, [], input));
    report("C++", plain);
    const ratio = rateOf(ours) / rateOf(plain);
    check(
      `the same counts as C++, at ${ratio.toFixed(2)} times its rate`,
      ours.states === plain.states && ours.edges === plain.edges,
    );
    if (name === FMS) check("at least a third of the rate of C++", ratio >= 1 / 3);
  }
  if (name === FMS) check("complete in under 1 GB", ours.complete && ours.kilobytes < 1e6);
  if (name !== PHILOSOPHERS) continue;
  const peer = snakes(file, python, seconds);
  report("SNAKES", peer);
  // The first states have the most edges, so a search that was cut short would flatter us.
  check("SNAKES finished, with the same counts", peer.states === ours.states && peer.edges === ours.edges);
  const ratio = rateOf(ours) / rateOf(peer);
  check(`${whole(ratio)} times the rate of SNAKES; the aim is 1,000`, ratio >= 1000);
}
