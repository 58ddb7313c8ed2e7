import { fire } from "../../nets/firing";
import { type ApiRole, TASK } from "./api";
import { isSpecified } from "./contention";
import { type ApiModel, type Operation, SET_UP } from "./model";
import type { CausalEdge } from "./scenario";
import type { Literals, Move, State } from "./space";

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
function tokenEdges({ net }: ApiModel, firings: Move[]): CausalEdge[][] {
  const makers = new Map<string, number[]>();
  let marking = net.initial;
  return firings.map((move, at) => {
    const moves = fire(net, marking, move.step)?.moves ?? [];
    marking = move.to.marking;
    const edges: CausalEdge[] = [];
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

/** The state after the firings, but for the events that are `gone` and all that they cause. One that is not enabled is skipped. */
function stateWithout({ space }: ApiModel, firings: Move[], gone: number[], ancestors: Set<number>[]): State {
  const rest = firings.filter((_, at) => !gone.some((id) => id === at + 1 || ancestors[at]?.has(id)));
  let state = space.initial;
  for (const move of rest) state = space.moves(state, move.role, wanted(move))[0]?.to ?? state;
  return state;
}

/**
 * The earlier events without which the net would not say what the last one does, such as the `acquire` before a
 * `release` that has no `else`. Where any one of several would do, it is the earliest.
 */
function enablersOf(model: ApiModel, before: Move[], move: Move, ancestors: Set<number>[]) {
  const enablers: number[] = [];
  const operation = model.operations.get(move.role.operation) as Operation;
  if (move.role.kind !== "call" || operation.otherwise || operation.isOpenEnded) return enablers;
  const isSpecifiedWithout = (gone: number[]) =>
    isSpecified(model, stateWithout(model, before, gone, ancestors), operation, move.literals);
  const dropped: number[] = [];
  for (let id = before.length; id >= 1; id--) {
    if (before[id - 1]?.role.operation === SET_UP) break;
    if (enablers.some((each) => ancestors[each - 1]?.has(id))) continue;
    (isSpecifiedWithout([id]) && isSpecifiedWithout([...dropped, id]) ? dropped : enablers).push(id);
  }
  return enablers;
}

/**
 * The necessary order, without the edges that others imply, and each event's ancestors and enablers in it. Events
 * count from 1, and the `given` pairs are in order whatever the net says.
 */
export function causesOf(
  model: ApiModel,
  firings: Move[],
  given: [number, number][],
): { causes: CausalEdge[]; ancestors: Set<number>[]; enablers: number[][] } {
  const byTokens = tokenEdges(model, firings);
  const causes: CausalEdge[] = [];
  const ancestors: Set<number>[] = [];
  const enablers: number[][] = [];
  for (const [at, move] of firings.entries()) {
    const to = at + 1;
    const own = new Set<number>();
    const before = firings.slice(0, at);
    enablers.push(enablersOf(model, before, move, ancestors));
    for (let from = at; from >= 1; from--) {
      if (own.has(from)) continue;
      const earlier = firings[from - 1] as Move;
      const byToken = byTokens[at]?.find((edge) => edge.from === from);
      const place = byToken?.place ?? sharedPlace(move.role, earlier.role);
      const isEnabledWithout = () =>
        model.space.moves(stateWithout(model, before, [from], ancestors), move.role, wanted(move)).length > 0;
      const isCause =
        byToken !== undefined ||
        enablers[at]?.includes(from) ||
        earlier.role.operation === SET_UP ||
        given.some((pair) => pair[0] === from && pair[1] === to) ||
        (place !== undefined &&
          (identitiesOf(move).some((each) => identitiesOf(earlier).includes(each)) || !isEnabledWithout()));
      if (!isCause) continue;
      causes.push({ from, to, ...(place && { place }) });
      for (const each of [from, ...(ancestors[from - 1] ?? [])]) own.add(each);
    }
    ancestors.push(own);
  }
  return { causes, ancestors, enablers };
}
