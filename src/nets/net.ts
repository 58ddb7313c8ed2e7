import { z } from "zod/mini";
import { UserError } from "../base/errors";

export const ARC_KINDS = ["input", "output", "read", "inhibitor", "reset"] as const;
export const DECLARATION_KINDS = ["const", "enum", "type", "identity"] as const;

const name = z.string().check(z.minLength(1));
/** Source text, kept as typed, so that a net with a mistake still prints and draws. Empty means absent. */
const source = z.optional(z.string());
const comment = z.optional(z.string());
/** Its id in PNML, if that is not the one that export would make from its name. */
const id = z.optional(name);
/** Its name in PNML, which others may share, if that is not its name here. */
const label = z.optional(name);
const pointSchema = z.object({ x: z.number(), y: z.number() });

const declarationSchema = z.object({
  kind: z.enum(DECLARATION_KINDS),
  name,
  /** A constant's expression, an enumeration's members, or a type. An identity has none. */
  value: source,
  comment,
});

const placeSchema = z.object({
  name,
  /** Without one, its tokens are plain. */
  type: source,
  /** The initial tokens: a count if they are plain, or else a list of terms. */
  tokens: source,
  capacity: source,
  /** Its tokens in each final marking, with commas between. Firing pays it no heed. */
  final: source,
  id,
  label,
  position: z.optional(pointSchema),
  comment,
});

const arcSchema = z.object({
  kind: z.enum(ARC_KINDS),
  place: name,
  /** A weight if the place is plain, or else a list of terms. */
  inscription: source,
  /** From the transition on an output arc, and from the place on any other. */
  bends: z.optional(z.array(pointSchema)),
  id,
  comment,
});

const transitionSchema = z.object({
  name,
  /** What it stands for in the API under test: `call put(item) blocks`. Firing pays it no heed. */
  api: source,
  /** Those that no arc binds: `i in Seat, n = len(queue), s = fresh(Sender)`. */
  variables: source,
  guard: source,
  /** At most one of each kind for each place. */
  arcs: z.array(arcSchema),
  id,
  label,
  /** It stands for no activity of a log. */
  silent: z.optional(z.literal(true)),
  position: z.optional(pointSchema),
  comment,
});

const invariantSchema = z.object({ name: z.optional(z.string()), condition: z.string(), comment });

export const netSchema = z.object({
  name: z.optional(z.string()),
  id,
  comment,
  declarations: z.array(declarationSchema),
  /** No two places or transitions share a name. */
  places: z.array(placeSchema),
  transitions: z.array(transitionSchema),
  invariants: z.array(invariantSchema),
  /** What follows the last element in the text. */
  closingComment: comment,
});

/** One firing, as workspaces and links hold it. Each variable's value is written as a literal. */
export const stepSchema = z.object({
  transition: z.string(),
  binding: z.optional(z.record(z.string(), z.string())),
});

export type Net = z.infer<typeof netSchema>;
export type Declaration = z.infer<typeof declarationSchema>;
export type Place = z.infer<typeof placeSchema>;
export type Transition = z.infer<typeof transitionSchema>;
export type Arc = z.infer<typeof arcSchema>;
export type ArcKind = Arc["kind"];
export type Invariant = z.infer<typeof invariantSchema>;
export type Point = z.infer<typeof pointSchema>;
export type Step = z.infer<typeof stepSchema>;

export type NetElement =
  | { kind: "declaration" | "place" | "transition"; name: string }
  | { kind: "arc"; transition: string; arc: ArcKind; place: string }
  | { kind: "invariant"; index: number };

export type Field =
  | "name"
  | "value"
  | "type"
  | "tokens"
  | "capacity"
  | "final"
  | "label"
  | "api"
  | "variables"
  | "guard"
  | "inscription"
  | "condition";

/** A mistake in one field of one element. `start` and `end` are offsets into that field's text. */
export interface Problem {
  element: NetElement;
  field: Field;
  start: number;
  end: number;
  message: string;
}

/** A net that cannot be read, written or run any further. The message says why. */
export class NetError extends UserError {
  constructor(
    message: string,
    readonly problem?: Problem,
  ) {
    super(message);
  }
}

export function emptyNet(): Net {
  return { declarations: [], places: [], transitions: [], invariants: [] };
}

export function arcElement(transition: string, { kind, place }: Pick<Arc, "kind" | "place">): NetElement {
  return { kind: "arc", transition, arc: kind, place };
}

/** Equal for the same element, and for no other. */
export function elementKey(element: NetElement): string {
  if (element.kind === "arc") return JSON.stringify([element.arc, element.transition, element.place]);
  return JSON.stringify([element.kind, element.kind === "invariant" ? element.index : element.name]);
}

function describeElement(element: NetElement): string {
  if (element.kind === "invariant") return `invariant ${element.index + 1}`;
  if (element.kind !== "arc") return `${element.kind} ${element.name}`;
  const { arc, place, transition } = element;
  return arc === "output"
    ? `output arc from ${transition} to ${place}`
    : `${arc} arc from ${place} to ${transition}`;
}

export function describeProblem({ element, message }: Problem): string {
  return `In ${describeElement(element)}: ${message}`;
}

/** Such as `take(p=2)`. */
export function describeStep({ transition, binding = {} }: Step): string {
  const values = Object.entries(binding).map(([variable, value]) => `${variable}=${value}`);
  return values.length > 0 ? `${transition}(${values.join(", ")})` : transition;
}
