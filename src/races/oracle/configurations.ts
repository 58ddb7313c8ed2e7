import { describeMarking } from "../../nets/marking";
import { type ApiRole, TASK } from "../scenarios/api";
import { contentionOf, givenOf, TIMEOUT_NAME } from "../scenarios/contention";
import type { ApiModel, Operation } from "../scenarios/model";
import { eventOf, type Scenario } from "../scenarios/scenario";
import { type Literals, MAX_MOVES, type Move, type State } from "../scenarios/space";
import { CANCELLED, type Trace } from "./trace";

/** How far a call has come on the net. With neither a task nor an outcome, it has not yet taken effect. */
export interface CallProgress {
  call: number;
  task?: string;
  outcome?: string;
  /** `asked`: it was cancelled, and no transition has answered that yet. */
  cancel?: "asked" | "answered";
}

/** A marking of the net and the progress of each call, which together may explain a trace so far. */
export interface Configuration {
  state: State;
  calls: CallProgress[];
}

export interface Successor {
  config: Configuration;
  call?: number;
  /** None where a call is refused by its `else`, or is cancelled before it took effect. */
  move?: Move;
}

export function hasTakenEffect({ task, outcome }: CallProgress): boolean {
  return (task ?? outcome) !== undefined;
}

export function keyOfConfig({ state, calls }: Configuration): string {
  let key = `${state.id}`;
  for (const { call, task = "", outcome = "\0", cancel = "" } of calls)
    key += `|${call},${task},${outcome},${cancel}`;
  return key;
}

function changed(
  { state, calls }: Configuration,
  from: CallProgress,
  to: CallProgress,
  move?: Move,
): Successor {
  const config = { state: move?.to ?? state, calls: calls.map((each) => (each === from ? to : each)) };
  return { config, call: from.call, move };
}

/** Whether the net must make this move sooner or later. One that changes nothing is never owed. */
function isDue(from: State, { role, to, outcome }: Move): boolean {
  return !role.isOptional && (to !== from || outcome !== undefined);
}

/** The ways in which a configuration can change unseen. A call takes effect at any time between its start and its end. */
export class SuccessorRules {
  /** Whether there were too many ways to list them all. That none fits then proves nothing. */
  isCut = false;
  private readonly timeouts: Set<ApiRole>;
  /** By operation: what the subject's calls end in when they time out, where the net has no word for that. */
  private readonly unnamedTimeouts = new Map<string, string>();

  /** `seen` is a trace of the subject, which shows how it times out. */
  constructor(
    readonly model: ApiModel,
    readonly scenario: Scenario,
    seen: Trace = [],
  ) {
    this.timeouts = contentionOf(model).timeouts;
    for (const entry of seen) {
      if (entry.kind !== "end" || !TIMEOUT_NAME.test(entry.text)) continue;
      const { name, canBlock, continuations } = this.operationOf(entry.event);
      if (canBlock && continuations.every(({ outcome }) => outcome !== entry.text))
        this.unnamedTimeouts.set(name, entry.text);
    }
  }

  operationOf(call: number): Operation {
    return this.model.operations.get(eventOf(this.scenario, call).operation) as Operation;
  }

  private every(state: State, name: string, roles: ApiRole[], wanted?: Literals): Move[] {
    const moves = roles.length > 0 ? this.model.space.everyMove(state, name, roles, wanted) : [];
    this.isCut ||= moves.length >= MAX_MOVES;
    return moves;
  }

  private movesOf(state: State, { call, task, outcome, cancel }: CallProgress): Move[] {
    if (outcome !== undefined) return [];
    const { name, calls, continuations } = this.operationOf(call);
    if (task === undefined) return this.every(state, name, calls, eventOf(this.scenario, call).literals);
    const roles = cancel ? continuations : continuations.filter(({ kind }) => kind !== "cancel");
    return this.every(state, `${name}.${cancel ? "cancel" : "resume"}`, roles, { [TASK]: task });
  }

  private internalMoves(state: State): Move[] {
    return this.every(state, "", this.model.internals);
  }

  /** The call's `else`. It does not speak of a call that is to make an identity which is still in use. */
  private refusalOf(state: State, call: number): string | undefined {
    const { otherwise, calls } = this.operationOf(call);
    const { literals } = eventOf(this.scenario, call);
    const made = otherwise ? (calls[0]?.makes ?? []) : [];
    const isInUse = (name: string) =>
      describeMarking(this.model.net, state.marking).includes(literals[name] ?? "");
    return made.some(isInUse) ? undefined : otherwise;
  }

  /** Whether the call has given up, if it ends so after a timer. */
  isTimeout(call: number, outcome: string | undefined): boolean {
    const { name, continuations } = this.operationOf(call);
    if (outcome === undefined) return false;
    return (
      this.unnamedTimeouts.get(name) === outcome ||
      continuations.some((role) => this.timeouts.has(role) && role.outcome === outcome)
    );
  }

  /** Whether the net lets the call give up while it waits. */
  canTimeOut(call: number): boolean {
    return this.operationOf(call).continuations.some((role) => this.timeouts.has(role));
  }

  /** Whether the call is blocked, and the net owes it nothing but perhaps a timeout. */
  isWaiting({ state }: Configuration, progress: CallProgress): boolean {
    const isOwed = (move: Move) => isDue(state, move) && !this.timeouts.has(move.role);
    if (progress.task === undefined || progress.cancel) return false;
    return !this.movesOf(state, progress).some(isOwed) && !this.internalMoves(state).some(isOwed);
  }

  /**
   * The ways in which the call can time out. One that should have been woken cannot, as a timeout would hide
   * that it was not. Where the net has no word for the timeout, the call leaves as if it were cancelled.
   */
  timeoutsOf(config: Configuration, progress: CallProgress): Successor[] {
    if (this.timeouts.size + this.unnamedTimeouts.size === 0 || !this.isWaiting(config, progress)) return [];
    const { call } = progress;
    const outcome = this.unnamedTimeouts.get(this.operationOf(call).name);
    const leaving = outcome ? this.movesOf(config.state, { ...progress, cancel: "asked" }) : [];
    return [
      ...this.changesOf(config, progress).filter((change) => this.timesOut(change)),
      ...leaving
        .filter((move) => move.outcome === CANCELLED)
        .map((move) => changed(config, progress, { call, outcome }, move)),
    ];
  }

  timesOut({ move }: Successor): boolean {
    return move !== undefined && this.timeouts.has(move.role);
  }

  changesOf(config: Configuration, progress: CallProgress): Successor[] {
    const { state } = config;
    const { call, task, outcome, cancel } = progress;
    if (outcome !== undefined) return [];
    const to = (next: CallProgress, move?: Move): Successor => changed(config, progress, next, move);
    const moves = this.movesOf(state, progress);
    const changes = moves.flatMap((move) => {
      const answer = move.role.kind === "cancel" ? "answered" : cancel;
      if (move.outcome === undefined) return [to({ call, task: move.task, cancel: answer }, move)];
      // A call that was cancelled must not end as if it had not been.
      return answer === "asked" ? [] : [to({ call, outcome: move.outcome }, move)];
    });
    if (task !== undefined) return changes;
    const otherwise = moves.length === 0 && this.refusalOf(state, call);
    if (cancel) changes.push(to({ call, outcome: CANCELLED }));
    else if (otherwise) changes.push(to({ call, outcome: otherwise }));
    return changes;
  }

  internalChanges({ state, calls }: Configuration): Successor[] {
    return this.internalMoves(state).map((move) => ({ config: { state: move.to, calls }, move }));
  }

  /** Whether the net has nothing to say about what the call does here. */
  isUnspecified(state: State, progress: CallProgress): boolean {
    const { call, task, outcome, cancel } = progress;
    if (outcome !== undefined) return false;
    const operation = this.operationOf(call);
    if (operation.isOpenEnded) {
      // What a blocked call does next is known only where it is known what a new one would do.
      const args = givenOf(operation, eventOf(this.scenario, call).literals);
      return this.every(state, operation.name, operation.calls, args).every(({ role }) => role.isOptional);
    }
    const moves = this.movesOf(state, progress);
    if (task === undefined) return !cancel && moves.length === 0 && !this.refusalOf(state, call);
    return cancel === "asked" && !moves.some(({ role }) => role.kind === "cancel");
  }

  /** Whether each call has ended or is rightly blocked, and the net has nothing left that it must do. */
  isSettled({ state, calls }: Configuration): boolean {
    const isOwed = (move: Move) => isDue(state, move);
    const rests = (each: CallProgress) => hasTakenEffect(each) && !this.movesOf(state, each).some(isOwed);
    return calls.every(rests) && !this.internalMoves(state).some(isOwed);
  }

  /** The values that an observer may give. An empty list means that the net does not say. */
  observations(state: State, observer: string): string[] {
    const moves = this.every(state, `?${observer}`, this.model.observers.get(observer) ?? []);
    return [...new Set(moves.map(({ outcome }) => outcome as string))];
  }
}

export function started({ state, calls }: Configuration, call: number): Configuration {
  return { state, calls: [...calls, { call }] };
}

export function cancelled({ state, calls }: Configuration, target: number): Configuration {
  const ask = (each: CallProgress): CallProgress =>
    each.call === target ? { ...each, cancel: each.cancel ?? "asked" } : each;
  return { state, calls: calls.map(ask) };
}
