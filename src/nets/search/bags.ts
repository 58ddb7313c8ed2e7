import { scramble } from "../../base/random";
import { type Bag, isSameBag } from "../language/bag";
import type { Value } from "../language/values";

const BYTES_PER_BAG = 450;
const BYTES_PER_PART = 16;

/** Numbers the distinct bags of a search, and keeps one copy of each. */
export class Bags {
  /** A rough measure of what they take on the heap. */
  bytes = 0;
  private readonly bags: Bag[] = [];
  /** By hash, the latest number. `earlier` chains the rest. */
  private readonly latest = new Map<number, number>();
  private readonly earlier: number[] = [];
  private parts = 0;

  at(number: number): Bag {
    return this.bags[number] as Bag;
  }

  numberOf(bag: Bag): number {
    this.parts = 0;
    // Thirty bits are a small integer in every engine, which a Map need not box.
    const hash = this.hashOf(bag.counts, this.hashOf(bag.values, 0)) >> 2;
    const first = this.latest.get(hash) ?? -1;
    for (let number = first; number >= 0; number = this.earlier[number] as number)
      if (isSameBag(this.at(number), bag)) return number;
    this.bytes += BYTES_PER_BAG + BYTES_PER_PART * this.parts;
    this.latest.set(hash, this.bags.length);
    this.earlier.push(first);
    return this.bags.push(bag) - 1;
  }

  private hashOf(value: Value, seed: number): number {
    this.parts++;
    if (typeof value === "number")
      return scramble((Math.imul(seed, 31) + (value ^ (value / 2 ** 32)) + 1) | 0);
    let hash = seed ^ value.length;
    for (let at = 0; at < value.length; at++)
      hash = this.hashOf(typeof value === "string" ? value.charCodeAt(at) : (value[at] as Value), hash);
    return Math.imul(hash, 33) ^ 1;
  }
}
