import type { Marking } from "./bag";
import { sizeOf, type Value } from "./values";

/** The steps that one evaluation, or one search for a transition's bindings, may take. */
export const FUEL = 2_000_000;

export interface Frame {
  /** The variables' values. */
  slots: Value[];
  marking: Marking;
  fuel: number;
}

export type Evaluator<Result = Value> = (frame: Frame) => Result;

/** What Python would raise. It is no `Error`: a search may meet millions, and stack traces are slow. */
export class Raised {
  constructor(readonly message: string) {}
}

/** An evaluation went past one of the language's limits. */
export class LimitExceeded extends Error {}

export function newFrame(marking: Marking = [], fuel = FUEL): Frame {
  return { slots: [], marking, fuel };
}

/** Gives a variable a value. It returns true, so that it serves as a pattern that matches anything. */
export function assigning(slot: number): (frame: Frame, value: Value) => true {
  return (frame, value) => {
    frame.slots[slot] = value;
    return true;
  };
}

export function spend(frame: Frame, steps: number): void {
  frame.fuel -= steps;
  if (frame.fuel < 0)
    throw new LimitExceeded(`This would run away: it takes more than ${FUEL.toLocaleString("en")} steps.`);
}

/** Spends the fuel for a walk through the value, which may share its parts and so be far larger than it cost to make. */
export function charged<T extends Value>(frame: Frame, value: T): T {
  if (typeof value !== "number") spend(frame, sizeOf(value, frame.fuel));
  return value;
}

/** Refuses a number that has lost digits. Adding zero turns -0 into 0. */
export function exact(number: number): number {
  if (!Number.isSafeInteger(number))
    throw new LimitExceeded("A number here grows too large: the limit is 2**53 - 1.");
  return number + 0;
}

/** A list, a tuple or a string, as the items that a loop over it yields. */
export function itemsOf(frame: Frame, value: Value): readonly Value[] {
  return typeof value === "string" ? [...charged(frame, value)] : (value as readonly Value[]);
}
