import { fire } from "../../nets/firing";
import { type ApiRole, TASK } from "./api";
import { isSpecified } from "./contention";
import { type ApiModel, type Operation, SET_UP } from "./model";
import type { Edge } from "./scenario";
import type { Literals, Move, State } from "./space";

/** A firing of a scenario. `previous` is the last event of the same call. Events count from 1. */
export interface Occurrence {
  move: Move;
  previous?: number;
}

/** A place that both touch and that one of them changes. */
export function sharedPlace(a: ApiRole, b: ApiRole): string | undefined {
  const changes = (kind: string) => kind !== "read" && kind !== "inhibitor";
  return a.transition.arcs.find(({ kind, place }) =>
    b.transition.arcs.some((other) => other.place === place && (changes(kind) || changes(other.kind))),
  )?.place.name;
}

export function identitiesOf({ role, literals }: Pick<Move, "role" | "literals">): string[] {
  return role.parameters
    .filter(({ type }) => type.kind === "identity")
    .map(({ name }) => literals[name] ?? "");
}

/**
 * For each firing, who made the tokens that it takes or reads. A token that was only put back changed, as a
 * counter's or a list's is, has no maker: the order of its changes is what a race is about.
 */
function tokenEdges({ net }: ApiModel, occurrences: Occurrence[]): Edge[][] {
  const makers = new Map<string, number[]>();
  let marking = net.initial;
  return occurrences.map(({ move }, at) => {
    const moves = fire(net, marking, move.step)?.moves ?? [];
    marking = move.to.marking;
    const edges: Edge[] = [];
    for (const { kind, place, tokens } of moves.filter(({ kind }) => kind !== "output"))
      for (const { text, count } of tokens) {
        const queue = makers.get(`${place} ${text}`) ?? [];
        const taken = kind === "read" ? queue.slice(0, count) : queue.splice(0, count);
        if (kind !== "reset") for (const from of taken) edges.push({ from, to: at + 1, place });
      }
    for (const { kind, place, tokens } of moves) {
      if (kind !== "output" || moves.some((other) => other.place === place && other.kind === "input"))
        continue;
      for (const { text, count } of tokens) {
        const key = `${place} ${text}`;
        makers.set(key, [...(makers.get(key) ?? []), ...Array<number>(Math.min(count, 64)).fill(at + 1)]);
      }
    }
    return edges;
  });
}

function wanted({ literals, task }: Move): Literals {
  return task ? { ...literals, [TASK]: task } : literals;
}

/** The state after these firings. One that is not enabled is skipped. */
function stateAfter({ space }: ApiModel, occurrences: Occurrence[]): State {
  let state = space.initial;
  for (const { move } of occurrences) state = space.moves(state, move.role, wanted(move))[0]?.to ?? state;
  return state;
}

function isEnabledAfter(model: ApiModel, before: Occurrence[], { move }: Occurrence): boolean {
  return model.space.moves(stateAfter(model, before), move.role, wanted(move)).length > 0;
}

/**
 * The earlier events without which the net would not say what the last one does, such as the `acquire` before a
 * `release` that has no `else`. Where any one of several would do, it is the earliest.
 */
function enablersOf(model: ApiModel, before: Occurrence[], { move }: Occurrence, ancestors: Set<number>[]) {
  const enablers: number[] = [];
  const operation = model.operations.get(move.role.operation) as Operation;
  if (move.role.kind !== "call" || operation.otherwise) return enablers;
  const isSpecifiedWithout = (gone: number[]) => {
    const rest = before.filter((_, at) => !gone.some((id) => id === at + 1 || ancestors[at]?.has(id)));
    return isSpecified(model, stateAfter(model, rest), operation, move.literals);
  };
  const dropped: number[] = [];
  for (let id = before.length; id >= 1; id--) {
    if (before[id - 1]?.move.role.operation === SET_UP) break;
    if (enablers.some((each) => ancestors[each - 1]?.has(id))) continue;
    (isSpecifiedWithout([id]) && isSpecifiedWithout([...dropped, id]) ? dropped : enablers).push(id);
  }
  return enablers;
}

/** The necessary order, without the edges that others imply, and each event's ancestors and enablers in it. */
export function causesOf(
  model: ApiModel,
  occurrences: Occurrence[],
  given: [number, number][],
): { causes: Edge[]; ancestors: Set<number>[]; enablers: number[][] } {
  const byTokens = tokenEdges(model, occurrences);
  const causes: Edge[] = [];
  const ancestors: Set<number>[] = [];
  const enablers: number[][] = [];
  for (const [at, occurrence] of occurrences.entries()) {
    const to = at + 1;
    const own = new Set<number>();
    const { move, previous } = occurrence;
    enablers.push(enablersOf(model, occurrences.slice(0, at), occurrence, ancestors));
    for (let from = at; from >= 1; from--) {
      if (own.has(from)) continue;
      const earlier = (occurrences[from - 1] as Occurrence).move;
      const byToken = byTokens[at]?.find((edge) => edge.from === from);
      const place = byToken?.place ?? sharedPlace(move.role, earlier.role);
      const without = () =>
        occurrences.slice(0, at).filter((_, other) => other + 1 !== from && !ancestors[other]?.has(from));
      const isCause =
        byToken !== undefined ||
        from === previous ||
        enablers[at]?.includes(from) ||
        earlier.role.operation === SET_UP ||
        given.some((pair) => pair[0] === from && pair[1] === to) ||
        (place !== undefined &&
          (identitiesOf(move).some((each) => identitiesOf(earlier).includes(each)) ||
            !isEnabledAfter(model, without(), occurrence)));
      if (!isCause) continue;
      causes.push({ from, to, ...(place && { place }) });
      for (const each of [from, ...(ancestors[from - 1] ?? [])]) own.add(each);
    }
    ancestors.push(own);
  }
  return { causes, ancestors, enablers };
}
