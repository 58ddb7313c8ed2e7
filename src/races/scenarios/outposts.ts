import { pick, pickWeighted, type Random } from "../../base/random";
import type { Type } from "../../nets/language/types";
import type { Value } from "../../nets/language/values";
import type { ApiModel } from "./model";
import type { Move, State } from "./space";
import { Walk } from "./walk";

const MAX_MOVES = 12;
const MAX_BLOCKED = 3;
const MAX_SITUATIONS = 4000;
const RIVALS = 5;
const VARIATIONS = 4;

interface Outpost {
  moves: Move[];
  blocked: number;
  departures: number;
}

/** Counts up to three, and tells no identities apart. */
function outline(value: Value, type: Type | undefined): string {
  if (type?.kind === "list") return `${Math.min((value as Value[]).length, 3)}`;
  if (type?.kind === "int") return `${Math.min(value as number, 3)}`;
  return type?.kind === "bool" || type?.kind === "enum" ? `${value}` : "";
}

/**
 * A short way into each situation of the net, from a breadth-first survey that goes on as scenarios are
 * derived. Walks that set out from these reach deep states that few walks from the start would.
 */
export class Outposts {
  private readonly situations = new Set<string>();
  private readonly arrivals = new Set<string>();
  private readonly unsurveyed: Move[][] = [[]];
  /** By the transition that leads there, so that the rare ones can be followed up most. */
  private readonly byTransition = new Map<string, Outpost[]>();

  constructor(
    private readonly model: ApiModel,
    private readonly random: Random,
  ) {}

  private situationOf({ marking }: State): string {
    const places = marking.map(({ size, values }, at) => {
      const { type } = this.model.net.places[at] ?? {};
      return `${Math.min(size, 3)}:${values.map((value) => outline(value, type)).join("")}`;
    });
    return places.join();
  }

  /** Tries every move in the next few situations. */
  survey(count: number, movesIn: (walk: Walk) => Move[]): void {
    for (const moves of this.unsurveyed.splice(0, count)) {
      const walk = new Walk(this.model);
      for (const move of moves) walk.take(move);
      const shuffled = movesIn(walk).map((move) => ({ move, lot: this.random() }));
      for (const { move } of shuffled.sort((a, b) => a.lot - b.lot)) {
        const blocks = move.role.kind === "call" && move.outcome === undefined;
        const blocked = walk.blocked.size + Number(blocks);
        if (blocked <= MAX_BLOCKED) this.arrive([...moves, move], move, blocked);
      }
    }
  }

  private arrive(moves: Move[], { to, step: { transition } }: Move, blocked: number): void {
    const { situations, arrivals, byTransition } = this;
    const situation = this.situationOf(to);
    if (arrivals.size === arrivals.add(`${transition} ${situation}`).size) return;
    if (!byTransition.has(transition)) byTransition.set(transition, []);
    byTransition.get(transition)?.push({ moves, blocked, departures: 0 });
    const goesOn = moves.length < MAX_MOVES && situations.size < MAX_SITUATIONS;
    if (goesOn && situations.size < situations.add(situation).size) this.unsurveyed.push(moves);
  }

  /** The way to one that is near, has blocked calls, and is little used. */
  depart(rarity: (transition: string) => number): Move[] {
    const worth = ({ moves, blocked, departures }: Outpost) =>
      (0.3 + Math.min(blocked, 2)) / (1 + departures / 2) / moves.length;
    const [, outposts = []] =
      pickWeighted(this.random, [...this.byTransition], ([name]) => rarity(name)) ?? [];
    const rivals = Array.from({ length: RIVALS }, () => pick(this.random, outposts) ?? []).flat();
    const [best] = rivals.sort((a, b) => worth(b) - worth(a));
    if (best) best.departures++;
    const moves = best?.moves ?? [];
    for (let tries = 0; tries < VARIATIONS; tries++) {
      const varied = this.vary(moves);
      if (varied) return varied;
    }
    return moves;
  }

  /** The same transitions with other bindings, since the survey keeps only the first way that it finds. */
  private vary(moves: Move[]): Move[] | undefined {
    const walk = new Walk(this.model);
    for (const { role } of moves) {
      const others =
        role.kind === "call" ? walk.callsOf(role) : role.kind === "cancel" ? walk.cancels() : walk.due();
      const move = pick(
        this.random,
        others.filter((each) => each.role === role),
      );
      if (!move) return undefined;
      walk.take(move);
    }
    return walk.moves;
  }
}
