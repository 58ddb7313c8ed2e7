import { type Bag, bagOf, plainBag } from "./bag";
import { compileLoops, compileNumber, compileSpread } from "./expressions";
import { type Evaluator, exact, LimitExceeded, Raised, spend } from "./frame";
import type { Scope } from "./scope";
import { type Expression, SourceError, type Span, type Term } from "./syntax";
import { describeType, formatValue, isAssignable, isWithin, type Type } from "./types";
import { sizeOf, type Value } from "./values";

/** A token that grows on each firing would otherwise fill the memory long before a search reached its limit. */
const MAX_TOKEN_SIZE = 2000;

export function requireAssignable(given: Type, wanted: Type, span: Span): void {
  if (isAssignable(given, wanted)) return;
  const advice =
    given.kind === "list" && isAssignable(given.item, wanted)
      ? " Put * before a list to make a token of each item."
      : wanted.kind === "tuple" && given.kind !== "tuple"
        ? " A tuple needs its brackets: (a, b)."
        : "";
  throw new SourceError(`Expected ${describeType(wanted)}, not ${describeType(given)}.${advice}`, span);
}

export function compileCount(node: Expression | undefined, scope: Scope): Evaluator<number> {
  if (!node) return () => 1;
  const run = compileNumber(node, scope);
  return (frame) => {
    const count = run(frame);
    if (count < 0) throw new Raised(`there cannot be ${count} tokens`);
    return count;
  };
}

function compileValues(node: Expression, type: Type, scope: Scope): Evaluator<readonly Value[]> {
  const { item, run } = compileSpread(node, scope);
  requireAssignable(item, type, node);
  return run;
}

/** Terms that read no variable and no marking are evaluated once, now. */
function settled(span: Span, scope: Scope, build: () => Evaluator<Bag>): Evaluator<Bag> {
  const [run, isClosed] = scope.watching(build);
  if (!isClosed) return run;
  const bag = scope.now(run, span);
  return () => bag;
}

export function compileWeight(node: Expression, scope: Scope): Evaluator<Bag> {
  return settled(node, scope, () => {
    const count = compileCount(node, scope);
    return (frame) => plainBag(count(frame));
  });
}

/** The tokens that the terms stand for, in a place of that type. */
export function compileTerms(terms: Term[], type: Type, scope: Scope): Evaluator<Bag> {
  return settled({ start: terms[0]?.start ?? 0, end: terms.at(-1)?.end ?? 0 }, scope, () => {
    const parts = terms.map((term) =>
      scope.nested(() => ({
        turns: compileLoops(term.loops, scope, term),
        count: compileCount(term.count, scope),
        values: compileValues(term.value, type, scope),
      })),
    );
    return (frame) => {
      const entries: [Value, number][] = [];
      for (const { turns, count, values } of parts)
        turns(frame, () => {
          const copies = count(frame);
          for (const value of copies === 0 ? [] : values(frame)) {
            const size = sizeOf(value, MAX_TOKEN_SIZE);
            if (size > MAX_TOKEN_SIZE)
              throw new LimitExceeded(
                `A token here grows too large: the limit is ${MAX_TOKEN_SIZE} items and characters.`,
              );
            spend(frame, size);
            if (!isWithin(value, type))
              throw new Raised(`${formatValue(value, type)} is not in ${describeType(type)}`);
            entries.push([value, copies]);
          }
          return false;
        });
      const bag = bagOf(entries);
      exact(bag.size);
      return bag;
    };
  });
}
