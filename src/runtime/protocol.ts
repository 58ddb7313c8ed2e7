import { z } from "zod/mini";
import { learnedSubjectSchema } from "./learn-protocol";
import type { REQUESTS } from "./requests";

// What Python answers. Any of it may have been written by a stranger's code, so all of it is validated.

const count = z.int().check(z.minimum(0));
const lines = z.array(count);
const ratio = z.object({ covered: count, total: count });
export const figuresSchema = z.object({ lines: ratio, branches: ratio });
export type CoverageFigures = z.infer<typeof figuresSchema>;

export const missedBranchSchema = z.object({ line: count, reason: z.string() });

const lineCoverage = z.object({ covered: lines, missed: lines, missedBranches: z.array(missedBranchSchema) });

export const coverageSchema = z.extend(lineCoverage, {
  /** In the order of the tests. */
  linesByTest: z.array(lines),
  file: figuresSchema,
  /** By the line of `def`. */
  functions: z.record(z.string(), figuresSchema),
});

export const traceEndSchema = z.enum(["returned", "raised", "suspended", "cut"]);

export const raisedSchema = z.object({ line: count, name: z.string() });

export const traceSchema = z.object({
  /** The line of `def`. */
  function: count,
  signals: z.array(z.string()),
  end: traceEndSchema,
  operands: z.record(z.string(), z.array(z.tuple([z.string(), z.string()]))),
  errors: z.record(z.string(), raisedSchema),
  /** So many turns were dropped that it no longer shows data flow or, with `tours`, which turn follows which. */
  lost: z.optional(z.enum(["flows", "tours"])),
});
export type CallTrace = z.infer<typeof traceSchema>;

/** What is known of a test's calls. */
export const callsSchema = z.object({
  traces: z.array(traceSchema),
  /** By the line of `def`, the signals of calls that were too long, or too many, for `traces`. */
  unjudged: z.optional(z.record(z.string(), z.array(z.string()))),
  /** It may have made any call: Python crashed, or the source ran without probes. */
  isUntraced: z.optional(z.boolean()),
});

export const placeSchema = z.object({ file: z.string(), line: count });

export const testResultSchema = z.object({
  name: z.string(),
  outcome: z.enum(["passed", "failed", "error", "skipped", "timeout"]),
  message: z.optional(z.string()),
  /** pytest's own explanation. */
  details: z.optional(z.string()),
  /** The lines of the user's files in the traceback, outermost first. */
  places: z.optional(z.array(placeSchema)),
  advice: z.nullish(z.string()),
  /** It failed on something that the sandbox lacks, which says nothing of the code. */
  isSandboxLimit: z.optional(z.boolean()),
  output: z.optional(z.string()),
  /** Whether it checked anything as it ran: an `assert`, `pytest.raises` or the like. */
  asserted: z.optional(z.boolean()),
  /** It did so in a function that looks at the calls of a mock. */
  checksMock: z.optional(z.boolean()),
  /** It is one of Hypothesis's. */
  isProperty: z.optional(z.boolean()),
});
export type TestResult = z.infer<typeof testResultSchema>;

export const collectedTestSchema = z.object({ name: z.string(), line: count });

const testEvent = z.discriminatedUnion("type", [
  z.object({ type: z.literal("collecting") }),
  z.object({ type: z.literal("collected"), tests: z.array(collectedTestSchema) }),
  z.object({ type: z.literal("started"), name: z.string() }),
  z.object({ type: z.literal("result"), result: testResultSchema }),
  z.object({ type: z.literal("traces"), name: z.string(), calls: callsSchema }),
]);

/** A test that is one call of plain data and one comparison, in the parts that `parametrize` needs. */
export const rowSchema = z.object({
  /** With a variable for each argument. */
  call: z.string(),
  names: z.array(z.string()),
  values: z.array(z.string()),
  operator: z.string(),
  expected: z.string(),
});

export const writtenTestSchema = z.object({
  /** Words for its name, after the function's. */
  behaviour: z.string(),
  fixtures: z.array(z.string()),
  imports: z.array(z.string()),
  body: z.array(z.string()),
  row: z.nullable(rowSchema),
});
export type WrittenTest = z.infer<typeof writtenTestSchema>;

/** Why a test is there that no path or branch needs. */
export const extraSchema = z.object({
  kind: z.enum(["mutant", "variety", "kept"]),
  /** Its place in the request's mutants, or in its kept inputs. */
  number: z.optional(count),
  /** In words, the sorts of value that no other test has. */
  sorts: z.optional(z.array(z.string())),
});

export const foundTestSchema = z.extend(writtenTestSchema, {
  /** A later test with the same key replaces this one. */
  key: z.string(),
  /** The goal that it reaches, if it was kept for one. */
  goal: z.nullable(count),
  /** What else it reaches, in the solver's own terms, to be handed back as `settled`. */
  covers: z.array(z.tuple([z.string(), count])),
  /** Its plain arguments by name, as Python literals. */
  arguments: z.record(z.string(), z.string()),
  /** What it is for, where it reaches no goal. */
  purpose: z.nullable(z.string()),
  /** An exception that the code did not raise on purpose. */
  possibleBug: z.nullable(z.string()),
  extra: z.nullable(extraSchema),
});
export type FoundTest = z.infer<typeof foundTestSchema>;

const solveEvent = z.discriminatedUnion("type", [
  z.object({ type: z.literal("found"), test: foundTestSchema }),
  z.object({ type: z.literal("dropped"), key: z.string() }),
  z.object({ type: z.literal("progress"), inputs: count }),
]);

export const killSchema = z.object({
  test: z.string(),
  cause: z.enum(["failed", "endless", "crashed", "import"]),
});
export type Kill = z.infer<typeof killSchema>;

const mutantEvent = z.discriminatedUnion("type", [
  /** With no test, the files are being imported. */
  z.object({ type: z.literal("started"), test: z.nullable(z.string()), isOriginal: z.boolean() }),
  /** The tests that passed on the original, in their order. */
  z.object({ type: z.literal("killers"), names: z.array(z.string()) }),
  /** One for each variant, in their order. One that is contained has left all state as the original did. */
  z.object({ type: z.literal("verdict"), kill: z.nullable(killSchema), isContained: z.boolean() }),
]);

export const stepEventSchema = z.object({
  kind: z.enum(["returns", "raises", "yields", "stopped"]),
  text: z.string(),
});
export type StepEvent = z.infer<typeof stepEventSchema>;

export const stepSchema = z.object({
  /** The innermost call of the focal function that is under way, and how many signals it has given. */
  call: count,
  signals: count,
  /** The line that is about to run, or at which the event took place. */
  line: count,
  function: z.string(),
  isFocal: z.boolean(),
  depth: count,
  variables: z.array(z.tuple([z.string(), z.string()])),
  event: z.nullable(stepEventSchema),
});

export const recordingSchema = z.object({
  /** One for each call of the focal function. */
  traces: z.array(traceSchema),
  steps: z.array(stepSchema),
  /** There were more steps than are kept. */
  isCut: z.boolean(),
});
export type Recording = z.infer<typeof recordingSchema>;

export const watchedSchema = z.object({
  subject: z.object({ path: z.string(), text: z.string() }),
  coverage: z.extend(lineCoverage, figuresSchema.shape),
});

const problem = z.nullable(z.string());

export const counterexampleSchema = z.object({
  kind: z.enum([
    ...(["crash", "assert", "doctest", "postcondition", "endless"] as const),
    ...(["result", "exception", "output", "arguments", "termination"] as const),
  ]),
  /** The lines that come before the call. */
  setUp: z.array(z.string()),
  call: z.string(),
  expected: z.string(),
  got: z.string(),
  line: z.nullable(count),
  /** One sentence, with code between backticks. */
  message: z.string(),
  /** It fails until the code is mended. */
  test: z.nullable(writtenTestSchema),
  /** The set-up and the call alone, to step through. */
  demonstration: z.nullable(writtenTestSchema),
  /** Of a comparison: the old version's call, and the new one's. */
  traces: z.array(traceSchema),
});
export type Counterexample = z.infer<typeof counterexampleSchema>;

export const findingsSchema = z.object({
  problem,
  /** Why nothing can be said of this function, though others of the file may do. */
  obstacle: problem,
  counterexamples: z.array(counterexampleSchema),
  /** How many different valid inputs were judged. */
  inputs: count,
  notes: z.array(z.string()),
  wasCut: z.boolean(),
});

export const wantedSchema = z.object({ url: z.url({ protocol: /^https?$/ }), name: z.string() });

/** One of the request's known packages, or a wheel that was fetched. */
export const choiceSchema = z.union([
  z.object({ place: count }),
  z.object({ url: z.string(), file: z.string(), sha256: z.nullable(z.string()) }),
]);

export const OPERATIONS = {
  check: {
    event: z.never(),
    reply: z.object({ problem: z.nullable(z.object({ line: count, message: z.string() })) }),
  },
  trim: { event: z.never(), reply: z.object({ text: z.string() }) },
  install: { event: z.object({ doing: z.string() }), reply: z.object({}) },
  /** The choice is complete once nothing more is wanted. */
  resolve: {
    event: z.never(),
    reply: z.object({ problem, wanted: z.array(wantedSchema), chosen: z.array(choiceSchema) }),
  },
  measure: {
    event: testEvent,
    reply: z.object({ problem, output: z.string(), coverage: z.nullable(coverageSchema) }),
  },
  standIns: {
    event: z.never(),
    reply: z.object({ problem, missing: z.array(z.string()), code: z.string() }),
  },
  solve: {
    event: solveEvent,
    reply: z.object({
      problem,
      notes: z.array(z.string()),
      inputs: count,
      isComplete: z.boolean(),
      /** The time ran out before the work was done. */
      wasCut: z.boolean(),
      /** The places of the mutants that no input came to. */
      unreached: z.array(count),
      /** If no input met the assumptions, a message that says so. */
      unmet: problem,
    }),
  },
  isolate: {
    event: z.never(),
    reply: z.object({
      refusal: problem,
      fixtures: z.array(z.string()),
      lines: z.array(z.string()),
      imports: z.array(z.string()),
    }),
  },
  mutants: { event: mutantEvent, reply: z.object({ problem }) },
  kill: {
    event: z.object({ inputs: count }),
    reply: z.object({
      problem,
      test: z.nullable(writtenTestSchema),
      inputs: count,
      /** Whether any input came to the changed statement, and whether any made the mutant differ. */
      furthest: z.enum(["nowhere", "reached", "differed"]),
    }),
  },
  findBugs: { event: z.object({ inputs: count }), reply: findingsSchema },
  compare: { event: z.object({ inputs: count }), reply: findingsSchema },
  stepTest: {
    event: z.object({}),
    reply: z.extend(recordingSchema, { problem, result: z.nullable(testResultSchema) }),
  },
  tryInput: {
    event: z.never(),
    reply: z.extend(recordingSchema, { problem, ending: z.nullable(stepEventSchema), output: z.string() }),
  },
  judgeArguments: { event: z.never(), reply: z.object({ problem, holds: z.boolean(), outcome: z.string() }) },
  races: {
    event: z.never(),
    /** The traces are as printed. */
    reply: z.object({ problem, traces: z.array(z.string()), watched: z.optional(watchedSchema) }),
  },
  learn: { event: z.never(), reply: z.object({ problem, subject: z.nullable(learnedSubjectSchema) }) },
} satisfies Record<RequestName, object>;

export type RequestName = keyof typeof REQUESTS;
export type Requests = { [Op in RequestName]: z.infer<(typeof REQUESTS)[Op]> };
export type TestRequest = Requests["measure"];
export type EventOf<Op extends RequestName> = z.infer<(typeof OPERATIONS)[Op]["event"]>;
export type ReplyOf<Op extends RequestName> = z.infer<(typeof OPERATIONS)[Op]["reply"]>;

/** What a runtime posts. It is sent a request's JSON text, and nothing else. */
export const runtimeMessage = z.object({
  kind: z.enum(["ready", "event", "reply", "crashed"]),
  text: z.string(),
});
export type RuntimeMessage = z.infer<typeof runtimeMessage>;
