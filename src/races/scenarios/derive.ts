import { groupBy } from "../../base/collections";
import { pick, pickWeighted, type Random, seededRandom } from "../../base/random";
import type { ApiRole } from "./api";
import { buildScenario } from "./build";
import { sharedPlace } from "./causes";
import { type ApiModel, SET_UP } from "./model";
import type { Family, Scenario } from "./scenario";
import { SeedPrefixes } from "./seed-prefixes";
import { keyOf, type Move } from "./space";
import { Tours } from "./tours";
import { type Violation, violationsOf } from "./violations";
import { RandomWalk } from "./walk";

const TURNS: Family[] = ["legal", "partial-order", "legal", "near-legal", "legal", "partial-order"];
/** The first scenarios are the ones that people read, so they are chosen from more candidates. */
const FIRST_TURNS = 40;
const PREFIXES_PER_TURN = 8;
const MAX_BLOCKED = 4;
const MAX_STEPS = 30;
const MAX_DRAINING = 2;
/** After this many duplicates in a row, the net is taken to have no new scenario. */
const MAX_DUPLICATES = 200;

export const NOTHING_TO_RUN = "No call of the net is enabled at the start, so there is nothing to run.";

interface Candidate {
  calls: (Move | Violation)[];
  /** What it covers: markings, transitions, firings, and runs of three transitions. */
  features: string[];
  score: number;
}

/** Derives scenarios without end, each the one of a few candidates that adds most to those before it. */
export class Deriver {
  private readonly random: Random;
  private readonly counts = new Map<string, number>();
  private readonly known = new Set<string>();
  private readonly banned = new Set<string>();
  private readonly calls: ApiRole[];
  private readonly prefixes: SeedPrefixes;
  readonly tours: Tours;
  private turn = 0;

  constructor(
    private readonly model: ApiModel,
    seed = 0,
    private readonly canCancel = true,
  ) {
    this.random = seededRandom(seed);
    this.prefixes = new SeedPrefixes(model, this.random);
    this.calls = [...model.roles.values()].filter(({ kind, isOptional }) => kind === "call" && !isOptional);
    this.tours = new Tours(model, this.random, this.prefixes, this.calls, (move) => this.isOffered(move));
  }

  /** Leaves a call out of the scenarios to come. */
  ban({ operation, literals }: { operation: string; literals: Record<string, string> }): void {
    this.banned.add(`${operation} ${keyOf(literals)}`);
  }

  /** Gives nothing once the net has no new scenario left. */
  next(): Scenario | undefined {
    for (let tries = 0; tries < MAX_DUPLICATES; tries++) {
      const family = TURNS[this.turn++ % TURNS.length] as Family;
      const isDeep = this.turn > FIRST_TURNS && family !== "near-legal" && this.random() < 0.65;
      if (isDeep) this.prefixes.survey(PREFIXES_PER_TURN, (walk) => this.movesIn(walk));
      const length = isDeep ? 1 : this.turn <= FIRST_TURNS ? 4 : 2;
      const candidates = Array.from({ length }, () => this.candidate(family, isDeep) ?? []).flat();
      for (const { calls, features } of candidates.sort((a, b) => b.score - a.score)) {
        if (calls.some((call) => !this.isOffered(call))) continue;
        const key = family + calls.map(({ step }) => step.transition + keyOf(step.binding ?? {})).join();
        if (this.known.size === this.known.add(key).size) continue;
        const scenario = buildScenario(this.model, { family, steps: calls.map(({ step }) => step) });
        if (family === "partial-order" && scenario.conflicts.length === 0) continue;
        for (const feature of features) this.counts.set(feature, this.count(feature) + 1);
        return scenario;
      }
    }
    return undefined;
  }

  nextTour(): Scenario | undefined {
    this.prefixes.survey(PREFIXES_PER_TURN, (walk) => this.movesIn(walk));
    return this.tours.next();
  }

  private count(feature: string): number {
    return this.counts.get(feature) ?? 0;
  }

  /** The features that name a transition, which start with `!`, count most. */
  private worth(feature: string): number {
    return (feature.startsWith("!") ? 3 : 1) / (1 + this.count(feature)) ** 2;
  }

  private rarity(transition: string): number {
    return (this.turn + 20) / (this.count(`!${transition}`) + 20);
  }

  private isOffered({ role, literals }: Move | Violation): boolean {
    return this.banned.size === 0 || !this.banned.has(`${role.operation} ${keyOf(literals)}`);
  }

  private featuresOf(walk: RandomWalk, { role, to }: Move): [firing: string, run: string, marking: string] {
    const { space } = this.model;
    const { name } = role.transition;
    const before = walk.moves.slice(-2).map(({ step }) => step.transition);
    return [`${space.shapeOf(walk.state)}>${name}`, `${before}>>${name}`, space.shapeOf(to)];
  }

  private cancelsIn(walk: RandomWalk): Move[] {
    return this.canCancel ? walk.cancels() : [];
  }

  private movesIn(walk: RandomWalk): Move[] {
    const calls = this.calls.filter(({ operation }) => walk.canCall(operation));
    return [...calls.flatMap((role) => walk.callsOf(role)), ...this.cancelsIn(walk), ...walk.due()];
  }

  private choices(walk: RandomWalk, weights: Map<string, number>): { move: Move; weight: number }[] {
    const due = walk.due();
    const groups = [
      ...this.calls
        .filter(
          ({ operation, outcome }) => walk.canCall(operation) && (outcome || walk.blocked.size < MAX_BLOCKED),
        )
        .map((role) => walk.callsOf(role).filter((move) => this.isOffered(move))),
      ...groupBy(this.cancelsIn(walk), ({ role }) => role).values(),
      due,
    ];
    const last = walk.moves.at(-1);
    const isRacing = due.length > 0;
    return groups.flatMap((group) => {
      const move = pick(this.random, group);
      if (!move) return [];
      const { role } = move;
      const [firing, run] = this.featuresOf(walk, move);
      const novelty =
        Math.sqrt(this.rarity(role.transition.name)) +
        2 / (1 + this.count(firing)) +
        2 / (1 + this.count(run));
      const conflict = last && sharedPlace(role, last.role) ? 1.5 : 1;
      // Cancelling a call, and above all one that is about to resume, is where most races lie.
      const kind = role.kind === "cancel" ? (isRacing ? 1.5 : 0.4) : role.kind === "call" ? 1 : 2;
      const effect = move.to === walk.state ? 0.25 : role.outcome === undefined ? 2 : 1;
      const bias = role.kind === "call" ? (weights.get(role.operation) ?? 1) : 1;
      return [{ move, weight: novelty * conflict * kind * effect * bias }];
    });
  }

  /** Ends with calls that let blocked ones go on, since a wake-up that was lost shows only then. */
  private drain(walk: RandomWalk): void {
    for (let count = 0; count < MAX_DRAINING && walk.blocked.size > 0; count++) {
      const calls = this.calls.filter(({ operation, outcome }) => outcome && walk.canCall(operation));
      const moves = calls.flatMap((role) => pick(this.random, walk.callsOf(role)) ?? []);
      const wakes = (move: Move) =>
        move.to !== walk.state && this.isOffered(move) && walk.due(move.to).length > 0;
      const move = pick(this.random, moves.filter(wakes));
      if (!move || walk.moves.length >= MAX_STEPS) return;
      walk.take(move);
      walk.settle();
    }
  }

  private candidate(family: Family, isDeep: boolean): Candidate | undefined {
    const { random, model } = this;
    // Short ones come first. Each walk all but leaves out some operations, so as to go deep with the rest.
    const longest = Math.min(family === "legal" ? 14 : 9, 6 + this.turn / 12);
    let left =
      family === "near-legal" ? Math.floor(random() * longest) : 3 + Math.floor(random() * (longest - 2));
    const weights = new Map([...model.operations.keys()].map((name) => [name, random() < 0.35 ? 0.03 : 1]));
    const walk = new RandomWalk(model, isDeep ? this.prefixes.draw((name) => this.rarity(name)) : []);
    // Half of the deep walks add nothing to their prefix, since further events can hide a fault as well as show one.
    if (isDeep) left = (random() < 0.5 ? 0 : 1 + Math.floor(random() * 3)) + (walk.moves.length < 4 ? 2 : 0);
    const features = new Set(walk.moves.map(({ step }) => `!${step.transition}`));
    let conflicts = 0;
    while (left > 0 && walk.moves.length < MAX_STEPS) {
      const { move } = pickWeighted(random, this.choices(walk, weights), ({ weight }) => weight) ?? {};
      if (!move) break;
      const last = walk.moves.at(-1);
      if (last && sharedPlace(move.role, last.role)) conflicts++;
      for (const feature of [...this.featuresOf(walk, move), `!${move.step.transition}`])
        features.add(feature);
      if (move.role.kind === "call" || move.role.kind === "cancel") left--;
      walk.take(move);
      if (move.role.operation === SET_UP && move.role.ending === "raises") break;
    }
    walk.settle();
    if (family !== "near-legal") this.drain(walk);
    const gain = [...features].reduce((sum, feature) => sum + this.worth(feature), conflicts / 20);
    const score = gain / Math.sqrt(features.size + 1);
    const legal = { calls: walk.moves, features: [...features], score };
    if (family === "near-legal") return this.withViolation(legal, walk);
    return walk.moves.some(({ role }) => role.kind === "call") ? legal : undefined;
  }

  private withViolation({ calls, features, score }: Candidate, walk: RandomWalk): Candidate | undefined {
    const last = walk.moves.at(-1);
    const nameOf = ({ role, broken }: Violation) => `!${role.transition.name}: ${broken.condition}`;
    const rank = (violation: Violation) =>
      4 * this.worth(nameOf(violation)) +
      (violation.isStale ? 1 : 0) +
      (last?.role.transition.arcs.some(({ place }) => place.name === violation.broken.place) ? 0.5 : 0);
    const violations = this.calls
      .filter(({ operation }) => walk.canCall(operation))
      .flatMap((role) => violationsOf(this.model, walk.state, role, walk.moves, walk.unused(role)))
      .filter((violation) => this.isOffered(violation));
    const violation = pickWeighted(this.random, violations, (each) => 0.2 + rank(each));
    if (!violation) return undefined;
    const covered = [...features, nameOf(violation)];
    return { calls: [...calls, violation], features: covered, score: score + rank(violation) };
  }
}

/** The first scenarios that a search with this seed would run, the most rewarding first. */
export function rankedScenarios(
  model: ApiModel,
  { count = 30, seed = 0, canCancel = true } = {},
): Scenario[] {
  const deriver = new Deriver(model, seed, canCancel);
  const scenarios: Scenario[] = [];
  while (scenarios.length < count) {
    const scenario = deriver.next();
    if (!scenario) break;
    scenarios.push(scenario);
  }
  return scenarios;
}
