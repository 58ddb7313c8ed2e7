/** The widest field. Sums of two counts then still fit a 32-bit integer. */
export const MAX_BITS = 30;
export const MAX_COUNT = 2 ** MAX_BITS - 1;

export function bitsFor(count: number): number {
  return Math.max(1, 32 - Math.clz32(count));
}

/** Where each place's count lies among a state's words. No field crosses a word's end. */
export class Packing {
  readonly width: number;
  readonly wordOf: Int32Array;
  readonly shiftOf: Int32Array;
  /** The largest count that each place's field holds. */
  readonly maskOf: Int32Array;
  /** For each bit of a state, the place that it belongs to. */
  private readonly placeAt: Int32Array;

  constructor(readonly bits: number[]) {
    this.wordOf = new Int32Array(bits.length);
    this.shiftOf = new Int32Array(bits.length);
    this.maskOf = Int32Array.from(bits, (count) => 2 ** count - 1);
    let next = 0;
    for (const [place, count] of bits.entries()) {
      if ((next & 31) + count > 32) next = (next | 31) + 1;
      this.wordOf[place] = next >> 5;
      this.shiftOf[place] = next & 31;
      next += count;
    }
    this.width = Math.max(1, Math.ceil(next / 32));
    this.placeAt = new Int32Array(32 * this.width);
    for (const [place, count] of bits.entries()) {
      const first = 32 * (this.wordOf[place] as number) + (this.shiftOf[place] as number);
      this.placeAt.fill(place, first, first + count);
    }
  }

  /** Lists the marked places in order, writes their counts, and tells how many they are. Empty places cost nothing. */
  unpack(words: Int32Array, state: number, marked: Int32Array, counts: Int32Array): number {
    const { width, placeAt, shiftOf, maskOf } = this;
    let found = 0;
    for (let at = 0; at < width; at++)
      for (let word = words[state * width + at] as number; word !== 0; ) {
        const place = placeAt[32 * at + 31 - Math.clz32(word & -word)] as number;
        const shift = shiftOf[place] as number;
        const count = (word >>> shift) & (maskOf[place] as number);
        word ^= count << shift;
        counts[place] = count;
        marked[found++] = place;
      }
    return found;
  }

  add(words: Int32Array, state: number, place: number, change: number): void {
    const at = state * this.width + (this.wordOf[place] as number);
    words[at] = (words[at] as number) + (change << (this.shiftOf[place] as number));
  }
}

/** States this narrow cost no more to copy than to look up. */
const CHEAP_WORDS = 3;

/** Hands the bits that would go unused to the narrowest fields, which spares later repacking. */
export function roomyPacking(bits: number[]): Packing {
  let packing = new Packing(bits);
  const width = Math.max(CHEAP_WORDS, packing.width);
  for (let least = 2; least <= MAX_BITS; least++) {
    const wider = new Packing(bits.map((each) => Math.max(each, least)));
    if (wider.width > width) break;
    packing = wider;
  }
  return packing;
}
