import { scramble } from "../base/random";
import { newBindingFrame, solve, stepOf, successorOf } from "./binding/solve";
import { type CheckedNet, located } from "./checked";
import type { Bag } from "./language/bag";
import { newFrame, Raised } from "./language/frame";
import { type Marking, type TokenText, textsOf } from "./marking";
import type { ArcKind, Step } from "./net";

/** What one arc took, read, cleared or added. */
export interface Move {
  kind: ArcKind;
  place: string;
  tokens: TokenText[];
}

export interface Firing {
  /** With a value for every variable. */
  step: Step;
  /** The one that it leads to. */
  marking: Marking;
  moves: Move[];
}

/** The transition's enabled bindings, always in the same order. */
export function enabledSteps(net: CheckedNet, marking: Marking, name: string, limit = 1000): Step[] {
  const transition = net.transitionNamed.get(name);
  const steps: Step[] = [];
  if (transition)
    solve(transition.constraints, newBindingFrame(marking), {
      found: (frame) => steps.push(stepOf(transition, frame)) >= limit,
    });
  return steps;
}

/** Nothing if the step is not enabled. A variable that it leaves out takes the first value that works. */
export function fire(net: CheckedNet, marking: Marking, step: Step): Firing | undefined {
  const transition = net.transitionNamed.get(step.transition);
  const frame = newBindingFrame(marking, step.binding && new Map(Object.entries(step.binding)));
  if (!transition || !solve(transition.constraints, frame, { found: () => true })) return undefined;
  return {
    step: stepOf(transition, frame),
    marking: successorOf(transition, frame),
    moves: transition.arcs.flatMap(({ kind, place }, at) =>
      kind === "inhibitor"
        ? []
        : [{ kind, place: place.name, tokens: textsOf(frame.moved[at] as Bag, place) }],
    ),
  };
}

/** Stops before the first step that is not enabled. */
export function replay(net: CheckedNet, steps: readonly Step[]): Firing[] {
  const firings: Firing[] = [];
  for (const step of steps) {
    const firing = fire(net, firings.at(-1)?.marking ?? net.initial, step);
    if (!firing) break;
    firings.push(firing);
  }
  return firings;
}

/**
 * The `index`th choice of the run with that seed, or nothing in a deadlock. Every enabled transition is as
 * likely as the others, and then every binding of it.
 */
export function randomStep(net: CheckedNet, marking: Marking, seed: number, index: number): Step | undefined {
  const pick = <T>(items: T[], draw: number): T | undefined =>
    items[(scramble(scramble(seed + 0x9e3779b9) + 2 * index + draw) >>> 0) % items.length];
  const transition = pick(
    net.transitions.filter(({ name }) => enabledSteps(net, marking, name, 1).length > 0),
    0,
  );
  return transition && pick(enabledSteps(net, marking, transition.name), 1);
}

/** An invariant that raises, as `max` of an empty place does, is broken. */
export function isBroken(net: CheckedNet, marking: Marking, index: number): boolean {
  const invariant = net.invariants[index];
  if (!invariant) return false;
  try {
    return !invariant.holds(newFrame(marking));
  } catch (error) {
    if (error instanceof Raised) return true;
    throw located(error, invariant.site);
  }
}

export function brokenInvariants(net: CheckedNet, marking: Marking): number[] {
  return [...net.invariants.keys()].filter((index) => isBroken(net, marking, index));
}
