import { describeStep, NetError, type Step } from "../../nets/net";
import { causesOf, identitiesOf, sharedPlace } from "./causes";
import { type ApiModel, SET_UP } from "./model";
import {
  type CausalEdge,
  type EventKind,
  isPerformed,
  type Scenario,
  type ScenarioEvent,
  type Script,
} from "./scenario";
import { type Move, textOf } from "./space";
import { type Violation, violationsOf } from "./violations";

export const MAIN_TASK = "main";
export const MAX_EVENTS = 60;

/** A to Z, and then A1 and on. */
export function laneName(count: number): string {
  return String.fromCharCode(65 + (count % 26)) + (count < 26 ? "" : Math.floor(count / 26));
}

/** Observers are left out of a scenario, since a test asks them all whenever the loop is idle. */
function fireAll(model: ApiModel, steps: Step[]): Move[] {
  const moves: Move[] = [];
  for (const step of steps) {
    const role = model.roles.get(step.transition);
    if (!role) throw new NetError(`The net has no transition ${step.transition}.`);
    if (role.kind === "observe") continue;
    const [move] = model.space.moves(moves.at(-1)?.to ?? model.space.initial, role, step.binding);
    if (!move) throw new NetError(`Event ${moves.length + 1}, ${describeStep(step)}, is not enabled.`);
    moves.push(move);
  }
  return moves;
}

function findViolation(model: ApiModel, moves: Move[], step: Step | undefined): Violation {
  const role = step && model.roles.get(step.transition);
  const state = moves.at(-1)?.to ?? model.space.initial;
  const [violation] = role ? violationsOf(model, state, role, moves, step.binding) : [];
  if (violation) return violation;
  throw new NetError(
    "The last event must break exactly one condition, and the net must say how it is refused.",
  );
}

function blankEvent(id: number, { role, args, literals, outcome }: Omit<Move, "to" | "step">): ScenarioEvent {
  const { operation, transition } = role;
  const kind = role.kind as EventKind;
  // A learned net's leases are its own bookkeeping, and no argument that the class sees.
  const shown = role.parameters.filter(({ type }) => !role.isOpenEnded || type.kind !== "identity");
  const values = shown.map(({ name }) => textOf(args[name] ?? ""));
  const label = kind === "internal" ? transition.name : `${operation}(${values.join(", ")})`;
  return {
    id,
    kind,
    operation,
    args,
    literals,
    task: MAIN_TASK,
    outcome,
    label,
    after: [],
    awaits: [],
    needs: [],
  };
}

/** Ties each resume and cancel to its call, by the variable `task`. `links` pairs each with that call's event before. */
function eventsOf(moves: Move[]): { events: ScenarioEvent[]; links: [number, number][] } {
  const blocked = new Map<string | undefined, { call: ScenarioEvent; last: number }>();
  const events: ScenarioEvent[] = [];
  const links: [number, number][] = [];
  let lanes = 0;
  for (const move of moves) {
    const event = blankEvent(events.length + 1, move);
    const open = event.kind === "resume" || event.kind === "cancel" ? blocked.get(move.task) : undefined;
    if (open) {
      const { id: target, task } = open.call;
      const verb = move.outcome === undefined ? "goes on" : "resumes";
      const label = event.kind === "cancel" ? `cancel ${task}` : `${task} ${verb}`;
      Object.assign(event, { target, task, label });
      links.push([open.last, event.id]);
      open.last = event.id;
      if (move.outcome !== undefined) blocked.delete(move.task);
    } else if (event.kind === "call" && move.outcome === undefined) {
      event.task = laneName(lanes++);
      blocked.set(move.task, { call: event, last: event.id });
    } else if (event.kind === "resume" || event.kind === "cancel")
      throw new NetError(
        `Event ${event.id}, ${describeStep(move.step)}, goes on with a call that never blocked.`,
      );
    events.push(event);
  }
  return { events, links };
}

function needsOf(
  event: ScenarioEvent,
  events: ScenarioEvent[],
  uses: Pick<Move, "role" | "literals">[],
  enablers: number[],
): Pick<ScenarioEvent, "needs" | "holder"> {
  const use = uses[event.id - 1] as Move;
  const made = ({ role, literals }: Pick<Move, "role" | "literals">) =>
    role.makes.map((name) => literals[name]);
  const earlier = events.slice(0, event.id - 1);
  const makers = identitiesOf(use).flatMap((identity) =>
    made(use).includes(identity)
      ? []
      : (earlier.findLast(({ id }) => made(uses[id - 1] as Move).includes(identity))?.id ?? []),
  );
  const enabling = earlier
    .filter(({ id, kind }) => kind !== "internal" && enablers.includes(id))
    .map(({ id, target }) => target ?? id);
  const needs = [...new Set([...makers, ...enabling])].flatMap((call) => {
    const { outcome } = earlier.findLast(({ id, target }) => (target ?? id) === call) ?? {};
    return outcome === undefined ? [] : [{ call, outcome }];
  });
  return { needs, ...(makers.length > 0 && { holder: makers[0] }) };
}

/** Works out a script's events, causes and conflicts. Throws a `NetError` if it does not fit the net. */
export function buildScenario(model: ApiModel, script: Script): Scenario {
  const { family, order = [] } = script;
  if (script.steps.length > MAX_EVENTS) throw new NetError(`A scenario has at most ${MAX_EVENTS} events.`);
  const moves = fireAll(model, family === "near-legal" ? script.steps.slice(0, -1) : script.steps);
  const violation = family === "near-legal" ? findViolation(model, moves, script.steps.at(-1)) : undefined;
  const { events, links } = eventsOf(moves);
  const { causes, ancestors, enablers } = causesOf(model, moves, [...order, ...links]);
  if (violation) {
    const to = events.push(
      blankEvent(events.length + 1, { ...violation, outcome: violation.broken.refusals[0] }),
    );
    const lasts = moves.map((_, at) => at + 1).filter((id) => !causes.some(({ from }) => from === id));
    for (const from of lasts) causes.push({ from, to });
    ancestors.push(new Set(moves.map((_, at) => at + 1)));
  }
  const performed = events.filter(isPerformed);
  if (performed.length === 0) throw new NetError("A scenario needs at least one call.");
  if (
    model.operations.has(SET_UP) &&
    performed.some(({ operation }, at) => (operation === SET_UP) !== (at === 0))
  )
    throw new NetError(`A scenario of this net starts with ${SET_UP}, and has it once.`);

  const uses = [...moves, ...(violation ? [violation] : [])];
  const conflicts: CausalEdge[] = [];
  const awaited = new Map<number, number[]>();
  for (const event of performed) {
    const causal = ancestors[event.id - 1] as Set<number>;
    const before = events
      .slice(0, event.id - 1)
      .filter(({ id }) => family !== "partial-order" || causal.has(id));
    event.after = before.filter(isPerformed).map(({ id }) => id);
    Object.assign(event, needsOf(event, events, uses, enablers[event.id - 1] ?? []));
    const ended = before.filter(({ kind, outcome }) => kind === "resume" && outcome !== undefined);
    const calls = ended.map(({ target }) => target as number);
    awaited.set(event.id, calls);
    const left = calls.filter((call) => !event.after.some((id) => awaited.get(id)?.includes(call)));
    event.awaits = [...new Set([...left, ...event.needs.map(({ call }) => call)])];
    for (const { id } of performed.filter(({ id }) => id < event.id && !causal.has(id))) {
      const place = sharedPlace((uses[id - 1] as Move).role, (uses[event.id - 1] as Move).role);
      if (place) conflicts.push({ from: id, to: event.id, place });
    }
  }
  return {
    family,
    steps: uses.map(({ step }) => step),
    ...(script.order && { order }),
    title: script.title ?? performed.map(({ label }) => label.replace(/\(\)$/, "")).join(", "),
    events,
    causes,
    conflicts,
    ...(violation && { broken: violation.broken }),
  };
}

/** Gives nothing if the script does not fit the net. */
export function tryBuilding(model: ApiModel, script: Script): Scenario | undefined {
  try {
    return buildScenario(model, script);
  } catch (error) {
    if (error instanceof NetError) return undefined;
    throw error;
  }
}
