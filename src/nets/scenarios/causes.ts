import { fire } from "../firing";
import { type Role, TASK } from "./api";
import { type Model, SET_UP } from "./model";
import type { Edge } from "./scenario";
import type { Move } from "./space";

/** A firing of a scenario. `previous` is the last event of the same call. Events count from 1. */
export interface Occurrence {
  move: Move;
  previous?: number;
}

/** A place that both touch and that one of them changes. */
export function sharedPlace(a: Role, b: Role): string | undefined {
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
function tokenEdges({ net }: Model, occurrences: Occurrence[]): Edge[][] {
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

function isEnabledAfter({ space }: Model, before: Occurrence[], { move }: Occurrence): boolean {
  const wanted = ({ literals, task }: Move) => (task ? { ...literals, [TASK]: task } : literals);
  let state = space.initial;
  for (const each of before) state = space.moves(state, each.move.role, wanted(each.move))[0]?.to ?? state;
  return space.moves(state, move.role, wanted(move)).length > 0;
}

/** The necessary order, without the edges that others imply, and each event's ancestors in it. */
export function causesOf(
  model: Model,
  occurrences: Occurrence[],
  given: [number, number][],
): { causes: Edge[]; ancestors: Set<number>[] } {
  const byTokens = tokenEdges(model, occurrences);
  const causes: Edge[] = [];
  const ancestors: Set<number>[] = [];
  for (const [at, occurrence] of occurrences.entries()) {
    const to = at + 1;
    const own = new Set<number>();
    const { move, previous } = occurrence;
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
  return { causes, ancestors };
}
