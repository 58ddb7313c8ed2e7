import { and, apply, implies, type Sort, type Term } from "./terms";

/** The SMT-LIB text for one path, while it is being written. */
export interface Script {
  /**
   * An unsound script looks for an input and proves nothing: it takes floats for reals and the
   * file's constants at their word, and leaves out the values that make poor inputs.
   */
  unsound: boolean;
  /** Containers may hold objects with operators of their own, so comparing two may give any answer. */
  holdsAnything: boolean;
  lines: string[];
  /** Goes up whenever unknown code may have run. Nothing known of a container outlives that. */
  epoch: number;
  /** When the expression at hand is evaluated at all, given the short circuits around it. */
  guard: Term;
  /** What must hold if the statement at hand is not to raise. */
  needs: Term[];
}

const PRELUDE = [
  // An object's length, or else its truth, by epoch and identity.
  "(declare-fun size (Int Int) Int)",
  // Whether it has a length. An iterator has none, and is true even when it is spent.
  "(declare-fun sized (Int) Bool)",
  // Equal objects have one rank, and a lesser one a lower rank. Sets need not be comparable at all.
  "(declare-fun rank (Int Int) Real)",
  "(declare-fun comparable (Real Real) Bool)",
  // Objects of one rank may still differ: two OrderedDicts can each equal a dict, and not each other.
  "(declare-fun alike (Int Int Int) Bool)",
  // Stands in for the order of strings, which Z3 is slow to reason about.
  "(declare-fun place (String) Real)",
];

export function newScript(unsound: boolean, holdsAnything: boolean): Script {
  return { unsound, holdsAnything, lines: [...PRELUDE], epoch: 0, guard: "true", needs: [] };
}

export function fresh(script: Script, sort: Sort): Term {
  const name = `v${script.lines.length}`;
  script.lines.push(`(declare-const ${name} ${sort})`);
  return name;
}

/** Names a term, so that using it twice does not double the text. */
export function define(script: Script, sort: Sort, term: Term): Term {
  if (term.length < 24) return term;
  const name = `d${script.lines.length}`;
  script.lines.push(`(define-fun ${name} () ${sort} ${term})`);
  return name;
}

/** Only for what holds on every path, such as the range of a fresh variable. */
export function axiom(script: Script, term: Term): void {
  script.lines.push(apply("assert", term));
}

export function need(script: Script, term: Term): void {
  script.needs.push(implies(script.guard, term));
}

/** Records that unknown code may have run, and so may have changed any container. */
export function havoc(script: Script): void {
  script.epoch++;
}

export function guarded<T>(script: Script, guard: Term, work: () => T): T {
  const outer = script.guard;
  script.guard = define(script, "Bool", and(outer, guard));
  const result = work();
  script.guard = outer;
  return result;
}
