import { gzipSync } from "node:zlib";
import { type Figure, inTurn, median, sideBySide } from "./figures";
import { FEES, linkTo } from "./inputs";
import { visiting } from "./stage";

const FIRST_LOAD_KILOBYTES = 1400;

async function gzippedKilobytes(urls: string[]): Promise<number> {
  const sizes = await Promise.all(
    [...new Set(urls)].map(async (url) => gzipSync(await (await fetch(url)).arrayBuffer()).length),
  );
  return sizes.reduce((sum, size) => sum + size) / 1000;
}

/** Python is asked for as soon as the editor has arrived, and so just before that shows. */
const isNotPython = (url: string): boolean => !/\/runtime\/|\/sandbox\.html/.test(url);

export async function firstLoad(): Promise<Figure[]> {
  const { graph, editor } = await visiting("", ({ watch }) => watch("firstLoad"));
  const allowance = { baseline: FIRST_LOAD_KILOBYTES, unit: "kB" };
  return [
    { what: "Gzipped before the first graph", ours: await gzippedKilobytes(graph), ...allowance, atMost: 1 },
    {
      what: "Gzipped with the editor",
      ours: await gzippedKilobytes(editor.filter(isNotPython)),
      ...allowance,
    },
  ];
}

export async function pythonReady(rounds: number): Promise<Figure[]> {
  const times = await sideBySide(
    rounds,
    () => visiting("", ({ watch }) => watch("boot", 1)),
    () => visiting("bare", ({ bare }) => bare("boot")),
  );
  return [{ what: "Python ready with pytest, against a bare Pyodide", ...times, unit: "ms", atMost: 1.2 }];
}

export async function hardKill(rounds: number): Promise<Figure[]> {
  const link = linkTo({ "fees.py": FEES, "test_fees.py": "def test_stuck():\n    sum(range(10**12))\n" });
  const times = await inTurn(rounds, () =>
    visiting(link, async ({ watch }) => {
      const cold = await watch("boot", 1);
      return { cold, again: await watch("kill") };
    }),
  );
  const [ours, baseline] = [median(times.map(({ again }) => again)), median(times.map(({ cold }) => cold))];
  return [{ what: "Ready after a hard kill, against a cold start", ours, baseline, unit: "ms", atMost: 0.2 }];
}
