// Races between threads: Pathwise's search beside frontrun's and beside random schedules, each on the same calls.

import { execFileSync } from "node:child_process";
import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { CACHE, ROOT } from "../../scripts/steps.js";
import { describeProject, type ProjectFile } from "../../src/project/project";
import { learnSubject } from "../../src/races/learning/learn";
import { searchRaces } from "../../src/races/search/search";
import type { Sandbox } from "../../src/runtime/sandbox";
import { header, median, row } from "./table";

const PACKAGES = ["frontrun==0.7.0", "boltons==18.0.1", "cachetools==4.1.1"];
const FOLDER = join(ROOT, "bench/races/threaded");
const INSTALLED = join(CACHE, "bench-races", "threaded");
const MAX_RUNS = 3000;
const RANDOM_SEEDS = 51;

/** Null if it found nothing, and a word if it could not tell. */
type Runs = (number | string | null)[];
type Peers = Record<string, Record<"frontrun" | "random", Runs>>;

function runPeers(python: string): Peers {
  if (!existsSync(INSTALLED))
    execFileSync(python, ["-m", "pip", "install", "--quiet", "--target", INSTALLED, ...PACKAGES]);
  const home = mkdtempSync(join(tmpdir(), "pathwise-home-"));
  const path = [INSTALLED, join(ROOT, "src/python"), join(ROOT, "fixtures/races")].join(delimiter);
  try {
    const printed = execFileSync(python, [join(FOLDER, "peers.py"), String(RANDOM_SEEDS)], {
      cwd: home,
      encoding: "utf8",
      env: { HOME: home, PYTHONPATH: path, PYTHONDONTWRITEBYTECODE: "1", FRONTRUN_ACTIVE: "1" },
    });
    return JSON.parse(printed.trim().split("\n").at(-1) ?? "");
  } finally {
    rmSync(home, { recursive: true });
  }
}

function sources(): ProjectFile[] {
  const read = (folder: string, path: string) => ({ path, text: readFileSync(join(folder, path), "utf8") });
  const cachetools = readdirSync(join(INSTALLED, "cachetools")).filter((name) => name.endsWith(".py"));
  const installed = [
    "boltons/__init__.py",
    "boltons/cacheutils.py",
    ...cachetools.map((name) => `cachetools/${name}`),
  ];
  return [
    read(FOLDER, "subjects.py"),
    read(join(ROOT, "fixtures/races"), "threaded.py"),
    ...installed.map((path) => read(INSTALLED, path)),
  ];
}

async function ours(sandbox: Sandbox, name: string, seed: number): Promise<number | null> {
  const program = {
    path: "program.py",
    text: `import threading, subjects\ndef main():\n    subjects.play(${JSON.stringify(name)})\n`,
  };
  const { model, executor } = await learnSubject(
    sandbox,
    describeProject([program, ...sources()], program.path),
    { functionName: "main" },
  );
  const limits = { seconds: Infinity, maxRuns: MAX_RUNS, secondsAfterFailure: 0, skipsShrinking: true };
  const { failures } = await searchRaces(model, executor, { ...limits, seed, usesThreads: true });
  return failures.length > 0 ? Math.min(...failures.map(({ foundAt }) => foundAt)) : null;
}

export async function threadsTable(sandbox: Sandbox, python: string, seeds: number): Promise<void> {
  const shown = (runs: Runs) => {
    const middle = median(runs.map((each) => Number(each ?? Infinity)));
    return (
      runs.find((each) => typeof each === "string") ?? (middle <= MAX_RUNS ? middle : `over ${MAX_RUNS}`)
    );
  };
  header("Race between threads", "Pathwise", "frontrun", "Random");
  for (const [name, { frontrun, random }] of Object.entries(runPeers(python))) {
    const own = [];
    for (let seed = 0; seed < seeds; seed++) own.push(await ours(sandbox, name, seed));
    row(name, shown(own), shown(frontrun), shown(random));
  }
}
