/** An SMT-LIB expression. The builders here fold what is plain, which keeps queries small. */
export type Term = string;

export type Sort = "Bool" | "Int" | "Real" | "String";

export function apply(operator: string, ...operands: Term[]): Term {
  return `(${operator} ${operands.join(" ")})`;
}

export function not(term: Term): Term {
  if (term === "true" || term === "false") return String(term === "false");
  return term.startsWith("(not ") ? term.slice("(not ".length, -1) : apply("not", term);
}

function connect(operator: string, neutral: Term, terms: Term[]): Term {
  const rest = [...new Set(terms)].filter((term) => term !== neutral);
  if (rest.includes(not(neutral))) return not(neutral);
  return rest.length > 1 ? apply(operator, ...rest) : (rest[0] ?? neutral);
}

export function and(...terms: Term[]): Term {
  return connect("and", "true", terms);
}

export function or(...terms: Term[]): Term {
  return connect("or", "false", terms);
}

export function implies(premise: Term, conclusion: Term): Term {
  return or(not(premise), conclusion);
}

export function ite(test: Term, chosen: Term, otherwise: Term): Term {
  if (test === "true" || chosen === otherwise) return chosen;
  return test === "false" ? otherwise : apply("ite", test, chosen, otherwise);
}

export function integer(value: bigint | number): Term {
  return value < 0 ? apply("-", String(-value)) : String(value);
}

/** The value of a term that is a plain numeral, and so not negative. */
export function numeralOf(term: Term): bigint | undefined {
  return /^\d+$/.test(term) ? BigInt(term) : undefined;
}
