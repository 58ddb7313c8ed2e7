// How many real faults the generated tests catch, and `compare` finds, beside Pynguin and CrossHair.
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Command } from "commander";
import { CACHE } from "../../scripts/steps.js";
import { groupBy } from "../../src/base/collections";
import { loadParser } from "../../src/cli/assets";
import { PYTHON } from "../solver/native";
import type { Tools } from "../solver/ours";
import { score } from "../solver/score";
import { packageSubjects } from "../solver/subjects";
import { shareOut, startWorkers, stopWorkers } from "../solver/workers";
import { fileOf, mutantScore, warm } from "./mutants";
import {
  type Attempt,
  crossHairComparison,
  ourComparison,
  ourTests,
  type Pair,
  pynguinTests,
  readClasses,
  readPairs,
} from "./pairs";

const OUT = join(CACHE, "bench-bugs");
const SIZES = [10, 100];

const program = new Command("npm run bench:bugs --")
  .argument("<folder>", "the folder that holds pairs.jsonl and classes.jsonl")
  .option("--sets <names>", "which sets", "tests,compare,classes,packages,growth")
  .option("--tools <names>", "which tools", "pathwise,pynguin,crosshair")
  .option("--only <pattern>", "only the pairs whose id, or the files whose path, matches", "")
  .option("--peer-seconds <n>", "the peers' budget for each pair", "10")
  .option("--jobs <n>", "how many at a time", "1")
  .option("--seed <n>", "the solver's seed", "0")
  .parse();
const flags = program.opts<Record<"sets" | "tools" | "only" | "peerSeconds" | "jobs" | "seed", string>>();
const [folder = ""] = program.args;
const [isChosen, peerSeconds] = [new RegExp(flags.only), Number(flags.peerSeconds)];

const ENTRANTS: {
  set: string;
  tool: string;
  read: (folder: string) => Pair[];
  attempt: (tools: Tools, pair: Pair) => Promise<Attempt>;
}[] = [
  { set: "tests", tool: "pathwise", read: readPairs, attempt: ourTests },
  {
    set: "tests",
    tool: "pynguin",
    read: readPairs,
    attempt: (tools, pair) => pynguinTests(tools, pair, peerSeconds),
  },
  { set: "compare", tool: "pathwise", read: readPairs, attempt: ourComparison },
  {
    set: "compare",
    tool: "crosshair",
    read: readPairs,
    attempt: (_, pair) => crossHairComparison(pair, peerSeconds),
  },
  { set: "classes", tool: "pathwise", read: readClasses, attempt: ourComparison },
];

const parse = await loadParser();
const workers = startWorkers(parse, flags);

function keep(set: string, name: string, text: string): void {
  mkdirSync(join(OUT, set), { recursive: true });
  writeFileSync(join(OUT, set, name.replaceAll("/", ".")), text);
}

const sum = <T>(items: T[], of: (item: T) => number | boolean): number =>
  items.reduce((total, item) => total + Number(of(item)), 0);
const rounded = (value: number): number => Number(value.toFixed(2));

async function onPairs({ set, tool, read, attempt }: (typeof ENTRANTS)[number]): Promise<object> {
  const rows = await shareOut(
    workers,
    read(folder).filter(({ id }) => isChosen.test(id)),
    async (tools, pair) => {
      const result = await attempt(tools, pair);
      keep(`${set}-${tool}`, `${pair.id}.py`, result.text);
      if (result.isCaught !== pair.isWrong || result.isBroken)
        console.error(
          `${set} ${tool} ${pair.id}: ${result.isBroken ? "FAILS on the right version" : pair.isWrong ? "missed" : "ACCUSED"}`,
        );
      return { ...result, isWrong: pair.isWrong };
    },
  );
  const wrong = rows.filter(({ isWrong }) => isWrong);
  return {
    ...{ set, tool, wrong: wrong.length, caught: sum(wrong, ({ isCaught }) => isCaught) },
    "by a test": sum(wrong, ({ isShown }) => isShown),
    accused: sum(rows, ({ isWrong, isCaught }) => !isWrong && isCaught),
    failing: sum(rows, ({ isBroken }) => isBroken),
    calls: rounded(sum(wrong, ({ calls }) => calls) / wrong.length),
    seconds: rounded(sum(rows, ({ seconds }) => seconds) / rows.length),
  };
}

async function onPackages(): Promise<object[]> {
  const subjects = packageSubjects(parse, PYTHON).filter(({ source }) => isChosen.test(source));
  const rows = await shareOut(workers, subjects, async (tools, subject) => {
    const { verdicts, text, generating } = await mutantScore(tools, subject);
    const reached = verdicts.filter(({ isUnreached }) => !isUnreached);
    const survivors = reached
      .filter(({ kill }) => !kill)
      .map(({ mutant }) => `# line ${mutant.line}: ${mutant.key}\n`);
    keep("packages", subject.source, text + survivors.join(""));
    console.error(
      `${subject.source}: ${survivors.length} of ${reached.length} survive, ${generating.toFixed(1)} s`,
    );
    const { functions, failed } = await score(subject, text);
    return {
      shares: subject.functions.map(({ line }) => functions?.[line] ?? 0),
      failing: failed.length,
      group: subject.group,
      reached: reached.length,
      killed: reached.length - survivors.length,
      generating,
    };
  });
  return [...groupBy(rows, ({ group }) => group), ["all", rows] as const].map(([group, part]) => {
    const [reached, killed] = [sum(part, (each) => each.reached), sum(part, (each) => each.killed)];
    const shares = part.flatMap((each) => each.shares);
    return {
      group,
      coverage: rounded(sum(shares, (share) => 100 * share) / shares.length),
      failing: sum(part, ({ failing }) => failing),
      reached,
      killed,
      percent: rounded((100 * killed) / reached),
      seconds: Math.round(sum(part, ({ generating }) => generating)),
    };
  });
}

/** Starting Python is left out, since it would favour the larger file. */
async function onGrowth(tools: Tools): Promise<object[]> {
  await mutantScore(warm(tools), fileOf(tools, 1));
  const rows = [];
  for (const functions of SIZES) {
    const { generating, mutating } = await mutantScore(warm(tools), fileOf(tools, functions));
    rows.push({
      functions,
      "ms to generate": Math.round((1000 * generating) / functions),
      "ms to mutate": Math.round((1000 * mutating) / functions),
    });
  }
  return rows;
}

const isWanted = (set: string, tool = "pathwise"): boolean =>
  flags.sets.split(",").includes(set) && flags.tools.includes(tool);
const table: object[] = [];
for (const entrant of ENTRANTS.filter(({ set, tool }) => isWanted(set, tool)))
  table.push(await onPairs(entrant));
if (table.length > 0) console.table(table);
if (isWanted("packages")) console.table(await onPackages());
if (isWanted("growth") && workers[0]) console.table(await onGrowth(workers[0]));
stopWorkers(workers);
console.log(`The exported files are in ${OUT}.`);
