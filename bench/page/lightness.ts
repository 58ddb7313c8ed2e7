// What a first visit costs a lecture hall: bytes, time on a slow line, memory, and the processor while nobody works.

import { join } from "node:path";
import sirv from "sirv";
import { builtAt } from "../checkout";
import { type Figure, sideBySide } from "./figures";
import { overLine } from "./line";
import { serveBuilt, type Visit, visiting } from "./stage";

const VERSION_1 = "34be041";
const ALLOWED_MEGABYTES = 12;
const SLOW_LINE = 5e6;
/** Long enough for anything that is fetched or started in the background. */
const SETTLE_MS = 37_000;
const SOON_MS = 3000;
const IDLE_MS = 20_000;

async function generate({ page }: Visit): Promise<void> {
  await page.getByRole("button", { name: "Generate tests" }).click();
  await page.getByRole("status", { name: "Coverage" }).getByText("100% branches").waitFor();
}

export async function firstVisit(): Promise<Figure[]> {
  const bytes = await overLine(serveBuilt, Infinity, (line) =>
    visiting(line.url, async (visit) => {
      await generate(visit);
      await visit.page.waitForTimeout(SETTLE_MS);
      return line.sent();
    }),
  );
  const what = "A first visit that generates, gzipped";
  return [{ what, ours: bytes / 1e6, baseline: ALLOWED_MEGABYTES, unit: "MB", atMost: 1 }];
}

export function slowLine(rounds: number): Promise<Figure[]> {
  return overLine(serveBuilt, SLOW_LINE, async ({ url }) => {
    const times = await sideBySide(
      rounds,
      () => visiting(url, ({ watch }) => watch("firstTest")),
      () => visiting(`${url}/bare`, ({ bare }) => bare("boot")),
    );
    return [
      {
        what: "The first test at 5 Mbit/s, against bare Pyodide's first line",
        ...times,
        unit: "ms",
        atMost: 2,
      },
    ];
  });
}

type Memory = Awaited<ReturnType<Visit["megabytes"]>>;

/** The cursor is left in the editor, as a user leaves it. */
async function afterGenerating(
  visit: Visit,
): Promise<{ soon: Memory; later: Memory; away: Memory; idle: number }> {
  const { page } = visit;
  await generate(visit);
  await page.getByRole("textbox", { name: "Source" }).focus();
  await page.waitForTimeout(SOON_MS);
  const soon = await visit.megabytes();
  await page.waitForTimeout(SETTLE_MS);
  const before = await visit.processorSeconds();
  await page.waitForTimeout(IDLE_MS);
  const idle = (100 * ((await visit.processorSeconds()) - before)) / (IDLE_MS / 1000);
  const later = await visit.megabytes();
  await page.waitForTimeout(SETTLE_MS);
  return { soon, later, away: await visit.megabytes(), idle };
}

export async function lightTab(): Promise<Figure[]> {
  const blank = await visiting("about:blank", (visit) => visit.megabytes());
  const ours = await visiting("", afterGenerating);
  const site = sirv(join(builtAt(VERSION_1), "dist"), { etag: true });
  const released = await overLine(site, Infinity, ({ url }) => visiting(url, afterGenerating));
  const memory = (what: string, when: "soon" | "later" | "away", kind: keyof Memory): Figure => ({
    what: `${what}, above a blank tab's, against version 1`,
    ours: ours[when][kind] - blank[kind],
    baseline: released[when][kind] - blank[kind],
    unit: "MB",
  });
  const idle = { ours: ours.idle, unit: "% of a core" };
  return [
    { ...memory("Memory 3 s after generating", "soon", "own"), atMost: 0.5 },
    { ...memory("Memory a minute after", "later", "own"), atMost: 0.5 },
    memory("The same with shared files", "later", "resident"),
    memory("Memory after 100 s with no input", "away", "own"),
    memory("The same with shared files", "away", "resident"),
    { what: "An idle tab, against an allowance", ...idle, baseline: 1, atMost: 1 },
    { what: "An idle tab, against version 1", ...idle, baseline: released.idle },
  ];
}
