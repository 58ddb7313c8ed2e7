import type { BindingFrame, CheckedPlace } from "../checked";
import { type Bag, bagOf } from "../language/bag";
import { compile, compileItems } from "../language/expressions";
import { assigning, charged, type Frame } from "../language/frame";
import { contains, requireComparable } from "../language/operators";
import { parseClauses } from "../language/parser";
import { type Clause, type Name, namesIn, SourceError, WILDCARD } from "../language/syntax";
import { hasIdentity, isWithin, type Type } from "../language/types";
import { compareValues, type Value } from "../language/values";
import { type Compiled, type Origin, type PendingConstraint, type Planner, textOf } from "./planner";

/** How a clause finds or tests its variable's value. */
type Rule = Pick<Compiled, "candidates" | "accepts">;

function collectIdentities(value: Value, type: Type, wanted: Type, found: Set<Value>): void {
  if (type === wanted) found.add(value);
  else if (type.kind === "list" || type.kind === "tuple")
    for (const [at, part] of (value as Value[]).entries())
      collectIdentities(part, type.kind === "list" ? type.item : (type.items[at] as Type), wanted, found);
}

/** The lowest identity that no token holds, so that a net that gives its identities back has finitely many states. */
function fresh({ variable, source }: Clause, places: CheckedPlace[], planner: Planner): Rule {
  const [argument, ...more] = source.kind === "call" ? source.args : [];
  const type =
    argument?.kind === "name" && more.length === 0 ? planner.scope.findType(argument.name) : undefined;
  if (type?.kind !== "identity")
    throw new SourceError("fresh takes a type that is declared as in: identity Sender.", source);
  const holders = places.filter((place) => place.type && hasIdentity(place.type, type));
  for (const place of holders) planner.consulted.add(place);
  const siblings = planner.variables.filter((each) => each.type === type);
  const candidates = (frame: BindingFrame): Value[] => {
    const used = new Set(siblings.map(({ slot }) => frame.slots[slot] as Value));
    for (const place of holders)
      for (const value of charged(frame, (frame.marking[place.index] as Bag).values))
        collectIdentities(value, place.type as Type, type, used);
    // A stored step may name any unused identity, so that steps can be reordered.
    const asked = Number(frame.wanted?.get(variable.name)?.match(/\((\d+)\)$/)?.[1]);
    if (Number.isSafeInteger(asked) && !used.has(asked)) return [asked];
    let identity = 1;
    while (used.has(identity)) identity++;
    return [identity];
  };
  return { candidates, accepts: assigning(planner.bind(variable.name, type)) };
}

/** Gives the variable its value, or tests the one that an arc has given it. */
function equation({ variable, source }: Clause, planner: Planner): Rule {
  const { type, run } = compile(source, planner.scope);
  if (!planner.isKnown(variable)) {
    const assign = assigning(planner.bind(variable.name, type));
    return { accepts: (frame) => assign(frame, charged(frame, run(frame))) };
  }
  const known = compile(variable, planner.scope);
  requireComparable(known.type, type, source);
  return { accepts: (frame) => compareValues(known.run(frame), run(frame)) === 0 };
}

function membership({ variable, source }: Clause, { scope }: Planner): Rule {
  const known = compile(variable, scope);
  const type = source.kind === "name" && scope.findType(source.name);
  if (type) {
    requireComparable(known.type, type, source);
    return { accepts: (frame) => isWithin(known.run(frame), type) };
  }
  const { item, run } = compileItems(source, scope);
  requireComparable(known.type, item, source);
  return { accepts: (frame) => contains(frame, run(frame), known.run(frame)) };
}

function choice({ variable, source }: Clause, planner: Planner): Rule {
  const [{ item, run }, isClosed] = planner.scope.watching(() => compileItems(source, planner.scope));
  const distinct = (frame: Frame): readonly Value[] =>
    bagOf(charged(frame, run(frame)).map((value) => [value, 1])).values;
  const settled = isClosed && planner.scope.now(distinct, source);
  const accepts = assigning(planner.bind(variable.name, item));
  return { candidates: settled ? () => settled : distinct, accepts };
}

export function planVariables(origin: Origin, places: CheckedPlace[], planner: Planner): void {
  const seen = new Set<string>();
  for (const clause of parseClauses(origin.text)) {
    const { variable, operator, source } = clause;
    if (variable.name === WILDCARD || planner.scope.find(variable.name) || seen.has(variable.name))
      throw new SourceError(`${variable.name} is taken already.`, variable);
    seen.add(variable.name);
    const needs = namesIn(source);
    const isFalse = `${textOf(origin, clause)} does not hold`;
    const pending = (names: Name[], build: () => Rule, why = isFalse): PendingConstraint => ({
      origin,
      span: clause,
      needs: names,
      build: () => ({ ...build(), kind: "variable", lack: () => why }),
    });
    if (operator === "in") {
      // It is a test if an arc gives the variable its value, and otherwise a choice.
      const test = pending([...needs, variable], () => membership(clause, planner));
      const choose = (): Rule => {
        planner.pending = planner.pending.filter((each) => each !== test);
        return choice(clause, planner);
      };
      const isEmpty = `${textOf(origin, source)} is empty, so ${variable.name} has no value`;
      planner.pending.push(test);
      planner.choices.push({ ...pending(needs, choose, isEmpty), offers: [variable], rank: () => 2 });
    } else if (source.kind === "call" && source.callee.kind === "name" && source.callee.name === "fresh")
      planner.pending.push(pending([], () => fresh(clause, places, planner)));
    else planner.pending.push(pending(needs, () => equation(clause, planner)));
  }
}
