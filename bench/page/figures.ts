/** One row of the table. */
export interface Figure {
  what: string;
  ours: number;
  baseline: number;
  unit: string;
  /** The highest ratio that meets the aim, for a row that has one. */
  atMost?: number;
}

export function median(values: number[]): number {
  return values.toSorted((a, b) => a - b)[values.length >> 1] ?? Number.NaN;
}

export async function inTurn<T>(count: number, work: (round: number) => Promise<T>): Promise<T[]> {
  const results: T[] = [];
  for (let round = 0; round < count; round++) results.push(await work(round));
  return results;
}

/** Takes turns between the two, so that a change in the machine's load falls on both. */
export async function sideBySide(
  count: number,
  ours: () => Promise<number>,
  baseline: () => Promise<number>,
): Promise<Pick<Figure, "ours" | "baseline">> {
  const pairs = await inTurn(count, async () => [await ours(), await baseline()] as const);
  return { ours: median(pairs.map(([time]) => time)), baseline: median(pairs.map(([, time]) => time)) };
}

export function asRow({ what, ours, baseline, unit, atMost }: Figure): Record<string, string> {
  const ratio = ours / baseline;
  const shown = (value: number): string => `${Number(value.toPrecision(3)).toLocaleString("en")} ${unit}`;
  return {
    what,
    ours: shown(ours),
    baseline: shown(baseline),
    ratio: ratio.toFixed(2),
    aim: atMost === undefined ? "" : `${atMost}: ${ratio <= atMost ? "met" : "MISSED"}`,
  };
}
