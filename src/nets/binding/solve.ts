import {
  type BindingFrame,
  type CheckedArc,
  type CheckedTransition,
  type Constraint,
  located,
  type Variable,
} from "../checked";
import { type Bag, combine, type Marking } from "../language/bag";
import { FUEL, LimitExceeded, Raised, spend } from "../language/frame";
import { formatValue } from "../language/types";
import type { Value } from "../language/values";
import { arcElement, type Step } from "../net";

export interface Visitor {
  /** Called with each enabled binding. True ends the search. */
  found: (frame: BindingFrame) => boolean;
  /** Called when the constraint at that index refuses all that it was offered. */
  refused?: (frame: BindingFrame, at: number, raised: Raised | undefined) => void;
}

export function newBindingFrame(marking: Marking, wanted?: Map<string, string>): BindingFrame {
  return { slots: [], marking, fuel: FUEL, moved: [], wanted };
}

export function literalOf({ slots }: BindingFrame, { slot, type }: Variable): string {
  return formatValue(slots[slot] as Value, type);
}

function accepts(constraint: Constraint, frame: BindingFrame, candidate: Value): boolean | Raised {
  try {
    // A long inscription costs more for each try.
    spend(frame, 1 + ((constraint.site.end - constraint.site.start) >> 5));
    if (!constraint.accepts(frame, candidate)) return false;
  } catch (error) {
    if (error instanceof Raised) return error;
    throw located(error, constraint.site);
  }
  const { wanted } = frame;
  return (
    !wanted ||
    constraint.binds.every(
      (each) => !wanted.has(each.name) || wanted.get(each.name) === literalOf(frame, each),
    )
  );
}

function candidatesOf(constraint: Constraint, frame: BindingFrame): readonly Value[] | Raised {
  try {
    return constraint.candidates?.(frame) ?? [];
  } catch (error) {
    if (error instanceof Raised) return error;
    throw located(error, constraint.site);
  }
}

/** Backtracks through the constraints, and tells whether the visitor ended the search. */
export function solve(constraints: Constraint[], frame: BindingFrame, visitor: Visitor, from = 0): boolean {
  for (let at = from; at < constraints.length; at++) {
    const constraint = constraints[at] as Constraint;
    if (!constraint.candidates) {
      const outcome = accepts(constraint, frame, 0);
      if (outcome === true) continue;
      visitor.refused?.(frame, at, outcome || undefined);
      return false;
    }
    const candidates = candidatesOf(constraint, frame);
    let raised = candidates instanceof Raised ? candidates : undefined;
    let hasAccepted = false;
    for (const candidate of candidates instanceof Raised ? [] : candidates) {
      const outcome = accepts(constraint, frame, candidate);
      if (outcome instanceof Raised) raised = outcome;
      if (outcome !== true) continue;
      hasAccepted = true;
      if (solve(constraints, frame, visitor, at + 1)) return true;
    }
    if (!hasAccepted) visitor.refused?.(frame, at, raised);
    return false;
  }
  return visitor.found(frame);
}

export function stepOf({ name, variables }: CheckedTransition, frame: BindingFrame): Step {
  if (variables.length === 0) return { transition: name };
  return {
    transition: name,
    binding: Object.fromEntries(variables.map((each) => [each.name, literalOf(frame, each)])),
  };
}

/** The marking after the binding that has just been found. Places that it leaves alone keep the same bag. */
export function successorOf({ name, arcs }: CheckedTransition, frame: BindingFrame): Marking {
  const next = [...frame.marking];
  const move = ({ kind, place }: CheckedArc, at: number): void => {
    const bag = combine(next[place.index] as Bag, frame.moved[at] as Bag, kind === "output" ? 1 : -1);
    next[place.index] = bag;
    try {
      spend(frame, bag.values.length >> 3);
      if (!Number.isSafeInteger(bag.size))
        throw new LimitExceeded(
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
