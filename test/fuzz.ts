import { readdirSync, readFileSync } from "node:fs";
import fc from "fast-check";

/** `PATHWISE_FUZZ=100` runs a hundred times as many cases, from a new seed that a failure prints. */
const FACTOR = Number(process.env.PATHWISE_FUZZ ?? 0);

export const FUZZ_TIMEOUT = 120_000 * Math.max(1, FACTOR);

export function fuzzOptions(runs: number, seed = 8) {
  return FACTOR ? { numRuns: runs * FACTOR, endOnFailure: true } : { numRuns: runs, seed };
}

/** `read` may refuse an input with one of the `refusals`. Any other error fails, and so does refusing all. */
export function fuzz<T>(
  inputs: fc.Arbitrary<T>,
  runs: number,
  refusals: (abstract new (...args: never[]) => Error)[],
  read: (input: T) => unknown,
): void {
  let accepted = 0;
  const property = fc.property(inputs, (input) => {
    try {
      read(input);
      accepted++;
    } catch (error) {
      if (!refusals.some((kind) => error instanceof kind)) throw error;
    }
  });
  fc.assert(property, fuzzOptions(runs));
  if (accepted === 0)
    throw new Error("Every input was refused, so nothing beyond the reader's door was tried.");
}

export async function fuzzAsync<T>(
  inputs: fc.Arbitrary<T>,
  runs: number,
  refusals: (abstract new (...args: never[]) => Error)[],
  read: (input: T) => unknown,
): Promise<void> {
  let accepted = 0;
  const property = fc.asyncProperty(inputs, async (input) => {
    try {
      await read(input);
      accepted++;
    } catch (error) {
      if (!refusals.some((kind) => error instanceof kind)) throw error;
    }
  });
  await fc.assert(property, fuzzOptions(runs));
  if (accepted === 0)
    throw new Error("Every input was refused, so nothing beyond the reader's door was tried.");
}

export function samplesIn(folder: string, ending: string): string[] {
  return readdirSync(folder, { recursive: true, encoding: "utf8" })
    .filter((name) => name.endsWith(ending))
    .sort()
    .map((name) => readFileSync(`${folder}/${name}`, "utf8"));
}

const WORDS = [
  ..."()[]{}<>\"'`\\,:;=*#@-+./&%_ \t\n\r\f\0\u00A0\u200B\u2028“é😀",
  ...["\ud800", "```", '"""', "0", "-1", "1e999", "9007199254740993", "__proto__", "constructor", "toString"],
];

const place = fc.noBias(fc.nat());
const fewOf = <T>(item: fc.Arbitrary<T>) => fc.array(item, { minLength: 1, maxLength: 3 });

/** A sample with a few of its words or lines dropped, swapped, repeated or replaced; now and then, mere noise. */
export function mutatedText(samples: string[], more: string[] = []): fc.Arbitrary<string> {
  const word = fc.constantFrom(...WORDS, ...more);
  const edits = fewOf(fc.tuple(fc.noBias(fc.nat(7)), place, place, word));
  const mutated = fc.tuple(fc.constantFrom(...samples), edits).map(([sample, all]) =>
    all.reduce((text, [kind, first, second, added]) => {
      const parts = text.match(kind < 5 ? /\w+|./gsu : /[^\n]*\n|.+/gs) ?? [""];
      const [at, other] = [first % parts.length, parts[second % parts.length] ?? ""];
      const own = parts[at] ?? "";
      if (kind === 4 && second % 4 === 0) return parts.slice(0, at).join("");
      return parts
        .with(at, ["", other, added, own + added, own + own, "", other, own + other][kind] ?? "")
        .join("");
    }, sample),
  );
  const noise = fc.oneof(
    fc.string({ unit: "binary" }),
    fc.array(word, { maxLength: 30 }).map((words) => words.join("")),
  );
  return fc.oneof({ arbitrary: mutated, weight: 9 }, { arbitrary: noise, weight: 1 });
}

export function mutatedBytes(samples: Uint8Array[]): fc.Arbitrary<Uint8Array> {
  const edits = fewOf(fc.tuple(place, fc.nat(255)));
  return fc
    .tuple(fc.constantFrom(...samples), edits, fc.option(place, { freq: 2 }))
    .map(([sample, all, end]) => {
      const bytes = Uint8Array.from(sample);
      for (const [at, byte] of all) bytes[at % bytes.length] = byte;
      return bytes.subarray(0, end === null ? undefined : end % (4 * bytes.length));
    });
}

type Slot = [holder: Record<string, unknown>, key: string];

function slotsOf(value: unknown): Slot[] {
  if (typeof value !== "object" || value === null) return [];
  return Object.entries(value).flatMap(([key, inner]) => [[value, key] as Slot, ...slotsOf(inner)]);
}

function likeOf(value: unknown, others: unknown[], pick: number): unknown {
  const alike = others.filter((other) => typeof other === typeof value);
  const choices = Array.isArray(value)
    ? [[], value.slice(1), [...value, ...value], value.toReversed()]
    : typeof value === "number"
      ? [0, 1, -1, value + 1, value + 50, 2 ** 31, Number.MAX_SAFE_INTEGER]
      : typeof value === "string"
        ? ["", "constructor", "__proto__", value.slice(0, value.length >> 1), alike[pick % alike.length]]
        : [typeof value === "boolean" ? !value : {}];
  return structuredClone([...choices, undefined][(pick >> 8) % (choices.length + 1)]);
}

/** Values change but mostly keep their types, so the result often fits the schema and makes no sense. */
export function mutatedJson(samples: string[]): fc.Arbitrary<string> {
  return fc.tuple(fc.constantFrom(...samples), fewOf(fc.tuple(place, place))).map(([sample, edits]) => {
    const data = JSON.parse(sample);
    const slots = slotsOf(data);
    const values = slots.map(([holder, key]) => holder[key]);
    for (const [at, pick] of edits) {
      const [holder, key] = slots[at % slots.length] as Slot;
      holder[key] = likeOf(holder[key], values, pick);
    }
    return JSON.stringify(data);
  });
}
