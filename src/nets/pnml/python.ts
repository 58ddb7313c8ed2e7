/** How tightly each kind of expression binds. */
export const OR = 1;
export const AND = 2;
const NOT = 3;
export const COMPARISON = 4;
export const SUM = 5;
export const PRODUCT = 6;
export const ATOM = 7;

/** An inscription's source, as it is put together. */
export interface Code {
  text: string;
  level: number;
}

/** `count` tokens of `value` for each turn of the loops. */
export interface Tokens {
  count: Code;
  value: string;
  loops: { variable: string; source: string }[];
}

export function atom(text: string): Code {
  return { text, level: ATOM };
}

export const ONE = atom("1");

export function integer(value: number): Code {
  return { text: String(value), level: value < 0 ? SUM : ATOM };
}

/** In brackets, if it binds less tightly than `level`. */
export function at(level: number, code: Code): string {
  return code.level < level ? `(${code.text})` : code.text;
}

export function infix(operator: string, level: number, operands: Code[]): Code {
  const [first] = operands;
  if (first && operands.length === 1) return first;
  const needs = (index: number): number =>
    level <= AND || (index === 0 && level !== COMPARISON) ? level : level + 1;
  return { text: operands.map((operand, index) => at(needs(index), operand)).join(` ${operator} `), level };
}

export function negation(operand: Code): Code {
  return { text: `not ${at(NOT, operand)}`, level: NOT };
}

export function times(a: Code, b: Code): Code {
  if (/^\d+$/.test(a.text) && /^\d+$/.test(b.text)) return atom(String(BigInt(a.text) * BigInt(b.text)));
  return a.text === "1" ? b : b.text === "1" ? a : infix("*", PRODUCT, [a, b]);
}

function loopsText({ loops }: Tokens): string {
  return loops.map(({ variable, source }) => ` for ${variable} in ${source}`).join("");
}

/** What it runs through, if it is just every item of that. */
export function sourceOf({ value, loops }: Tokens): string | undefined {
  return loops.length === 1 && loops[0]?.variable === value ? loops[0].source : undefined;
}

export function asTerms(multiset: Tokens[]): string {
  const terms = multiset.map((tokens) => {
    const source = sourceOf(tokens);
    const count = tokens.count.text === "1" ? "" : `${tokens.count.text} of `;
    return count + (source ? `*${source}` : tokens.value + loopsText(tokens));
  });
  return terms.join(", ");
}

export function asList(multiset: Tokens[]): string {
  const items = multiset.map((tokens) => {
    const { count, value, loops } = tokens;
    if (count.text !== "1") return `*[${value}${loopsText(tokens)}] * ${at(ATOM, count)}`;
    return loops.length === 0 ? value : `*${sourceOf(tokens) ?? `[${value}${loopsText(tokens)}]`}`;
  });
  return `[${items.join(", ")}]`;
}

export function asCount(multiset: Tokens[]): Code {
  const counts = multiset.map((tokens) =>
    tokens.loops.length === 0
      ? tokens.count
      : times(tokens.count, atom(`len(${sourceOf(tokens) ?? asList([{ ...tokens, count: ONE }])})`)),
  );
  if (!counts.every(({ text }) => /^\d+$/.test(text))) return infix("+", SUM, counts);
  return atom(String(counts.reduce((sum, { text }) => sum + BigInt(text), 0n)));
}
