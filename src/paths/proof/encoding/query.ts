import type { Encoding, Fact } from "./execute";
import type { Variant } from "./variants";

/** Z3's own count of work. Unlike a clock, it gives the same answer on every machine. */
const RESOURCE_LIMIT = 400_000;

const INPUT_KINDS = ["int", "bool", "real", "str", "none"];

type Expression = string | Expression[];

type Question = Pick<Encoding, "lines" | "inputs"> & { facts: Pick<Fact, "term">[] };

function check({ lines }: Question, facts: Question["facts"]): string[] {
  return [
    "(set-option :produce-unsat-cores true)",
    `(set-option :rlimit ${RESOURCE_LIMIT})`,
    ...lines,
    ...facts.map(({ term }, index) => `(assert (! ${term} :named fact${index}))`),
    // Plain `check-sat` may start threads, which a page without special headers cannot have.
    "(check-sat-using smt)",
  ];
}

export function contradictionQuery(encoding: Question, facts: Question["facts"]): string {
  return [...check(encoding, facts), "(get-unsat-core)"].join("\n");
}

/** The facts that Z3 found to contradict each other. Anything but a clean `unsat` proves nothing. */
export function readContradiction(answer: string, facts: Fact[]): Fact[] | undefined {
  const names = answer.match(/^unsat\s+\(([\w\s]+)\)\s*$/)?.[1]?.split(/\s+/);
  return names && facts.filter((_, index) => names.includes(`fact${index}`));
}

function candidates({ inputs }: Question): [string, Variant][] {
  return [...inputs].flatMap(([name, value]) =>
    value
      .filter(({ kind }) => INPUT_KINDS.includes(kind) && !value.some((each) => each.kind === "opaque"))
      .map((variant): [string, Variant] => [name, variant]),
  );
}

/** None if no parameter is of a kind that a model can give. */
export function inputQuery(encoding: Question): string | undefined {
  const terms = candidates(encoding).flatMap(([, { when, term }]) => [when, term || "0"]);
  if (terms.length === 0) return undefined;
  const decimals = ["(set-option :pp.decimal true)", "(set-option :pp.decimal_precision 20)"];
  return [...check(encoding, encoding.facts), ...decimals, `(get-value (${terms.join(" ")}))`].join("\n");
}

function parseExpressions(text: string): Expression[] {
  const open: Expression[][] = [[]];
  for (const [token] of text.matchAll(/"(?:[^"]|"")*"|[()]|[^\s()]+/g)) {
    if (token === "(") open.push([]);
    else {
      const finished = token === ")" ? open.pop() : token;
      open.at(-1)?.push(finished ?? []);
    }
  }
  return open[0] ?? [];
}

function toLiteral({ kind }: Variant, value: Expression | undefined): string | undefined {
  if (kind === "none") return "None";
  if (kind === "bool") return value === "true" ? "True" : "False";
  if (kind === "str" && typeof value === "string") {
    const text = value.slice(1, -1).replaceAll('""', '"');
    return JSON.stringify(
      text.replace(/\\u\{(\w+)\}/g, (_, code) => String.fromCodePoint(Number(`0x${code}`))),
    );
  }
  // A decimal that was cut short ends in a question mark.
  const number = [value].flat().join("").replace("?", "");
  return /^-?\d+(\.\d+)?$/.test(number) ? number : undefined;
}

/** Z3's model as Python literals, by parameter. */
export function readInput(answer: string, encoding: Question): Record<string, string> | undefined {
  const [verdict, pairs] = parseExpressions(answer);
  if (verdict !== "sat" || !Array.isArray(pairs)) return undefined;
  const entries = candidates(encoding).flatMap(([name, variant], index) => {
    const literal = pairs[2 * index]?.[1] === "true" && toLiteral(variant, pairs[2 * index + 1]?.[1]);
    return literal ? [[name, literal]] : [];
  });
  return entries.length > 0 ? Object.fromEntries(entries) : undefined;
}
