// Measures the production build in Chromium, each figure beside its baseline.

import { Command, Option } from "commander";
import { asRow, type Figure } from "./figures";
import { longSitting, tenTimes } from "./growing";
import { firstVisit, lightTab, slowLine } from "./lightness";
import { server } from "./stage";
import { firstLoad, hardKill, pythonReady } from "./starting";
import { keystroke, runWithNumpy, warmRun } from "./working";

interface Flags {
  only: string[];
  repeats: number;
  rounds: number;
}

const PARTS: Record<string, (flags: Flags) => Promise<Figure[]>> = {
  bytes: firstLoad,
  visit: firstVisit,
  line: ({ repeats }) => slowLine(repeats),
  tab: lightTab,
  boot: ({ repeats }) => pythonReady(repeats),
  run: ({ repeats }) => warmRun(repeats),
  numpy: ({ repeats }) => runWithNumpy(repeats),
  key: keystroke,
  kill: ({ repeats }) => hardKill(repeats),
  growth: tenTimes,
  memory: ({ rounds }) => longSitting(rounds),
};

const names = Object.keys(PARTS);
const flags = new Command("npm run bench:page --")
  .addOption(new Option("--only <parts...>", "what to measure").choices(names).default(names))
  .option("--repeats <n>", "how many times each start is timed", Number, 5)
  .option("--rounds <n>", "how many rounds of edit, generate and run", Number, 200)
  .parse()
  .opts<Flags>();

const figures: Figure[] = [];
try {
  for (const name of flags.only) {
    console.error(`Measuring ${name}...`);
    figures.push(...((await PARTS[name]?.(flags)) ?? []));
  }
} finally {
  server.close();
  console.table(figures.map(asRow));
}
