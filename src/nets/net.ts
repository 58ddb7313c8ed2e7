import { z } from "zod/mini";
import { UserError } from "../base/errors";

export const ARC_KINDS = ["input", "output", "read", "inhibitor", "reset"] as const;
export const DECLARATION_KINDS = ["const", "enum", "type", "identity"] as const;

// A field that holds source text is kept as typed, so that a net with a mistake still prints and draws.
// An empty one counts as absent.

export type ArcKind = (typeof ARC_KINDS)[number];

export interface Point {
  x: number;
  y: number;
}

export interface Declaration {
  kind: (typeof DECLARATION_KINDS)[number];
  name: string;
  /** A constant's expression, an enumeration's members, or a type. An identity has none. */
  value?: string;
  comment?: string;
}

interface NetNode {
  /** No two places or transitions share one. */
  name: string;
  /** Its id in PNML, if that is not the one that export would make from its name. */
  id?: string;
  /** Its name in PNML, which others may share, if that is not its name here. */
  label?: string;
  position?: Point;
  comment?: string;
}

export interface Place extends NetNode {
  /** Without one, its tokens are plain. */
  type?: string;
  /** The initial tokens: a count if they are plain, or else a list of terms. */
  tokens?: string;
  capacity?: string;
  /** Its tokens in each final marking, with commas between. Firing ignores it. */
  final?: string;
}

export interface Arc extends Pick<NetNode, "id" | "comment"> {
  kind: ArcKind;
  place: string;
  /** A weight if the place is plain, or else a list of terms. */
  inscription?: string;
  /** From the transition on an output arc, and from the place on any other. */
  bends?: Point[];
}

export interface Transition extends NetNode {
  /** What it stands for in the API under test: `call put(item) blocks`. Firing ignores it. */
  api?: string;
  /** Those that no arc binds: `i in Seat, n = len(queue), s = fresh(Sender)`. */
  variables?: string;
  guard?: string;
  /** At most one of each kind for each place. */
  arcs: Arc[];
  /** It stands for no activity of a log. */
  silent?: true;
}

export interface Invariant {
  name?: string;
  condition: string;
  comment?: string;
}

export interface Net extends Partial<Pick<NetNode, "name" | "id" | "comment">> {
  declarations: Declaration[];
  places: Place[];
  transitions: Transition[];
  invariants: Invariant[];
  /** What follows the last element in the text. */
  closingComment?: string;
}

/** One firing, as workspaces and links hold it. Each variable's value is written as a literal. */
export const stepSchema = z.object({
  transition: z.string(),
  binding: z.optional(z.record(z.string(), z.string())),
});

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

/** Changes every arc, and drops those for which `change` gives nothing. */
export function withArcs(net: Net, change: (arc: Arc, transition: Transition) => Arc | undefined): Net {
  const arcsOf = (transition: Transition): Arc[] =>
    transition.arcs.flatMap((arc) => change(arc, transition) ?? []);
  return { ...net, transitions: net.transitions.map((each) => ({ ...each, arcs: arcsOf(each) })) };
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
