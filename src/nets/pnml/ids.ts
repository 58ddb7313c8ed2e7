import { isIdentifier } from "../language/lexer";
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
  private readonly suffixes = new Map<string, number>();

  constructor(readonly taken = new Set<string>()) {}

  take(wish: string): string {
    if (this.taken.has(wish)) return this.takeNumbered(wish);
    this.taken.add(wish);
    return wish;
  }

  /** Such as `stem_2`. */
  takeNumbered(stem: string): string {
    let suffix = this.suffixes.get(stem) ?? 2;
    while (this.taken.has(`${stem}_${suffix}`)) suffix++;
    this.suffixes.set(stem, suffix);
    return this.take(`${stem}_${suffix}`);
  }

  /** Those that have an id of their own choose first. */
  takeAll<T extends { id?: string }>(elements: T[], otherwise: (element: T) => string): Map<T, string> {
    const [own, others] = [elements.filter(({ id }) => id), elements.filter(({ id }) => !id)];
    return new Map([...own, ...others].map((each) => [each, this.take(each.id ?? otherwise(each))]));
  }
}

/** Hands out Python names that differ from each other and from the built-in types. */
export class Names {
  private readonly ids = new Ids(new Set(["_", "int", "bool", "str"]));

  /** The first of the wishes that will do, or else something like the first. */
  take(...wishes: (string | undefined)[]): string {
    const cleaned = wishes.flatMap((wish) => (wish ? [wish.trim().replace(/\P{ID_Continue}+/gu, "_")] : []));
    const free = cleaned.find((each) => isIdentifier(each) && !this.ids.taken.has(each));
    const [first = ""] = cleaned;
    return free
      ? this.ids.take(free)
      : this.ids.takeNumbered(first && isIdentifier(`${first}_2`) ? first : `x${first}`);
  }
}
