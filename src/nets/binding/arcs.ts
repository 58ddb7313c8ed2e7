import type { BindingFrame, CheckedArc, CheckedPlace, Filter } from "../checked";
import { type Bag, bagOf, combine, countOf, EMPTY_BAG, entriesOf, includes, plainBag } from "../language/bag";
import { assigning, type Evaluator, type Frame, spend } from "../language/frame";
import { parseExpression, parseTerms } from "../language/parser";
import { compilePattern, isWildcard, leavesOf, type Match, matchEqual } from "../language/patterns";
import { type Expression, namesIn, namesInTerm, SourceError, type Term, WILDCARD } from "../language/syntax";
import { compileCount, compileTerms, compileWeight } from "../language/terms";
import { formatValue, type Type } from "../language/types";
import type { Value } from "../language/values";
import { type Compiled, type Origin, type Planner, textOf, wholeOf } from "./planner";

export interface ArcPlan {
  arc: CheckedArc;
  /** All the arcs of its transition, and its index among them. */
  arcs: CheckedArc[];
  index: number;
  origin: Origin;
}

const ONE = plainBag(1);

function held({ marking }: Frame, place: CheckedPlace): Bag {
  return marking[place.index] as Bag;
}

function tokens(count: number): string {
  return count === 1 ? "1 token" : `${count || "no"} tokens`;
}

/** An inscription as terms. A plain place's weight is the count of a term that matches anything. */
function termsOf({ arc, origin }: ArcPlan): Term[] {
  const value: Expression = { kind: "name", name: WILDCARD, ...wholeOf(origin) };
  const any: Term = { value, loops: [], ...wholeOf(origin) };
  if (origin.text.trim() === "") return [any];
  const terms = parseTerms(origin.text);
  if (arc.place.type) return terms;
  if (arc.kind === "reset")
    throw new SourceError("A reset arc empties a plain place, and has no weight.", any);
  if (terms.length > 1 || terms.some(({ count, loops }) => count || loops.length > 0))
    throw new SourceError(
      `${arc.place.name} holds plain tokens, so this must be one number. Or give it a type.`,
      any,
    );
  return [{ ...any, count: parseExpression(origin.text) }];
}

function isPattern({ value, loops }: Term): boolean {
  return loops.length === 0 && value.kind !== "star";
}

function compileMoved(terms: Term[], { type }: CheckedPlace, { scope }: Planner): Evaluator<Bag> {
  if (type) return compileTerms(terms, type, scope);
  const weight = terms[0]?.count;
  return weight ? compileWeight(weight, scope) : () => ONE;
}

/** Taking one token or another makes different bindings, so each `_` becomes a variable: `_1`, `_2`. */
function nameWildcards(terms: Term[], nextName: () => string): void {
  for (const { value } of terms.filter(isPattern))
    for (const leaf of leavesOf(value)) if (isWildcard(leaf)) leaf.name = nextName();
}

function matchLeaf(node: Expression, type: Type, plan: ArcPlan, planner: Planner): Match {
  const needs = namesIn(node);
  if (needs.every(planner.isKnown)) return matchEqual(node, type, planner.scope);
  const slot = node.kind === "name" ? planner.bind(node.name, type) : planner.scope.newSlot();
  if (node.kind !== "name")
    // Such as `n + 1` before `n` has a value: the part is kept, and compared later.
    planner.pending.push({
      origin: plan.origin,
      span: node,
      needs,
      build() {
        const matches = matchEqual(node, type, planner.scope);
        return {
          kind: "tokens",
          accepts: (frame) => matches(frame, frame.slots[slot] as Value),
          lack: () => `${plan.arc.place.name} has no token that fits ${textOf(plan.origin, node)}`,
        };
      },
    });
  return assigning(slot);
}

function offerPattern(term: Term, type: Type, plan: ArcPlan, planner: Planner): void {
  const { count, value } = term;
  // A term that may stand for no tokens cannot give its variables values.
  const { scope, isKnown } = planner;
  if (count && !(namesIn(count).every(isKnown) && scope.now(compileCount(count, scope), count))) return;
  const { place } = plan.arc;
  const leaves = leavesOf(value);
  const computed = leaves.filter(({ kind }) => kind !== "name").flatMap(namesIn);
  planner.choices.push({
    origin: plan.origin,
    span: term,
    needs: [],
    offers: leaves.filter((leaf) => leaf.kind === "name"),
    rank: () => (computed.every(isKnown) ? 0 : 1),
    build: () => ({
      kind: "tokens",
      candidates: (frame) => held(frame, place).values,
      accepts: compilePattern(value, type, (leaf, part) => matchLeaf(leaf, part, plan, planner)),
      lack: (frame) =>
        held(frame, place).size === 0
          ? `${place.name} has no tokens`
          : `${place.name} has no token that fits ${textOf(plan.origin, value)}`,
    }),
  });
}

function shortage(place: CheckedPlace, has: Bag, needs: Bag): string {
  const { name, type } = place;
  if (!type)
    return `${name} has ${tokens(has.size)}${needs.size > 1 ? `, and ${needs.size} are needed` : ""}`;
  const [value] = combine(needs, has, -1).values as [Value];
  const [text, count] = [formatValue(value, type), countOf(needs, value)];
  return count === 1
    ? `${name} has no token ${text}`
    : `${name} has ${countOf(has, value)} of ${text}, and ${count} are needed`;
}

function moving(terms: Term[], { arc, index }: ArcPlan, planner: Planner): Compiled {
  const { kind, place } = arc;
  const run = compileMoved(terms, place, planner);
  return {
    kind: kind === "output" ? "effect" : "tokens",
    accepts(frame) {
      const bag = run(frame);
      frame.moved[index] = bag;
      return kind === "output" || includes(held(frame, place), bag);
    },
    lack: (frame) => shortage(place, held(frame, place), frame.moved[index] as Bag),
  };
}

function compileFilters(terms: Term[], { kind, place }: CheckedArc, { scope }: Planner): Filter[] {
  return terms.map((term) => {
    if (!isPattern(term))
      throw new SourceError("This arc takes patterns, such as x or (x, _), and no loops.", term);
    if (kind === "reset" && term.count)
      throw new SourceError("A reset arc clears all that match, so has no count.", term);
    const { type } = place;
    const [count, isClosed] = scope.watching(() => compileCount(term.count, scope));
    if (isClosed) scope.now(count, term);
    if (!type || isWildcard(term.value)) return { count };
    return {
      count,
      matches: compilePattern(term.value, type, (leaf, part) => matchEqual(leaf, part, scope)),
    };
  });
}

function matching(frame: Frame, bag: Bag, matches: Match | undefined): Bag {
  if (!matches) return bag;
  spend(frame, bag.values.length);
  return bagOf(entriesOf(bag).filter(([value]) => matches(frame, value)));
}

function inhibiting({ place, filters }: CheckedArc): Compiled {
  const blocking = (frame: BindingFrame): Filter | undefined =>
    filters.find(({ count, matches }) => matching(frame, held(frame, place), matches).size >= count(frame));
  return {
    kind: "inhibitor",
    accepts: (frame) => !blocking(frame),
    lack(frame) {
      const { count, matches } = blocking(frame) as Filter;
      const found = matching(frame, held(frame, place), matches);
      const [first] = entriesOf(found);
      const limit = count(frame);
      if (matches && place.type && first && limit === 1)
        return `${place.name} holds ${formatValue(first[0], place.type)}, and must not`;
      const wanted = limit === 1 ? "must be empty" : `must have fewer than ${limit}`;
      return `${place.name} has ${tokens(found.size)}${matches ? " of that kind" : ""}, and ${wanted}`;
    },
  };
}

function movedBy(
  frame: BindingFrame,
  arcs: CheckedArc[],
  kind: CheckedArc["kind"],
  place: CheckedPlace,
): Bag {
  const index = arcs.findIndex((arc) => arc.kind === kind && arc.place === place);
  return index < 0 ? EMPTY_BAG : (frame.moved[index] as Bag);
}

function resetting({ arc, arcs, index }: ArcPlan): Compiled {
  return {
    kind: "effect",
    accepts(frame) {
      const left = combine(held(frame, arc.place), movedBy(frame, arcs, "input", arc.place), -1);
      const matchesAny: Match = (frame, value) =>
        arc.filters.some(({ matches }) => matches?.(frame, value) ?? true);
      frame.moved[index] = matching(frame, left, matchesAny);
      return true;
    },
  };
}

/** Adds what the arc asks of a binding to the plan. */
export function planArc(plan: ArcPlan, planner: Planner, nextName: () => string): void {
  const { arc, origin } = plan;
  const { kind, place } = arc;
  const terms = termsOf(plan);
  if (kind === "output" && place.type && origin.text.trim() === "")
    throw new SourceError(`Say which token goes to ${place.name}.`, wholeOf(origin));
  if ((kind === "input" || kind === "read") && place.type) {
    nameWildcards(terms, nextName);
    for (const term of terms.filter(isPattern)) offerPattern(term, place.type, plan, planner);
  }
  (kind === "output" || kind === "reset" ? planner.effects : planner.pending).push({
    origin,
    span: wholeOf(origin),
    needs: terms.flatMap(namesInTerm),
    build() {
      if (kind !== "inhibitor" && kind !== "reset") return moving(terms, plan, planner);
      arc.filters = compileFilters(terms, arc, planner);
      return kind === "reset" ? resetting(plan) : inhibiting(arc);
    },
  });
}

/** For an output arc. It must be planned after all the arcs, as it counts what they move. */
export function planCapacity({ arc: { place }, arcs, origin }: ArcPlan, planner: Planner): void {
  const after = (frame: BindingFrame): number =>
    held(frame, place).size -
    movedBy(frame, arcs, "input", place).size -
    movedBy(frame, arcs, "reset", place).size +
    movedBy(frame, arcs, "output", place).size;
  planner.effects.push({
    origin,
    span: wholeOf(origin),
    needs: [],
    build: () => ({
      kind: "capacity",
      accepts: (frame) => after(frame) <= place.capacity,
      lack: (frame) =>
        `${place.name} would hold ${tokens(after(frame))}, and its capacity is ${place.capacity}`,
    }),
  });
}
