import type { ArcKind } from "../net";

/** The id that is written for an element that has none of its own: its name, made fit for XML. */
export function defaultId(name: string): string {
  return name.replace(/[^\p{L}\p{Nd}_.-]+/gu, "_").replace(/^(?![\p{L}_])/u, "_");
}

export const DEFAULT_NET_ID = "net";

export function defaultArcId(kind: ArcKind, source: string, target: string): string {
  return defaultId(`${source}-${target}${kind === "input" || kind === "output" ? "" : `-${kind}`}`);
}

/** Hands out ids that differ from each other. */
export class Ids {
  private readonly taken = new Set<string>();
  private readonly suffixes = new Map<string, number>();

  take(wish: string): string {
    let id = wish;
    while (this.taken.has(id)) {
      const suffix = (this.suffixes.get(wish) ?? 1) + 1;
      this.suffixes.set(wish, suffix);
      id = `${wish}_${suffix}`;
    }
    this.taken.add(id);
    return id;
  }

  /** Those that have an id of their own choose first. */
  takeAll<T extends { id?: string }>(elements: T[], otherwise: (element: T) => string): Map<T, string> {
    const [own, others] = [elements.filter(({ id }) => id), elements.filter(({ id }) => !id)];
    return new Map([...own, ...others].map((each) => [each, this.take(each.id ?? otherwise(each))]));
  }
}
