import { pick, type Random } from "../../base/random";
import type { Step } from "../../nets/net";
import type { ApiRole } from "./api";
import { buildScenario, MAX_EVENTS } from "./build";
import { type ApiModel, SET_UP } from "./model";
import type { Scenario } from "./scenario";
import type { SeedPrefixes } from "./seed-prefixes";
import { type Situation, Situations } from "./situations";
import type { Move } from "./space";
import { RandomWalk } from "./walk";

/** A tour ends with the leg that takes it past so many steps. */
export const TOUR_STEPS = 40;
const FEWEST_STEPS = 8;
const LEGS_TRIED = 4;
const MAX_BLOCKED = 3;
/** The most calls that are left to resume at the end of a leg. */
const MAX_SETTLING = 6;

/** A tour so far, with the situations of its last leg. */
interface Leg {
  walk: RandomWalk;
  due: Move[];
  situations: Situation[];
}

/** With its order given, no time goes into finding which events could change places. */
export function tourOf(model: ApiModel, steps: Step[]): Scenario {
  const order = steps.slice(1).map((_, at): [number, number] => [at + 1, at + 2]);
  return { ...buildScenario(model, { family: "legal", steps, order }), isTour: true };
}

/**
 * Makes tours: long legal scenarios that pass through as many rare situations as they can, as a transition tour
 * passes through a machine's transitions. A tour grows by the most rewarding of a few short legs.
 */
export class Tours {
  private readonly situations: Situations;
  private readonly fired = new Map<string, number>();
  private steps = 0;
  private length = TOUR_STEPS;

  constructor(
    private readonly model: ApiModel,
    private readonly random: Random,
    private readonly prefixes: SeedPrefixes,
    private readonly calls: ApiRole[],
    private readonly isOffered: (move: Move) => boolean,
  ) {
    this.situations = new Situations(model);
  }

  /**
   * In some nets a long tour is apt to make a forbidden call, or to have too many firing orders to judge.
   * Each that is lost so makes the next shorter, and they grow again slowly.
   */
  shorten(): void {
    this.length = Math.max(FEWEST_STEPS, this.length * 0.9);
  }

  next(): Scenario | undefined {
    const { model, random, situations } = this;
    // Each tour leaves out some operations, so as to go deep with the rest.
    const dropped = [...model.operations.keys()].filter((name) => name !== SET_UP && random() < 0.3);
    const calls = this.calls.filter(({ operation }) => !dropped.includes(operation));
    let tour: Leg = { walk: new RandomWalk(model), due: [], situations: [] };
    for (let length = 0; length < this.length; length = tour.walk.moves.length) {
      const legs = Array.from({ length: LEGS_TRIED }, () => this.legFrom(tour, calls));
      const worths = legs.map(
        (leg) => situations.worth(leg.situations) / Math.sqrt(leg.walk.moves.length - length + 1),
      );
      const best = legs[worths.indexOf(Math.max(...worths))] as Leg;
      if (best.situations.length === 0 || best.walk.moves.length > MAX_EVENTS - MAX_SETTLING) break;
      situations.cover(best.situations);
      tour = best;
    }
    this.length = Math.min(TOUR_STEPS, this.length + 0.2);
    const { walk } = tour;
    walk.settle(() => walk.moves.length >= MAX_EVENTS);
    if (!walk.moves.some(({ role }) => role.kind === "call")) return undefined;
    const steps = walk.moves.map(({ step }) => step);
    for (const { transition } of steps) this.fired.set(transition, (this.fired.get(transition) ?? 0) + 1);
    this.steps += steps.length;
    return tourOf(model, steps);
  }

  private legFrom({ walk, due }: Leg, calls: ApiRole[]): Leg {
    const { random } = this;
    const leg = { walk: new RandomWalk(this.model, walk.moves), due, situations: [] };
    // What led to a rare transition from the start often does so from here too.
    const isGuided = random() < (walk.moves.length === 0 ? 0.7 : 0.3);
    const rarity = (name: string): number => (this.steps + 20) / ((this.fired.get(name) ?? 0) + 5);
    for (const move of isGuided ? this.prefixes.draw(rarity) : [])
      this.take(leg, leg.walk.moves.length === 0 && this.canStart(move) ? move : this.moveOf(leg, move.role));
    for (let count = isGuided ? 2 : 4; count > 0; count--) this.take(leg, this.anyMove(leg, calls));
    // A wake-up that was lost shows only if the call is left to resume.
    for (let count = random() < 0.5 ? MAX_SETTLING : 0; count > 0; count--)
      this.take(leg, pick(random, leg.due));
    return leg;
  }

  private canStart(move: Move): boolean {
    return this.isOffered(move) && !(move.role.operation === SET_UP && move.role.ending === "raises");
  }

  private moveOf({ walk, due }: Leg, role: ApiRole): Move | undefined {
    if (role.kind !== "call") {
      const moves = role.kind === "cancel" ? walk.cancels() : due;
      return pick(
        this.random,
        moves.filter((each) => each.role === role),
      );
    }
    if (!walk.canCall(role.operation) || (!role.outcome && walk.blocked.size >= MAX_BLOCKED))
      return undefined;
    return pick(
      this.random,
      walk.callsOf(role).filter((move) => this.canStart(move)),
    );
  }

  private anyMove(leg: Leg, calls: ApiRole[]): Move | undefined {
    const { random } = this;
    const { walk, due } = leg;
    if (due.length > 0 && random() < 0.5) return pick(random, due);
    const cancel = random() < (due.length > 0 ? 0.3 : 0.15) ? pick(random, walk.cancels()) : undefined;
    if (cancel) return cancel;
    // Trying them one at a time spares finding the bindings of all.
    for (const left = [...calls]; left.length > 0; ) {
      const move = this.moveOf(leg, left.splice(Math.floor(random() * left.length), 1)[0] as ApiRole);
      if (move) return move;
    }
    return pick(random, due);
  }

  private take(leg: Leg, move: Move | undefined): void {
    if (!move) return;
    const { walk, due } = leg;
    walk.take(move);
    leg.due = walk.due();
    leg.situations.push(...this.situations.of(walk.moves, due, leg.due));
  }
}
