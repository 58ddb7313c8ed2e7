import { z } from "zod/mini";

// What passed between Pathwise and an LLM, and how it scored. Workspaces hold these: add only optional fields.

const count = z.int().check(z.minimum(0));
const ratio = z.object({ covered: count, total: count });

/** A stretch of a prompt that is one part of the context, and the lines of the source that it came from. */
const spanSchema = z.object({ part: z.string(), start: count, end: count, line: count, endLine: count });
export type PromptSpan = z.infer<typeof spanSchema>;

/** Something done to a reply on its way to a test, and the code that it concerns. */
const changeSchema = z.object({ note: z.string(), code: z.optional(z.string()) });
export type ReplyChange = z.infer<typeof changeSchema>;

const exchangeSchema = z.object({
  /** Such as "Path 3, retry 1". No two exchanges of a suite share one. */
  title: z.string(),
  path: z.optional(count),
  prompt: z.string(),
  marks: z.array(spanSchema),
  reply: z.string(),
  reasoning: z.optional(z.string()),
  /** None until the reply is whole; both 0 where it was pasted. */
  tokens: z.optional(z.object({ input: count, output: count, isEstimate: z.optional(z.boolean()) })),
  changes: z.array(changeSchema),
  /** The tests as they were run, and what came of each. */
  tests: z.array(z.object({ code: z.string(), verdict: z.string(), isGood: z.boolean() })),
});
export type Exchange = z.infer<typeof exchangeSchema>;

/** `followed` is there only for a test that was meant for a path. */
const scoreSchema = z.object({
  passed: z.boolean(),
  callsFocal: z.boolean(),
  followed: z.optional(z.boolean()),
});
export type Score = z.infer<typeof scoreSchema>;

const subjectSchema = z.object({ file: z.string(), function: z.string() });
export type ExperimentSubject = z.infer<typeof subjectSchema>;

/** The tests that one strategy wrote for one function, once. */
const suiteSchema = z.extend(subjectSchema, {
  strategy: z.string(),
  /** From 1. */
  generation: count,
  testFile: z.string(),
  scores: z.array(scoreSchema),
  lines: ratio,
  branches: ratio,
  exchanges: z.array(exchangeSchema),
});
export type Suite = z.infer<typeof suiteSchema>;

/** It names the model, and has no place for a key or an endpoint. */
export const experimentSchema = z.object({
  /** Empty where only the solver ran. */
  model: z.string(),
  /** The day that it began, as YYYY-MM-DD. */
  date: z.string(),
  subjects: z.array(subjectSchema).check(z.maxLength(5000)),
  strategies: z.array(z.string()).check(z.maxLength(32)),
  generations: z.int().check(z.minimum(1), z.maximum(100)),
  /** A checksum of each subject's file as it was, by its path. */
  sources: z.record(z.string(), z.string()),
  /** Those that are finished. */
  suites: z.array(suiteSchema),
});
export type Experiment = z.infer<typeof experimentSchema>;
