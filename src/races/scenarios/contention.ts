import { cachedPerObject, getOrInsert } from "../../base/collections";
import { type ApiRole, TASK } from "./api";
import { type ApiModel, type Operation, SET_UP } from "./model";
import type { Scenario } from "./scenario";
import type { Literals, Move, State } from "./space";
import { RandomWalk, statesPassed } from "./walk";

const MAX_SET_UPS = 8;
const MAX_REPEATS = 30;
const MAX_CAPACITY = 128;
const MAX_UNPROMPTED = 50;

/** An outcome or an exception that says, by its name, that time ran out. */
export const TIMEOUT_NAME = /timed?_?out|deadline/i;

/** What the net says of calls that compete for something. */
export interface Contention {
  /** The resumes by which a blocked call gives up, though nothing has changed. */
  timeouts: Set<ApiRole>;
  /** The operations whose blocked calls only another call can end. */
  untimed: string[];
  /** The operations that take something which another gives back, and have no transition for when it is taken. */
  uncontested: string[];
  /** The states that repeating each operation leads to, such as those in which all is taken. */
  extremes: Set<State>;
}

/** Whether the net says what the call does in that state. */
export function isSpecified(
  { space }: ApiModel,
  state: State,
  operation: Operation,
  args: Literals,
): boolean {
  return (
    operation.otherwise !== undefined ||
    operation.calls.some((role) => space.moves(state, role, args).length > 0)
  );
}

/** A call's arguments, but for the identities that it makes. */
export function givenOf({ calls }: Operation, args: Literals): Literals {
  return Object.fromEntries(Object.entries(args).filter(([name]) => !calls[0]?.makes.includes(name)));
}

function plannedCalls(walk: RandomWalk, { name, calls }: Operation): Move[] {
  return walk.canCall(name) ? calls.flatMap((role) => (role.isOptional ? [] : walk.callsOf(role))) : [];
}

/** The ways to begin: each `set_up`, alone or with one call after it. */
function firstMoves(model: ApiModel): Move[][] {
  const setUp = model.operations.get(SET_UP);
  const succeeds = ({ role }: Move) => role.ending !== "raises";
  const made = setUp && plannedCalls(new RandomWalk(model), setUp).filter(succeeds).slice(0, MAX_SET_UPS);
  return (made?.map((move) => [move]) ?? [[]]).flatMap((moves) => {
    const walk = settledWalk(model, moves);
    const firsts = [...model.operations.values()].flatMap((each) => plannedCalls(walk, each).slice(0, 1));
    return [moves, ...firsts.map((move) => [...moves, move])];
  });
}

function settledWalk(model: ApiModel, moves: Move[]): RandomWalk {
  const walk = new RandomWalk(model, moves);
  walk.settle();
  return walk;
}

/** The resumes that can end a blocked call before any other call is made. */
function unpromptedEndings({ space, internals }: ApiModel, operation: Operation, { to, task = "" }: Move) {
  const resumes = operation.continuations.filter(({ kind }) => kind === "resume");
  const due = internals.filter(({ isOptional }) => !isOptional);
  const endings = new Set<ApiRole>();
  const states = new Set([to]);
  for (const state of states) {
    const moves = [...space.movesOfAll(state, resumes, { [TASK]: task }), ...space.movesOfAll(state, due)];
    for (const move of moves)
      if (move.role.kind === "resume" && move.outcome !== undefined) endings.add(move.role);
      else if (!move.role.isOptional && states.size < MAX_UNPROMPTED) states.add(move.to);
  }
  return [...endings];
}

function givesUp({ ending, outcome }: ApiRole): boolean {
  if (typeof outcome !== "string") return false;
  return ending === "raises" || outcome === "False" || outcome === "None" || TIMEOUT_NAME.test(outcome);
}

/** Calls the operation again and again. It gives, for each time that it blocks, the ways to end by itself. */
function repeat(model: ApiModel, walk: RandomWalk, operation: Operation): ApiRole[][] {
  const found: ApiRole[][] = [];
  for (let count = 0; count < MAX_REPEATS; count++) {
    const [move] = plannedCalls(walk, operation);
    if (!move) break;
    const endings = move.outcome === undefined ? unpromptedEndings(model, operation, move) : undefined;
    if (endings) found.push(endings);
    walk.take(move);
    if (endings?.every(givesUp)) break;
    walk.settle();
  }
  return found;
}

/** Whether calls of it use something up, the net says nothing of one more, and another operation gives it back. */
function isUncontested(model: ApiModel, walk: RandomWalk, operation: Operation): boolean {
  for (let count = 0; count < MAX_CAPACITY; count++) {
    const [move] = plannedCalls(walk, operation);
    if (!move || move.outcome === undefined || move.to === walk.state) return false;
    walk.take(move);
    walk.settle();
    const isOpen = (state: State) => isSpecified(model, state, operation, givenOf(operation, move.literals));
    if (!isOpen(walk.state))
      return [...model.operations.values()].some((each) =>
        plannedCalls(walk, each).some(({ to }) => isOpen(to)),
      );
  }
  return false;
}

function survey(model: ApiModel): Contention {
  const contention: Contention = { timeouts: new Set(), untimed: [], uncontested: [], extremes: new Set() };
  const all = firstMoves(model);
  const bare = all.filter((moves) => moves.every(({ role }) => role.operation === SET_UP));
  for (const operation of model.operations.values()) {
    const { name, canBlock, continuations } = operation;
    if (
      !operation.isOpenEnded &&
      bare.some((moves) => isUncontested(model, settledWalk(model, moves), operation))
    )
      contention.uncontested.push(name);
    const walks = all.map((moves) => settledWalk(model, moves));
    const blocked = walks.flatMap((walk) => repeat(model, walk, operation));
    for (const { state } of name === SET_UP ? [] : walks) contention.extremes.add(state);
    if (!canBlock) continue;
    const waiting = blocked.filter((endings) => endings.every(givesUp));
    const timeouts = continuations.filter((role) =>
      blocked.length > 0
        ? waiting.length > 0 && waiting.every((endings) => endings.includes(role))
        : role.kind === "resume" && typeof role.outcome === "string" && TIMEOUT_NAME.test(role.outcome),
    );
    for (const role of timeouts) contention.timeouts.add(role);
    if (timeouts.length === 0 && blocked.every((endings) => endings.length === 0))
      contention.untimed.push(name);
  }
  return contention;
}

/** Contention is found by firing the net, since an `api` line does not say why a call ends. */
export const contentionOf = cachedPerObject(survey);

const partial = new WeakMap<Scenario, Set<number>>();

/** The calls of the scenario that the net forbids in some state: one that it passes, or an extreme one. */
export function partialCalls(model: ApiModel, scenario: Scenario): Set<number> {
  return getOrInsert(partial, scenario, () => findPartialCalls(model, scenario));
}

function findPartialCalls(model: ApiModel, scenario: Scenario): Set<number> {
  const { operations } = model;
  const passed = statesPassed(model, scenario);
  const states = [...passed.slice(operations.has(SET_UP) ? 1 : 0), ...contentionOf(model).extremes];
  const calls = scenario.events.filter(({ kind, operation: name, literals }) => {
    const operation = operations.get(name);
    if (kind !== "call" || name === SET_UP || !operation || operation.otherwise || operation.isOpenEnded)
      return false;
    const args = givenOf(operation, literals);
    return states.some((state) => !isSpecified(model, state, operation, args));
  });
  return new Set(calls.map(({ id }) => id));
}
