import type { CheckedPlace, Constraint, FieldSpan, Variable } from "../checked";
import type { Scope } from "../language/scope";
import { type Name, SourceError, type Span, WILDCARD } from "../language/syntax";
import type { Type } from "../language/types";
import type { Field, NetElement, Problem } from "../net";

/** Bindings are sought by recursion, a level for each. */
const MAX_VARIABLES = 200;

/** One field of one element, with its text. */
export interface Origin {
  element: NetElement;
  field: Field;
  text: string;
}

/** The part of a constraint that is compiled from its text. One that never refuses needs no explanation. */
export type Compiled = Pick<Constraint, "kind" | "candidates" | "accepts"> &
  Partial<Pick<Constraint, "lack">>;

/** A constraint that is yet to be placed. It is built once the names that it needs have values. */
export interface PendingConstraint {
  origin: Origin;
  span: Span;
  needs: Name[];
  build: () => Compiled;
}

/** A constraint that branches. It is placed only when it is the best way left to give `offers` their values. */
export interface Choice extends PendingConstraint {
  offers: Name[];
  /** The lowest goes first. */
  rank: () => number;
}

export function siteOf({ element, field }: Origin, { start, end }: Span): FieldSpan {
  return { element, field, start, end };
}

export function textOf({ text }: Origin, { start, end }: Span): string {
  return text.slice(start, end);
}

export function wholeOf({ text }: Origin): Span {
  return { start: 0, end: text.length };
}

/** Notes a mistake as a problem of that field, and then gives nothing. */
export function collectingProblems<T>(problems: Problem[], origin: Origin, work: () => T): T | undefined {
  try {
    return work();
  } catch (error) {
    if (!(error instanceof SourceError)) throw error;
    problems.push({ ...siteOf(origin, error.span), message: error.message });
    return undefined;
  }
}

/** Orders a transition's conditions so that each is tested as early as it can be. */
export class Planner {
  readonly constraints: Constraint[] = [];
  readonly variables: Variable[] = [];
  readonly problems: Problem[] = [];
  readonly choices: Choice[] = [];
  /** The places that `fresh` looks through. */
  readonly consulted = new Set<CheckedPlace>();
  pending: PendingConstraint[] = [];
  /** They come after all the others, in order. */
  readonly effects: PendingConstraint[] = [];

  constructor(
    readonly scope: Scope,
    private readonly isPlace: (name: string) => boolean,
  ) {}

  /** `_` never gets a value, so nothing waits for it. */
  isKnown = ({ name }: Name): boolean => name === WILDCARD || this.scope.find(name) !== undefined;

  bind(name: string, type: Type): number {
    if (this.variables.length === MAX_VARIABLES)
      throw new SourceError(`A transition may have at most ${MAX_VARIABLES} variables.`);
    const slot = this.scope.bind(name, type);
    this.variables.push({ name, type, slot });
    return slot;
  }

  plan(): void {
    do this.placeReady();
    while (this.problems.length === 0 && this.placeChoice());
    // After a mistake, variables may lack values only because of it.
    const isSound = this.problems.length === 0;
    const reported = new Set<string>();
    for (const each of [...this.pending, ...this.effects]) {
      const unknown = each.needs.find((name) => !this.isKnown(name));
      if (!unknown) this.place(each);
      else if (isSound && !reported.has(unknown.name)) {
        reported.add(unknown.name);
        const { name } = unknown;
        const advice = this.isPlace(name)
          ? "An inscription or a guard cannot look at a place: use a read arc or an inhibitor."
          : `Name it on an input arc, or add it to the transition's variables: ${name} in range(3).`;
        const message = `Nothing gives ${name} a value. ${advice}`;
        this.problems.push({ ...siteOf(each.origin, unknown), message });
      }
    }
  }

  private placeReady(): void {
    for (let known = -1; known < this.variables.length; ) {
      known = this.variables.length;
      const waiting = this.pending;
      this.pending = [];
      for (const each of waiting) {
        if (each.needs.every(this.isKnown)) this.place(each);
        else this.pending.push(each);
      }
    }
  }

  private placeChoice(): boolean {
    const open = this.choices.filter(
      ({ needs, offers }) => needs.every(this.isKnown) && !offers.every(this.isKnown),
    );
    const [best] = open.sort((a, b) => a.rank() - b.rank());
    if (best) this.place(best);
    return best !== undefined;
  }

  private place({ origin, span, needs, build, ...rest }: PendingConstraint | Choice): void {
    const before = this.variables.length;
    const named = new Set([...needs, ...("offers" in rest ? rest.offers : [])].map(({ name }) => name));
    const uses = this.variables.filter(({ name }) => named.has(name));
    const built = collectingProblems(this.problems, origin, build);
    if (!built) return;
    const { kind, candidates, accepts, lack = () => "" } = built;
    const binds = this.variables.slice(before);
    this.constraints.push({ kind, site: siteOf(origin, span), candidates, accepts, binds, uses, lack });
  }
}
