const MAX_REQUIREMENTS = 5000;
/** A list that was cut short is only a sample, so it is cut further, to keep typing quick. */
export const SAMPLE_SIZE = 500;
const MAX_EDGES_LISTED = 150_000;
const MAX_STEPS = 1_000_000;

/** Bounds a listing by its work and not by the clock, so that it ends at the same place everywhere. */
export class WorkBudget {
  isSpent = false;
  private steps = MAX_STEPS;
  private edges = MAX_EDGES_LISTED;

  constructor(private items = MAX_REQUIREMENTS) {}

  /** Whether the search may take one more step. */
  step(): boolean {
    this.isSpent ||= --this.steps < 0;
    return !this.isSpent;
  }

  /** Whether the list may have one more item, of so many edges. */
  item(length: number): boolean {
    this.edges -= length;
    this.isSpent ||= --this.items < 0 || this.edges < 0;
    return !this.isSpent;
  }

  /** All the items, or only the first few if there are too many. */
  take<T extends { edges: number[] }>(all: Iterable<T>): T[] {
    const taken: T[] = [];
    for (const each of all) {
      if (!this.item(each.edges.length)) break;
      taken.push(each);
    }
    return this.isSpent ? taken.slice(0, SAMPLE_SIZE) : taken;
  }
}
