import { isIdentifier } from "../language/lexer";

/** Hands out Python names that differ from each other and from the built-in types. */
export class Names {
  private readonly taken = new Set(["_", "int", "bool", "str"]);
  private readonly suffixes = new Map<string, number>();

  /** The first of the wishes that will do, or else something like the first. */
  take(...wishes: (string | undefined)[]): string {
    const cleaned = wishes.flatMap((wish) => (wish ? [wish.trim().replace(/\P{ID_Continue}+/gu, "_")] : []));
    const stem = [cleaned[0], `x${cleaned[0] ?? ""}`].find(
      (each) => each && isIdentifier(`${each}_2`),
    ) as string;
    let name = cleaned.find((each) => isIdentifier(each) && !this.taken.has(each));
    while (name === undefined || this.taken.has(name)) {
      const suffix = (this.suffixes.get(stem) ?? 1) + 1;
      this.suffixes.set(stem, suffix);
      name = `${stem}_${suffix}`;
    }
    this.taken.add(name);
    return name;
  }
}
