import {
  type Attempt,
  type CheckedArc,
  type CheckedTransition,
  located,
  type Stage,
  type Variable,
} from "../checked";
import { type Bag, combine, type Marking } from "../language/bag";
import { FUEL, Raised, RunAway, spend } from "../language/frame";
import { formatValue } from "../language/types";
import type { Value } from "../language/values";
import { arcElement, type Step } from "../net";

export interface Visitor {
  /** Called with each enabled binding. True ends the search. */
  found: (attempt: Attempt) => boolean;
  /** Called when the stage at that index refuses all that it was offered. */
  refused?: (attempt: Attempt, at: number, raised: Raised | undefined) => void;
}

export function newAttempt(marking: Marking, wanted?: Map<string, string>): Attempt {
  return { slots: [], marking, fuel: FUEL, moved: [], wanted };
}

export function literalOf({ slots }: Attempt, { slot, type }: Variable): string {
  return formatValue(slots[slot] as Value, type);
}

function accepts(stage: Stage, attempt: Attempt, candidate: Value): boolean | Raised {
  try {
    // A long inscription costs more for each try.
    spend(attempt, 1 + ((stage.site.end - stage.site.start) >> 5));
    if (!stage.accepts(attempt, candidate)) return false;
  } catch (error) {
    if (error instanceof Raised) return error;
    throw located(error, stage.site);
  }
  const { wanted } = attempt;
  return (
    !wanted ||
    stage.binds.every((each) => !wanted.has(each.name) || wanted.get(each.name) === literalOf(attempt, each))
  );
}

function candidatesOf(stage: Stage, attempt: Attempt): readonly Value[] | Raised {
  try {
    return stage.candidates?.(attempt) ?? [];
  } catch (error) {
    if (error instanceof Raised) return error;
    throw located(error, stage.site);
  }
}

/** Backtracks through the stages, and tells whether the visitor ended the search. */
export function solve(stages: Stage[], attempt: Attempt, visitor: Visitor, from = 0): boolean {
  for (let at = from; at < stages.length; at++) {
    const stage = stages[at] as Stage;
    if (!stage.candidates) {
      const outcome = accepts(stage, attempt, 0);
      if (outcome === true) continue;
      visitor.refused?.(attempt, at, outcome || undefined);
      return false;
    }
    const candidates = candidatesOf(stage, attempt);
    let raised = candidates instanceof Raised ? candidates : undefined;
    let hasAccepted = false;
    for (const candidate of candidates instanceof Raised ? [] : candidates) {
      const outcome = accepts(stage, attempt, candidate);
      if (outcome instanceof Raised) raised = outcome;
      if (outcome !== true) continue;
      hasAccepted = true;
      if (solve(stages, attempt, visitor, at + 1)) return true;
    }
    if (!hasAccepted) visitor.refused?.(attempt, at, raised);
    return false;
  }
  return visitor.found(attempt);
}

export function stepOf({ name, variables }: CheckedTransition, attempt: Attempt): Step {
  if (variables.length === 0) return { transition: name };
  return {
    transition: name,
    binding: Object.fromEntries(variables.map((each) => [each.name, literalOf(attempt, each)])),
  };
}

/** The marking after the binding that has just been found. Places that it leaves alone keep the same bag. */
export function successorOf({ name, arcs }: CheckedTransition, attempt: Attempt): Marking {
  const next = [...attempt.marking];
  const move = ({ kind, place }: CheckedArc, at: number): void => {
    const bag = combine(next[place.index] as Bag, attempt.moved[at] as Bag, kind === "output" ? 1 : -1);
    next[place.index] = bag;
    try {
      spend(attempt, bag.values.length >> 3);
      if (!Number.isSafeInteger(bag.size))
        throw new RunAway(
          `${place.name} would hold more tokens than can be counted: the limit is 2**53 - 1.`,
        );
    } catch (error) {
      const element = arcElement(name, { kind, place: place.name });
      throw located(error, { element, field: "inscription", start: 0, end: 0 });
    }
  };
  arcs.forEach((arc, at) => {
    if (arc.kind === "input" || arc.kind === "reset") move(arc, at);
  });
  arcs.forEach((arc, at) => {
    if (arc.kind === "output") move(arc, at);
  });
  return next;
}
