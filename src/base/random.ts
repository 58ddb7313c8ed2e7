/** MurmurHash3's finaliser: each bit of the input affects every bit of the result. */
export function scramble(number: number): number {
  const once = Math.imul(number ^ (number >>> 16), 0x85ebca6b);
  const twice = Math.imul(once ^ (once >>> 13), 0xc2b2ae35);
  return twice ^ (twice >>> 16);
}

/** Gives numbers from 0 up to 1, the same for the same seed. */
export type Random = () => number;

export function seededRandom(seed: number): Random {
  let count = scramble(seed + 0x9e3779b9);
  return () => (scramble(count++) >>> 0) / 2 ** 32;
}

export function pick<T>(random: Random, items: readonly T[]): T | undefined {
  return items[Math.floor(random() * items.length)];
}

export function pickWeighted<T>(
  random: Random,
  items: readonly T[],
  weigh: (item: T) => number,
): T | undefined {
  const weights = items.map(weigh);
  let left = random() * weights.reduce((sum, weight) => sum + weight, 0);
  for (const [at, weight] of weights.entries()) {
    left -= weight;
    if (left < 0) return items[at];
  }
  return undefined;
}

/** A few random letters and digits. `crypto.randomUUID` is long for a link, and missing on plain http. */
export function newId(): string {
  return crypto.getRandomValues(new Uint32Array(1))[0]?.toString(36) ?? "0";
}
