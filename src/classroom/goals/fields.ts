import { z } from "zod/mini";
import { counted } from "../../base/text/plurals";
import { CRITERIA } from "../../paths/criteria/names";

// The parts that kinds of goal are made of: stored fields, and descriptions of controls for the page to draw.

/** Ids outlast edits, so that hand-ins can be graded against a corrected exercise. */
const id = z.string().check(z.regex(/^[a-z0-9][\w-]{0,39}$/i));

export const stored = {
  id,
  criterion: z.enum(CRITERIA),
  /** The keys of requirements or of mutants. */
  keys: z.array(z.string()),
  /** The most steps of a run, or events of a scenario. */
  within: z.optional(z.int().check(z.minimum(1))),
  /** The right code that a faulty version was written for. It is empty if that was some earlier code, now unknown. */
  base: z.optional(z.string()),
};

export const MAX_POINTS = 10_000;

const common = {
  /** Answers and marks are looked up by it, and every object has a `constructor`. */
  id: id.check(z.refine((text) => !(text in Object.prototype), "a goal has a reserved id")),
  points: z.number().check(z.minimum(0), z.maximum(MAX_POINTS)),
  /** In a students' copy: it lacks what is needed to mark the goal. */
  isWithheld: z.optional(z.boolean()),
};

/** The stored form of a kind of goal: the fields that every goal has, and then its own. */
export function schemaOf<Kind extends string, Shape extends z.core.$ZodShape>(kind: Kind, shape: Shape) {
  return z.object({ ...common, kind: z.literal(kind), ...shape });
}

/** Words a goal's `within`. */
export function atMost(count: number | undefined, noun: string): string {
  return count === undefined ? "" : ` in at most ${counted(count, noun)}`;
}

export interface Option {
  value: string;
  /** Markdown, unless `isCode`. */
  text: string;
  isCode?: boolean;
  badge?: string;
}

export type AnswerBox =
  | { type: "number" | "line" | "prose"; placeholder?: string }
  | { type: "lines"; placeholder: string }
  | { type: "radios" | "checkboxes"; options: Option[] };

interface Control<Type, Value, G> {
  type: Type;
  label: string;
  value: Value;
  set(value: Value): Partial<G>;
  /** If a change would discard something of the author's, the message that offers to undo it. */
  undoMessage?: string;
}

export type FormField<G> =
  | (Control<"text", string, G> & { hint?: string; isCode?: boolean })
  | (Control<"number", number, G> & { min: number; max: number })
  | (Control<"lines", string, G> & { placeholder: string })
  | Control<"check", boolean, G>
  | Control<"limit", number | undefined, G>
  | (Control<"select", string, G> & { options: Option[] })
  | (Control<"radios" | "checkboxes", string[], G> & { options: Option[] })
  | { type: "note"; label: string }
  /** The page has an editor of its own for this kind, for what no plain control can do. */
  | { type: "editor"; label: string };
