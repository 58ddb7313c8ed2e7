import type { CheckedNet } from "../checked";
import { isBroken } from "../firing";
import { describeMarking } from "../marking";
import { NetError } from "../net";
import { CannotUnfold, unfold } from "../unfold";
import { GeneralSpace } from "./general-space";
import { graphOf } from "./graph";
import { PackedSpace, TooManyTokens } from "./packed-space";
import { rulesOf } from "./rules";
import { type Space, shortestRun } from "./space";
import type { Progress, StateSpace, UnboundedWitness } from "./state-space";
import { type Limits, StoreFull } from "./store";
import { seekWitness } from "./unbounded";

export const DEFAULT_MAX_STATES = 5_000_000;
const DEFAULT_MAX_BYTES = 2 ** 31;
const MAX_DEADLOCKS = 20;
const MAX_GRAPH_EDGES = 5000;
/** An unbounded net is searched this far all the same while one of its invariants is undecided. */
const STATES_PAST_WITNESS = 20_000;
/** The checks for unboundedness may take this many steps in all, plus one for every eight edges. */
const WITNESS_ALLOWANCE = 200_000;

export interface SearchOptions extends Partial<Limits> {
  /** The graph is given if it has no more states than this. */
  graphStates?: number;
}

export interface Search {
  /** Searches for about that long, and tells whether the search is over. */
  advance(milliseconds: number): boolean;
  progress(): Progress;
  /** May be asked for at any time. */
  result(): StateSpace;
}

function fastestSpace(net: CheckedNet, limits: Limits): Space {
  try {
    const plain = unfold(net);
    const rules = rulesOf(plain);
    if (rules) return new PackedSpace(net, plain, rules, limits);
  } catch (error) {
    if (!(error instanceof CannotUnfold)) throw error;
  }
  return new GeneralSpace(net, limits);
}

/** Breadth first, so the first run found to any state is a shortest one. */
class Exploration {
  private expanded = 0;
  private judged = 0;
  private dead = 0;
  private readonly deadlocks: number[] = [];
  /** The first state that breaks each broken invariant. */
  private readonly breaches = new Map<number, number>();
  private undecided: number[];
  private witness?: UnboundedWitness;
  private lastMaximumSeen = 0;
  private witnessCost = 0;
  private stopped?: StateSpace["stopped"];
  private failure?: { error: NetError; state: number };

  constructor(
    private readonly net: CheckedNet,
    private readonly space: Space,
  ) {
    this.undecided = [...net.invariants.keys()].filter((index) => net.invariants[index]);
  }

  private get isOver(): boolean {
    return this.stopped !== undefined || this.expanded === this.space.store.count;
  }

  advance(milliseconds: number): boolean {
    const deadline = Date.now() + milliseconds;
    while (!this.isOver) {
      this.guarded("expanded", () => this.expandSome());
      if (!this.failure) this.guarded("judged", () => this.judgeNewStates());
      if (Date.now() >= deadline) break;
    }
    return this.isOver;
  }

  /** `cursor` names the field that holds the state which the work has come to. */
  private guarded(cursor: "expanded" | "judged", work: () => void): void {
    try {
      work();
    } catch (error) {
      if (error instanceof StoreFull) {
        this.stopped = error.of;
        // The search ends here, so one last check for unboundedness is made, whatever it costs.
        this.witness ??= seekWitness(this.net, this.space, this.space.store.count - 1).witness;
      } else if (error instanceof NetError) {
        this.stopped = "error";
        this.failure = { error, state: this[cursor] };
      } else throw error;
    }
  }

  private expandSome(): void {
    const { space } = this;
    const last = this.expanded + (this.undecided.length > 0 ? 1 : space.pace);
    while (this.expanded < last && !this.isOver) {
      const before = space.edges;
      space.expand(this.expanded);
      if (space.edges === before && ++this.dead <= MAX_DEADLOCKS) this.deadlocks.push(this.expanded);
      this.expanded++;
      if (this.witness || space.lastNewMaximum !== this.lastMaximumSeen) this.watchGrowth();
    }
  }

  private watchGrowth(): void {
    const { space } = this;
    if (!this.witness && this.witnessCost <= WITNESS_ALLOWANCE + space.edges / 8) {
      const { witness, cost } = seekWitness(this.net, space, space.lastNewMaximum);
      this.witness = witness;
      this.witnessCost += cost;
      this.lastMaximumSeen = space.lastNewMaximum;
    }
    if (this.witness && (this.undecided.length === 0 || space.store.count >= STATES_PAST_WITNESS))
      this.stopped = "unbounded";
  }

  private judgeNewStates(): void {
    for (; this.undecided.length > 0 && this.judged < this.space.store.count; this.judged++) {
      const marking = this.space.markingOf(this.judged);
      for (const index of this.undecided) {
        if (!isBroken(this.net, marking, index)) continue;
        this.breaches.set(index, this.judged);
        this.undecided = this.undecided.filter((each) => each !== index);
      }
    }
  }

  progress(): Progress {
    return { states: this.space.store.count, edges: this.space.edges, dead: this.dead };
  }

  result(graphStates: number): StateSpace {
    const { net, space, stopped, failure } = this;
    const complete = this.isOver && !stopped;
    const fired = space.fired();
    const isSmall = complete && space.store.count <= graphStates && space.edges <= MAX_GRAPH_EDGES;
    return {
      ...this.progress(),
      complete,
      stopped,
      error: failure && {
        message: failure.error.message,
        problem: failure.error.problem,
        run: shortestRun(space, failure.state),
      },
      deadlocks: this.deadlocks.map((state) => ({
        run: shortestRun(space, state),
        marking: describeMarking(net, space.markingOf(state)),
      })),
      deadTransitions: net.transitions.filter((_, index) => !fired.has(index)).map(({ name }) => name),
      bounds: net.places.map(({ name, index }) => ({ place: name, max: space.boundOf(index) })),
      unbounded: this.witness,
      invariants: net.invariants.map((invariant, index) => {
        const breach = this.breaches.get(index);
        if (breach !== undefined) return { index, status: "broken", run: shortestRun(space, breach) };
        return { index, status: invariant && complete ? "holds" : "unknown" };
      }),
      graph: isSmall ? graphOf(net) : undefined,
    };
  }
}

export function startSearch(net: CheckedNet, options: SearchOptions = {}): Search {
  const { maxStates = DEFAULT_MAX_STATES, maxBytes = DEFAULT_MAX_BYTES, graphStates = 300 } = options;
  const limits = { maxStates: Math.max(1, maxStates), maxBytes };
  let exploration = new Exploration(net, fastestSpace(net, limits));
  return {
    advance(milliseconds) {
      try {
        return exploration.advance(milliseconds);
      } catch (error) {
        if (!(error instanceof TooManyTokens)) throw error;
        exploration = new Exploration(net, new GeneralSpace(net, limits));
        return false;
      }
    },
    progress: () => exploration.progress(),
    result: () => exploration.result(graphStates),
  };
}

/** A whole search in one go. */
export function explore(net: CheckedNet, options?: SearchOptions): StateSpace {
  const search = startSearch(net, options);
  while (!search.advance(Infinity));
  return search.result();
}
