import { z } from "zod/mini";
import { exchangeSchema } from "./exchange";

// An experiment's suites and their scores. Workspaces store these: add only optional fields.

const count = z.int().check(z.minimum(0));
const ratio = z.object({ covered: count, total: count });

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
  /** Whose functions they are, where their source is left out. */
  credit: z.optional(z.string()),
  subjects: z.array(subjectSchema).check(z.maxLength(5000)),
  strategies: z.array(z.string()).check(z.maxLength(32)),
  generations: z.int().check(z.minimum(1), z.maximum(100)),
  /** A checksum of each subject's file as it was, by its path. */
  sources: z.record(z.string(), z.string()),
  /** Those that are finished. */
  suites: z.array(suiteSchema),
});
export type Experiment = z.infer<typeof experimentSchema>;
