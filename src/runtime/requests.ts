// What Python is asked. Only the types are used, here and by `scripts/python-types.ts`, so the page does not load this file.

import { z } from "zod/mini";
import type { Project } from "../project/project";
import { racesRequestSchema } from "./race-protocol";
import { searchPlanSchema } from "./search-plan";

export const projectFileSchema = z.object({
  path: z.string(),
  text: z.string(),
  base64: z.optional(z.string()),
});

export const projectDescriptionSchema = z.object({
  files: z.array(projectFileSchema),
  source: z.string(),
  module: z.string(),
  importRoots: z.array(z.string()),
}) satisfies z.ZodMiniType<Project>;

const project = projectDescriptionSchema;
const names = z.array(z.string());

/** `tests` is the path of one of the project's files. */
export const testFileSchema = z.object({ project, tests: z.string() });

const measure = z.extend(testFileSchema, {
  /** The limit for each test. */
  seconds: z.number(),
  /** For the `random` module. */
  seed: z.int(),
  /** Tests to leave out, and tests to give a low recursion limit. */
  skip: names,
  shallow: names,
});

const solve = z.object({
  project,
  plan: searchPlanSchema,
  seconds: z.number(),
  /** How many inputs in a row may bring nothing new before the search gives up. */
  stallLimit: z.int(),
  seed: z.int(),
});

const recording = {
  project,
  /** The line of the focal function's `def`. */
  line: z.int(),
  seconds: z.number(),
  /** Whether to set a low recursion limit. */
  isShallow: z.boolean(),
};

export const REQUESTS = {
  check: z.object({ text: z.string() }),
  trim: z.object({ text: z.string() }),
  measure,
  standIns: z.object({ project }),
  solve,
  isolate: testFileSchema,
  mutants: z.extend(testFileSchema, { killers: names, variants: names }),
  kill: z.extend(solve, { mutant: z.object({ text: z.string(), endLine: z.int() }) }),
  stepTest: z.extend(testFileSchema, { ...recording, name: z.string(), seed: z.int(), skip: names }),
  tryInput: z.object({ ...recording, setUp: z.string(), call: z.string(), isStatement: z.boolean() }),
  /** The project's source is the adapter. */
  races: z.extend(racesRequestSchema, { project }),
};
