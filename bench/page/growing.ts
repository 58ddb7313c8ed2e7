import { type Figure, inTurn, median } from "./figures";
import { FEES, FOCAL, feesWithTests, linkTo, linkToBuffers, linkToProductionLine, longFile } from "./inputs";
import { type Visit, visiting } from "./stage";
import { expectPassed, timeTyping, warmUp } from "./working";

/** "About ten times" leaves room for a logarithm. */
const ABOUT_TEN = 12;

interface Load {
  what: string;
  size: number;
  /** A link to start from, with the view loaded and next to nothing in it. */
  start: string;
  /** Gives the time that this size takes. */
  work(visit: Visit, size: number): Promise<number>;
}

const fileOf = (lines: number): string => linkTo({ "orders.py": longFile(lines) }, FOCAL);

const LOADS: Load[] = [
  {
    what: "lines opened",
    size: 2000,
    start: linkTo({ "fees.py": FEES }),
    work: ({ watch }, lines) => watch("open", fileOf(lines), 60),
  },
  {
    what: "lines typed in",
    size: 2000,
    start: linkTo({ "fees.py": FEES }),
    async work(visit, lines) {
      await visit.watch("open", fileOf(lines), 60);
      return timeTyping(visit);
    },
  },
  {
    what: "tests run",
    size: 100,
    start: linkTo(feesWithTests(1)),
    async work(visit, count) {
      await visit.watch("open", linkTo(feesWithTests(count)), 1);
      await visit.page.getByText("No results yet").waitFor();
      const time = await visit.watch("press", "Run tests");
      await expectPassed(visit, count);
      return time;
    },
  },
  {
    what: "places and transitions drawn",
    size: 40,
    start: linkToProductionLine(1),
    work: ({ watch }, nodes) => watch("open", linkToProductionLine(nodes / 4), nodes),
  },
  {
    what: "states analysed",
    size: 75_000,
    start: linkToProductionLine(1),
    async work({ page, watch }, states) {
      await watch("open", linkToBuffers(states), 12);
      await page.getByRole("tab", { name: "Analysis" }).click();
      const time = await watch("press", "Analyse");
      await page.getByText(states.toLocaleString("en")).first().waitFor({ timeout: 5000 });
      return time;
    },
  },
];

function measure(
  { start, work }: Load,
  size: number,
): Promise<{ time: number; added: number; resident: number }> {
  return visiting(start, async (visit) => {
    await visit.watch("boot", 1);
    if (await visit.page.getByRole("button", { name: "Download tests", disabled: false }).count())
      await warmUp(visit);
    const before = await visit.megabytes();
    const time = await work(visit, size);
    const { heap, resident } = await visit.megabytes();
    return { time, added: heap - before.heap, resident };
  });
}

export async function tenTimes(): Promise<Figure[]> {
  const figures: Figure[] = [];
  for (const load of LOADS) {
    const [small, large] = [await measure(load, load.size), await measure(load, 10 * load.size)];
    const what = `${(10 * load.size).toLocaleString("en")} ${load.what}, against a tenth`;
    console.error(`${what}: ${large.time.toFixed(0)} and ${small.time.toFixed(0)} ms`);
    figures.push(
      { what, ours: large.time, baseline: small.time, unit: "ms", atMost: ABOUT_TEN },
      { what: "  heap added", ours: large.added, baseline: small.added, unit: "MB", atMost: ABOUT_TEN },
      { what: "  resident in all", ours: large.resident, baseline: small.resident, unit: "MB" },
    );
  }
  return figures;
}

/** Memory has levelled off if the last quarter of the rounds holds little more than the second. */
export function longSitting(rounds: number): Promise<Figure[]> {
  return visiting(linkTo({ "fees.py": FEES }), async ({ page, watch, megabytes }) => {
    const samples = await inTurn(rounds, async (round) => {
      await page.locator(".view-line", { hasText: "return min(total" }).click();
      await page.keyboard.press("End");
      await page.keyboard.press("Shift+Home");
      await page.keyboard.type(`return min(total, ${40 + round})`);
      await watch("press", "Generate tests");
      await watch("press", "Run tests");
      await page.getByText("100% branches").waitFor({ timeout: 5000 });
      if (round % 5 < 4) return [];
      const memory = await megabytes();
      console.error(
        `Round ${round + 1}: ${memory.heap.toFixed(1)} MB of heap, ${memory.resident.toFixed(0)} resident`,
      );
      return [memory];
    });
    const quarter = (which: number, kind: "heap" | "resident"): number =>
      median(
        samples
          .slice(((which - 1) * rounds) / 4, (which * rounds) / 4)
          .flat()
          .map((memory) => memory[kind]),
      );
    return (["heap", "resident"] as const).map((kind) => ({
      what: `${rounds} rounds: ${kind} memory in the last quarter, against the second`,
      ours: quarter(4, kind),
      baseline: quarter(2, kind),
      unit: "MB",
      atMost: 1.1,
    }));
  });
}
