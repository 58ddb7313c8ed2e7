import { type Evaluator, FUEL, LimitExceeded, newFrame, Raised } from "./frame";
import { type Name, SourceError, type Span, WILDCARD } from "./syntax";
import { BOOL, INT, STR, type Type } from "./types";
import type { Value } from "./values";

export type Definition =
  | { kind: "constant"; type: Type; value: Value }
  | { kind: "variable"; type: Type; slot: number }
  | { kind: "type"; type: Type }
  /** Only an invariant sees places. A plain one has no type. */
  | { kind: "place"; type?: Type; index: number }
  /** Such as a member of two enumerations. */
  | { kind: "unusable"; why: string };

/** What all the inscriptions of a net share. */
export interface Globals {
  names: Map<string, Definition>;
  /** What is left for working out constants, so that checking a whole net is quick too. */
  fuel: number;
}

/** An expression that has been checked. */
export interface Typed {
  type: Type;
  run: Evaluator;
  /** Its value, if that is the same every time. */
  constant?: Value;
}

export const MARKING_SLOT = -1;
const MOST_NAMES_TO_SUGGEST = 1000;

export function newGlobals(): Globals {
  const types = Object.entries({ int: INT, bool: BOOL, str: STR });
  return { names: new Map(types.map(([name, type]) => [name, { kind: "type", type }])), fuel: 5 * FUEL };
}

export class Scope {
  private locals = new Map<string, Definition>();
  private slots = 0;
  private lowestRead = Infinity;

  constructor(
    private readonly globals: Globals,
    readonly options: {
      places?: Map<string, Definition>;
      /** Transitions may not name an identity: they must treat all alike, as `fresh` may give any. */
      namesIdentities?: boolean;
    } = {},
  ) {}

  find(name: string): Definition | undefined {
    return this.locals.get(name) ?? this.options.places?.get(name) ?? this.globals.names.get(name);
  }

  /** `Seat` in `Seat(1)` or `Seat.first` is the type, even where a place has the same name. */
  findType(name: string): Type | undefined {
    const definition = this.locals.get(name) ?? this.globals.names.get(name);
    return definition?.kind === "type" ? definition.type : undefined;
  }

  /** `advice` is given where the name is unknown, and no known name is like it. */
  require(node: Name, advice = ""): Exclude<Definition, { kind: "unusable" }> {
    const definition = this.find(node.name);
    if (definition?.kind === "unusable") throw new SourceError(definition.why, node);
    if (definition) return definition;
    if (node.name === WILDCARD)
      throw new SourceError("_ stands for any value, and only in an arc's pattern.", node);
    // A large net may have a mistake on every line, and each would read all its names.
    const [places, names] = [this.options.places ?? new Map<string, Definition>(), this.globals.names];
    const known = places.size + names.size > MOST_NAMES_TO_SUGGEST ? [] : [...places.keys(), ...names.keys()];
    const near = [...known, "True", "False"].find((name) => name.toLowerCase() === node.name.toLowerCase());
    throw new SourceError(
      `${node.name} is not defined. ${near ? `Did you mean ${near}?` : advice}`.trim(),
      node,
    );
  }

  newSlot(): number {
    return this.slots++;
  }

  bind(name: string, type: Type): number {
    const slot = this.newSlot();
    this.locals.set(name, { kind: "variable", type, slot });
    return slot;
  }

  noteRead(slot: number): void {
    this.lowestRead = Math.min(this.lowestRead, slot);
  }

  /** What `compile` binds is forgotten afterwards. */
  nested<T>(compile: () => T): T {
    const outer = this.locals;
    this.locals = new Map(outer);
    try {
      return compile();
    } finally {
      this.locals = outer;
    }
  }

  /** Also tells whether what was compiled reads no marking, and no variable but its own. */
  watching<T>(compile: () => T): [result: T, isClosed: boolean] {
    const { lowestRead, slots } = this;
    this.lowestRead = Infinity;
    const result = compile();
    const isClosed = this.lowestRead >= slots;
    this.noteRead(lowestRead);
    return [result, isClosed];
  }

  /** Runs code that reads no variable now, so that its mistakes show as it is typed. */
  tryNow<T>(run: Evaluator<T>, span: Span): T | Raised {
    const fuel = Math.min(FUEL, this.globals.fuel);
    const frame = newFrame([], fuel);
    try {
      return run(frame);
    } catch (error) {
      if (error instanceof Raised) return error;
      if (!(error instanceof LimitExceeded)) throw error;
      const isShared = fuel < FUEL && frame.fuel < 0;
      throw new SourceError(
        isShared ? "The net's constants take too many steps in all." : error.message,
        span,
      );
    } finally {
      this.globals.fuel -= fuel - Math.max(0, frame.fuel);
    }
  }

  now<T>(run: Evaluator<T>, span: Span): T {
    const result = this.tryNow(run, span);
    if (result instanceof Raised) throw new SourceError(`This fails: ${result.message}.`, span);
    return result;
  }
}
