import type { LearnedEdge, LearnedOperation, LearnedSubject } from "../../runtime/learn-protocol";
import { BLOCKED, OK } from "../oracle/trace";

export type Ending = Pick<LearnedEdge, "outcome" | "isRaised">;

/** How the net departs from what single calls showed, since runs with waiting calls showed more. */
export interface Repairs {
  dropped: string[];
  /** Readers that see the calls that wait, and so are compared only while none does. */
  resting: string[];
  /** Operations that queue behind other calls, even where they could go ahead. */
  polite: string[];
  /** Operations of which the net does not say what they do where they would block. */
  unblocked: string[];
  /** Endings that change nothing, and that a call has only while some call waits. */
  extras: (Ending & { operation: string })[];
  /** Formulas were fitted to the states' fields, and they were not enough. */
  usesTable: boolean;
}

export const NO_REPAIRS: Repairs = {
  dropped: [],
  resting: [],
  polite: [],
  unblocked: [],
  extras: [],
  usesTable: false,
};

export interface Behaviour {
  calls: LearnedOperation[];
  readers: LearnedOperation[];
}

export function canBlock({ edges }: LearnedOperation): boolean {
  return edges.some(({ outcome }) => outcome === BLOCKED);
}

export function isKnown({ outcome, to }: LearnedEdge): boolean {
  return outcome === BLOCKED || to !== null;
}

function isReader({ parameters, edges, release, isRelease }: LearnedOperation): boolean {
  const onlyReads = ({ state, to, outcome }: LearnedEdge) =>
    to === state && !/^(a new|the same) /.test(outcome);
  const isPlain = parameters.length === 0 && !release && !isRelease;
  return (
    isPlain && edges.every(onlyReads) && edges.some(({ outcome, isRaised }) => outcome !== OK && !isRaised)
  );
}

/** An operation whose timeout expires does so where the plain one blocks. */
function resolved(operation: LearnedOperation, { unblocked }: Repairs): LearnedOperation {
  const { givesUp, name } = operation;
  const edges = operation.edges.map((edge) => {
    if (edge.outcome !== BLOCKED) return edge;
    if (unblocked.includes(name)) return { ...edge, outcome: OK };
    return givesUp ? { ...edge, ...givesUp, to: edge.state } : edge;
  });
  return { ...operation, edges };
}

/** Sorts the operations into those that scenarios call and those that are read whenever all is at rest. */
export function behaviourOf(subject: LearnedSubject, repairs: Repairs): Behaviour {
  const kept = subject.operations
    .filter(({ name, release }) => !repairs.dropped.some((each) => each === name || each === release))
    .map((each) => resolved(each, repairs))
    .filter(({ edges }) => edges.some(isKnown));
  const hasCancels = !subject.usesThreads && kept.some(canBlock);
  const varies = ({ edges }: LearnedOperation) => edges.some(({ outcome }) => outcome !== edges[0]?.outcome);
  // A plain getter may rightly show a call's work half done, so it is not called while others run.
  const isCalled = (each: LearnedOperation) =>
    isReader(each)
      ? each.kind === "method" && each.isCompound && !hasCancels && !repairs.resting.includes(each.name)
      : each.kind === "method" || each.edges.some(({ state, to }) => to !== state);
  const calls = kept.filter(
    (each) => isCalled(each) && (!each.isRelease || kept.some(({ release }) => release === each.name)),
  );
  const readers = kept
    .filter((each) => isReader(each) && (each.kind !== "attribute" || each.isCompound || varies(each)))
    .map((each) => ({
      ...each,
      edges: each.edges.map((edge) => (edge.outcome === OK ? { ...edge, outcome: "None" } : edge)),
    }));
  // A class that only reads, as a cache of one value does, is still called.
  return { calls: calls.length > 0 ? calls : kept.filter(({ kind }) => kind === "method"), readers };
}

/**
 * The refusals that a call gives where others would block, as `acquire_nowait` does. It may also give them while a
 * waiter has been served and then leaves, and no order of whole calls explains that.
 */
export function refusalsOf(operation: LearnedOperation, calls: LearnedOperation[]): Ending[] {
  const full = new Set(
    calls.flatMap(({ edges }) => edges.flatMap(({ state, outcome }) => (outcome === BLOCKED ? state : []))),
  );
  const idle = operation.edges.filter(({ state, to }) => to === state);
  const refusals = idle.filter(
    ({ outcome }) =>
      operation.edges.some((other) => other.outcome !== outcome) &&
      operation.edges.every((other) => other.outcome !== outcome || full.has(other.state)),
  );
  const byOutcome = new Map(refusals.map(({ outcome, isRaised }) => [outcome, { outcome, isRaised }]));
  return byOutcome.size === 1 && !canBlock(operation) ? [...byOutcome.values()] : [];
}
