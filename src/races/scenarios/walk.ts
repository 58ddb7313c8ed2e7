import { type ApiRole, TASK } from "./api";
import { type ApiModel, type Operation, SET_UP } from "./model";
import type { Script } from "./scenario";
import type { Literals, Move, State } from "./space";

const MAX_SETTLING = 20;

/** The initial state, and the one after each step that is enabled. */
export function statesPassed({ space, roles }: ApiModel, { steps }: Script): State[] {
  const passed = [space.initial];
  for (const { transition, binding } of steps) {
    const [move] = space.moves(passed.at(-1) as State, roles.get(transition) as ApiRole, binding);
    if (move) passed.push(move.to);
  }
  return passed;
}

/** A firing sequence in the making, with the calls that are blocked at its end. */
export class RandomWalk {
  readonly moves: Move[] = [];
  /** The operation of each blocked call, by its task. */
  readonly blocked = new Map<string, Operation>();
  state: State;
  private readonly newest = new Map<string, number>();

  constructor(
    private readonly model: ApiModel,
    prefix: Move[] = [],
  ) {
    this.state = model.space.initial;
    for (const move of prefix) this.take(move);
  }

  take(move: Move): void {
    const { role, task = "", outcome, args } = move;
    this.moves.push(move);
    this.state = move.to;
    if (role.kind === "internal") return;
    if (outcome === undefined) this.blocked.set(task, this.model.operations.get(role.operation) as Operation);
    else if (role.kind !== "call") this.blocked.delete(task);
    for (const { name, type } of role.parameters)
      if (type.kind === "identity")
        this.newest.set(type.name, Math.max(this.newest.get(type.name) ?? 0, args[name] as number));
  }

  /** What a call makes gets an identity that no earlier event had, so that events can change places. */
  unused({ parameters, makes }: ApiRole, [first]: Move[] = []): Literals {
    const wanted: Literals = {};
    for (const { name, type } of parameters)
      if (type.kind === "identity" && makes.includes(name)) {
        const number = Math.max((this.newest.get(type.name) ?? 0) + 1, (first?.args[name] as number) ?? 0);
        wanted[name] = `${type.name}(${number})`;
      }
    return wanted;
  }

  /** Whether the order of `set_up` lets the operation be called now. */
  canCall(name: string): boolean {
    return !this.model.operations.has(SET_UP) || (name === SET_UP) === (this.moves.length === 0);
  }

  callsOf(role: ApiRole): Move[] {
    const { space } = this.model;
    const moves = space.moves(this.state, role);
    return role.makes.length > 0 && moves.length > 0
      ? space.moves(this.state, role, this.unused(role, moves))
      : moves;
  }

  continuationsOf(task: string, kind: "resume" | "cancel", state = this.state): Move[] {
    const roles = this.blocked.get(task)?.continuations.filter((role) => role.kind === kind) ?? [];
    const planned = roles.filter(({ isOptional }) => kind === "cancel" || !isOptional);
    return this.model.space.movesOfAll(state, planned, { [TASK]: task });
  }

  cancels(): Move[] {
    return [...this.blocked.keys()].flatMap((task) => this.continuationsOf(task, "cancel"));
  }

  /** What must happen sooner or later, without the test's doing. */
  due(state = this.state): Move[] {
    const internals = this.model.internals.filter(({ isOptional }) => !isOptional);
    return [
      ...[...this.blocked.keys()].flatMap((task) => this.continuationsOf(task, "resume", state)),
      ...(this.moves.length > 0 || this.canCall("") ? this.model.space.movesOfAll(state, internals) : []),
    ];
  }

  /** Takes all that is due, or only as much as `isEnough` asks for. */
  settle(isEnough: () => boolean = () => false): void {
    for (let count = 0; count < MAX_SETTLING && !isEnough(); count++) {
      const [move] = this.due();
      if (!move) return;
      this.take(move);
    }
  }
}
