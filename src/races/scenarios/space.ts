import { newBindingFrame, solve, stepOf, successorOf } from "../../nets/binding/solve";
import type { BindingFrame, CheckedNet, Variable } from "../../nets/checked";
import { brokenInvariants } from "../../nets/firing";
import type { Bag } from "../../nets/language/bag";
import type { Type } from "../../nets/language/types";
import type { Value } from "../../nets/language/values";
import { describeMarking, type Marking } from "../../nets/marking";
import type { Step } from "../../nets/net";
import { Bags } from "../../nets/search/bags";
import { type ApiRole, TASK } from "./api";
import type { Argument } from "./scenario";

export type Literals = Record<string, string>;

/** One object for each marking, which remembers what has been worked out about it. */
export interface State {
  id: number;
  marking: Marking;
  moves: Map<string, Move[]>;
  shape?: string;
  broken?: number[];
}

/** An enabled binding, as the API sees it. */
export interface Move {
  role: ApiRole;
  step: Step;
  to: State;
  args: Record<string, Argument>;
  literals: Literals;
  task?: string;
  outcome?: string;
}

const MAX_STATES = 60_000;
/** Scenarios need only a sample of a transition's bindings. */
const MAX_SAMPLED = 200;
/** The oracle needs all, and gives up at so many. */
export const MAX_MOVES = 5000;

function argumentOf(value: Value, type: Type): Argument {
  if (type.kind === "bool") return value === 1;
  if (type.kind === "enum") return type.members[value as number]?.split(".").at(-1) ?? "";
  if (type.kind !== "list" && type.kind !== "tuple") return value as number | string;
  return (value as Value[]).map((part, at) =>
    argumentOf(part, type.kind === "list" ? type.item : (type.items[at] as Type)),
  );
}

/** A value as a trace prints it. Lists and tuples look alike. */
export function textOf(value: Argument): string {
  if (typeof value === "boolean") return value ? "True" : "False";
  if (Array.isArray(value)) return `[${value.map(textOf).join(", ")}]`;
  return String(value).split(/\s+/).filter(Boolean).join(" ");
}

export function argumentsOf({ parameters }: ApiRole, attempt: BindingFrame): Record<string, Argument> {
  return Object.fromEntries(parameters.map((each) => [each.name, readVariable(each, attempt)]));
}

function readVariable({ slot, type }: Variable, { slots }: BindingFrame): Argument {
  return argumentOf(slots[slot] as Value, type);
}

export function literalsOf({ parameters }: ApiRole, { binding = {} }: Step): Literals {
  return Object.fromEntries(parameters.map(({ name }) => [name, binding[name] ?? ""]));
}

export function keyOf(literals: Literals): string {
  let key = "";
  for (const name in literals) key += `${name}=${literals[name]};`;
  return key;
}

/** The part of the state space that scenarios and the oracle have walked. They walk it again and again. */
export class MarkingSpace {
  readonly initial: State;
  private readonly states = new Map<string, State>();
  private bags = new Bags();
  /** The numbers of the bags that states hold, so that only one that a firing has made is looked up by its tokens. */
  private readonly numbers = new Map<Bag, number>();
  private count = 0;

  constructor(private readonly net: CheckedNet) {
    this.initial = this.stateOf(net.initial);
  }

  private numberOf(bag: Bag): number {
    let number = this.numbers.get(bag);
    if (number === undefined) {
      number = this.bags.numberOf(bag);
      this.numbers.set(this.bags.at(number), number);
    }
    return number;
  }

  private stateOf(marking: Marking): State {
    const numbers = marking.map((bag) => this.numberOf(bag));
    const key = numbers.join();
    let state = this.states.get(key);
    if (!state) {
      state = { id: this.count++, marking: numbers.map((number) => this.bags.at(number)), moves: new Map() };
      this.states.set(key, state);
    }
    return state;
  }

  /** Bounds the memory. Call it only between two walks, since each marking then gets a new state. */
  tidy(): void {
    if (this.states.size < MAX_STATES) return;
    this.states.clear();
    this.numbers.clear();
    this.bags = new Bags();
    this.initial.moves.clear();
  }

  private find(state: State, key: string, roles: ApiRole[], wanted: Literals, limit: number): Move[] {
    const known = state.moves.get(key);
    if (known) return known;
    const moves: Move[] = [];
    const literals = new Map(Object.entries(wanted));
    for (const role of roles) {
      const { transition, outcome } = role;
      solve(transition.constraints, newBindingFrame(state.marking, literals), {
        found: (attempt) => {
          const step = stepOf(transition, attempt);
          moves.push({
            role,
            step,
            to: role.kind === "observe" ? state : this.stateOf(successorOf(transition, attempt)),
            args: argumentsOf(role, attempt),
            literals: literalsOf(role, step),
            task: step.binding?.[TASK],
            outcome: typeof outcome === "object" ? textOf(readVariable(outcome, attempt)) : outcome,
          });
          return moves.length >= limit;
        },
      });
    }
    state.moves.set(key, moves);
    return moves;
  }

  /** The first of the role's enabled bindings in which the variables have the literals that are `wanted`. */
  moves(state: State, role: ApiRole, wanted: Literals = {}): Move[] {
    return this.find(state, `:${role.transition.name}:${keyOf(wanted)}`, [role], wanted, MAX_SAMPLED);
  }

  /** All the moves of several roles, if they are fewer than `MAX_MOVES`. One `name` always goes with the same roles. */
  everyMove(state: State, name: string, roles: ApiRole[], wanted: Literals = {}): Move[] {
    return this.find(state, `${name} ${keyOf(wanted)}`, roles, wanted, MAX_MOVES);
  }

  movesOfAll(state: State, roles: ApiRole[], wanted?: Literals): Move[] {
    const moves: Move[] = [];
    for (const role of roles) for (const move of this.moves(state, role, wanted)) moves.push(move);
    return moves;
  }

  /** Equal for markings that differ only in which identity stands where. */
  shapeOf(state: State): string {
    state.shape ??= describeMarking(this.net, state.marking).replace(/(?<=\w)\(\d+\)/g, "");
    return state.shape;
  }

  brokenIn(state: State): number[] {
    state.broken ??= brokenInvariants(this.net, state.marking);
    return state.broken;
  }
}
