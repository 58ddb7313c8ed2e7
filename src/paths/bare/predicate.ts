import { CannotRun } from "../../base/errors";
import type { TruthRow } from "../requirements/logic";

// A bare predicate, as a textbook or a program writes it. Nothing is skipped, and a clause may come several times.

export const MAX_CLAUSES = 6;

export interface Predicate {
  /** In the order in which they first come. */
  clauses: string[];
  /** Row 1 comes first, and has every clause true. */
  rows: TruthRow[];
}

type Evaluate = (values: boolean[]) => boolean;

/** The loosest first. */
const CONNECTIVES: [RegExp, (a: boolean, b: boolean) => boolean][] = [
  [/^(<->|<=>|↔|⇔|≡|iff)$/i, (a, b) => a === b],
  [/^(->|=>|→|⇒|implies)$/i, (a, b) => !a || b],
  [/^(\|\|?|∨|or)$/i, (a, b) => a || b],
  [/^(\^|⊕|⊻|xor)$/i, (a, b) => a !== b],
  [/^(&&?|∧|and)$/i, (a, b) => a && b],
];
const IMPLICATION = 1;
const NOT = /^(!|¬|~|not)$/i;
const SIGN = /<[-=]>|[-=]>|\|\|?|&&?|[↔⇔≡→⇒∨^⊕⊻∧¬~()]|!(?!=)|\b(?:iff|implies|x?or|and|not)\b/i;
/** The brackets of a call belong to its clause. */
const TOKEN = new RegExp(`${SIGN.source}|(?:(?!${SIGN.source})(?:\\w+\\([^()]*\\)|\\w+|.))+`, "gis");

class Reader {
  readonly clauses: string[] = [];
  readonly tokens: string[];

  constructor(text: string) {
    this.tokens = (text.match(TOKEN) ?? []).map((each) => each.trim()).filter(Boolean);
  }

  private take(pattern: RegExp): boolean {
    return pattern.test(this.tokens[0] ?? "") && this.tokens.shift() !== undefined;
  }

  read(level = 0): Evaluate {
    const [sign, apply] = CONNECTIVES[level] ?? [];
    if (!sign || !apply) return this.operand();
    let whole = this.read(level + 1);
    while (this.take(sign)) {
      const [left, right] = [whole, this.read(level === IMPLICATION ? level : level + 1)];
      whole = (values) => apply(left(values), right(values));
    }
    return whole;
  }

  private operand(): Evaluate {
    if (this.take(NOT)) {
      const inner = this.operand();
      return (values) => !inner(values);
    }
    if (this.take(/^\($/)) {
      const inner = this.read();
      if (!this.take(/^\)$/)) throw new CannotRun("The predicate lacks a closing bracket.");
      return inner;
    }
    const clause = this.tokens.shift()?.replace(/\s+/g, " ");
    if (!clause || new RegExp(`^(?:${SIGN.source})$`, "i").test(clause))
      throw new CannotRun(
        `The predicate lacks a clause ${clause ? `before ${clause}` : "at its end"}. Write it like a and (b or not c).`,
      );
    if (!this.clauses.includes(clause)) this.clauses.push(clause);
    const index = this.clauses.indexOf(clause);
    return (values) => values[index] === true;
  }
}

/** Throws `CannotRun` with what to change. */
export function readPredicate(text: string): Predicate {
  if (text.length > 1000) throw new CannotRun("The predicate has more than 1,000 characters.");
  const reader = new Reader(text.replace(/^\s*p\s*=(?![=>])/, ""));
  const evaluate = reader.read();
  const { clauses, tokens } = reader;
  if (tokens[0])
    throw new CannotRun(`The predicate goes on with ${tokens[0]}, where and, or or its end should come.`);
  if (clauses.length > MAX_CLAUSES)
    throw new CannotRun(`The predicate has ${clauses.length} clauses, and the most is ${MAX_CLAUSES}.`);
  const rows = Array.from({ length: 2 ** clauses.length }, (_, row) => {
    const values = clauses.map((_, index) => ((row >> (clauses.length - 1 - index)) & 1) === 0);
    return { values, outcome: evaluate(values) };
  });
  return { clauses, rows };
}
