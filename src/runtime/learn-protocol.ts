import { z } from "zod/mini";

const names = z.array(z.string());
const args = z.array(z.union([z.int(), z.string(), z.boolean()]));

export const learnRequestSchema = z.object({
  /** Always true, since only the code can tell. */
  usesThreads: z.boolean(),
  className: z.nullable(z.string()),
  functionName: z.nullable(z.string()),
  /** The page's focal function, whose class is meant if none is named. The command has none. */
  near: z.nullable(z.string()),
  /** An expression that makes the object. */
  make: z.nullable(z.string()),
  /** Expressions over `self`. */
  invariants: names,
});

/** What one call did in one state. */
export const learnedEdgeSchema = z.object({
  state: z.int(),
  args,
  /** As a trace has it, or `blocked`. If it is empty, any result will do. */
  outcome: z.string(),
  isRaised: z.boolean(),
  /** Null if it blocks, or leads beyond the bounds. */
  to: z.nullable(z.int()),
  /** What tells the resource that it takes or gives back from others. Null if it takes none. */
  tag: z.nullable(z.string()),
});
export type LearnedEdge = z.infer<typeof learnedEdgeSchema>;

export const learnedOperationSchema = z.object({
  name: z.string(),
  parameters: names,
  kind: z.enum(["method", "property", "attribute"]),
  /** A method that reads several things, or an attribute that a method assigns. */
  isCompound: z.boolean(),
  /** The operation that gives back what this one takes. */
  release: z.nullable(z.string()),
  isRelease: z.boolean(),
  edges: z.array(learnedEdgeSchema),
  /** If its timeout expires: how it ends where its edges say that it blocks. */
  givesUp: z.nullable(z.object({ outcome: z.string(), isRaised: z.boolean() })),
  /** How it may end, with no effect, since it sees that other calls are under way. */
  whileBusy: z.array(z.object({ args, outcome: z.string(), isRaised: z.boolean() })),
});
export type LearnedOperation = z.infer<typeof learnedOperationSchema>;

/** A class as a state machine, or a function with its results. */
export const learnedSubjectSchema = z.object({
  name: z.string(),
  isProgram: z.boolean(),
  usesThreads: z.boolean(),
  adapter: z.string(),
  /** Of `set_up`. */
  parameters: names,
  starts: z.array(z.object({ args, state: z.int() })),
  /** The plain fields of each state. */
  states: z.array(z.record(z.string(), z.union([z.int(), z.boolean(), z.array(z.int()), z.string()]))),
  /** How many calls lead to the deepest state. Null if there are no other states. */
  depth: z.nullable(z.int()),
  operations: z.array(learnedOperationSchema),
  notes: names,
});
export type LearnedSubject = z.infer<typeof learnedSubjectSchema>;
