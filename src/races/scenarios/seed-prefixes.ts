import { getOrInsert } from "../../base/collections";
import { pick, pickWeighted, type Random } from "../../base/random";
import type { Type } from "../../nets/language/types";
import type { Value } from "../../nets/language/values";
import type { ApiModel } from "./model";
import type { Move, State } from "./space";
import { RandomWalk } from "./walk";

const MAX_MOVES = 12;
const MAX_BLOCKED = 3;
const MAX_ABSTRACT_STATES = 4000;
const TOURNAMENT_SIZE = 5;
const VARIATIONS = 4;

interface Prefix {
  moves: Move[];
  blocked: number;
  uses: number;
}

/** Abstracts a token: it counts only up to `most`, and tells no identities apart. */
export function outline(value: Value, type: Type | undefined, most: number): string {
  if (type?.kind === "list") return `${Math.min((value as Value[]).length, most)}`;
  if (type?.kind === "int") return `${Math.min(value as number, most)}`;
  return type?.kind === "bool" || type?.kind === "enum" ? `${value}` : "";
}

/**
 * A short firing sequence into each abstract state of the net, from a breadth-first search that goes on as
 * scenarios are derived. Walks that start with these prefixes reach deep states that few others would.
 */
export class SeedPrefixes {
  private readonly reached = new Set<string>();
  private readonly arrivals = new Set<string>();
  private readonly frontier: Move[][] = [[]];
  /** By the transition that leads there, so that the rare ones can be followed up most. */
  private readonly byTransition = new Map<string, Prefix[]>();

  constructor(
    private readonly model: ApiModel,
    private readonly random: Random,
  ) {}

  private abstractionOf({ marking }: State): string {
    const places = marking.map(({ size, values }, at) => {
      const { type } = this.model.net.places[at] ?? {};
      return `${Math.min(size, 3)}:${values.map((value) => outline(value, type, 3)).join("")}`;
    });
    return places.join();
  }

  /** Tries every move in the next few abstract states of the frontier. */
  survey(count: number, movesIn: (walk: RandomWalk) => Move[]): void {
    for (const moves of this.frontier.splice(0, count)) {
      const walk = new RandomWalk(this.model, moves);
      const shuffled = movesIn(walk).map((move) => ({ move, key: this.random() }));
      for (const { move } of shuffled.sort((a, b) => a.key - b.key)) {
        const blocks = move.role.kind === "call" && move.outcome === undefined;
        const blocked = walk.blocked.size + Number(blocks);
        if (blocked <= MAX_BLOCKED) this.arrive([...moves, move], move, blocked);
      }
    }
  }

  private arrive(moves: Move[], { to, step: { transition } }: Move, blocked: number): void {
    const { reached, arrivals, byTransition } = this;
    const state = this.abstractionOf(to);
    if (arrivals.size === arrivals.add(`${transition} ${state}`).size) return;
    getOrInsert(byTransition, transition, () => []).push({ moves, blocked, uses: 0 });
    const goesOn = moves.length < MAX_MOVES && reached.size < MAX_ABSTRACT_STATES;
    if (goesOn && reached.size < reached.add(state).size) this.frontier.push(moves);
  }

  /** Picks by tournament a prefix that is short, leaves calls blocked, and is little used. */
  draw(rarity: (transition: string) => number): Move[] {
    const worth = ({ moves, blocked, uses }: Prefix) =>
      (0.3 + Math.min(blocked, 2)) / (1 + uses / 2) / moves.length;
    const [, prefixes = []] =
      pickWeighted(this.random, [...this.byTransition], ([name]) => rarity(name)) ?? [];
    const contestants = Array.from(
      { length: TOURNAMENT_SIZE },
      () => pick(this.random, prefixes) ?? [],
    ).flat();
    const [best] = contestants.sort((a, b) => worth(b) - worth(a));
    if (best) best.uses++;
    const moves = best?.moves ?? [];
    for (let tries = 0; tries < VARIATIONS; tries++) {
      const varied = this.vary(moves);
      if (varied) return varied;
    }
    return moves;
  }

  /** The same transitions with other bindings, since the search keeps only the first prefix that it finds. */
  private vary(moves: Move[]): Move[] | undefined {
    const walk = new RandomWalk(this.model);
    for (const { role } of moves) {
      const others =
        role.kind === "call" ? walk.callsOf(role) : role.kind === "cancel" ? walk.cancels() : walk.due();
      const alike = others.filter((each) => each.role === role);
      const move = pick(this.random, alike);
      if (!move) return undefined;
      walk.take(move);
    }
    return walk.moves;
  }
}
