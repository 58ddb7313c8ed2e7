// What Python is asked. Only the types are used, here and by `scripts/python-types.ts`, so the page does not load this file.

import { z } from "zod/mini";
import type { Project } from "../project/project";
import { learnRequestSchema } from "./learn-protocol";
import { racesRequestSchema } from "./race-protocol";
import { searchPlanSchema } from "./search-plan";

export const projectFileSchema = z.object({
  path: z.string(),
  text: z.string(),
  base64: z.optional(z.string()),
});

export const guardRulesSchema = z.object({ own: z.array(z.string()), secret: z.array(z.string()) });

export const projectDescriptionSchema = z.object({
  files: z.array(projectFileSchema),
  source: z.string(),
  module: z.string(),
  importRoots: z.array(z.string()),
  suite: z.optional(z.array(z.string())),
  isOnTrial: z.optional(z.boolean()),
  guard: z.optional(guardRulesSchema),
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

/** A Python expression. `line` says where the docstring has it, unless the user gave it. */
export const clauseSchema = z.object({ text: z.string(), line: z.nullable(z.int()) });
export type Clause = z.infer<typeof clauseSchema>;

export const contractSchema = z.object({ assume: z.array(clauseSchema), ensure: z.array(clauseSchema) });
export type Contract = z.infer<typeof contractSchema>;

export const searchSchema = z.object({
  project,
  plan: searchPlanSchema,
  contract: contractSchema,
  /** The search ends after so much work, or after so many inputs in a row that bring nothing new. */
  work: z.number(),
  stallLimit: z.int(),
  /** They only cut it short. */
  seconds: z.number(),
  seed: z.int(),
});

/** A mutant as the solver runs it. */
export const guideMutantSchema = z.object({
  /** The lines that change, and what takes their place. */
  line: z.int(),
  endLine: z.int(),
  text: z.string(),
  /** A call comes to it only if it enters the function on this line, and takes one of any edges given. */
  function: z.int(),
  edges: z.array(z.int()),
  isSlip: z.boolean(),
});
export type GuideMutant = z.infer<typeof guideMutantSchema>;

export const tellingSchema = z.object({
  mutants: z.array(guideMutantSchema),
  work: z.number(),
  /** Whether to go on even if the search has found no new test. */
  isWanted: z.boolean(),
  /** Whether to add cases that kill what survives, and cases of other sorts of value. */
  addsCases: z.boolean(),
  addsVariety: z.boolean(),
  /** Inputs that must get a test, as Python literals by parameter. */
  kept: z.array(z.record(z.string(), z.string())),
});

/** An address that has no file has no content. */
export const fetchedSchema = z.object({
  url: z.string(),
  contentType: z.string(),
  base64: z.nullable(z.string()),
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
  /** `ids` are those of all the packages that `modules` may need, and `wheels` those that the runtime lacks. */
  install: z.object({
    wheels: z.array(z.object({ id: z.string(), base64: z.string() })),
    ids: names,
    modules: names,
  }),
  resolve: z.object({
    requirements: names,
    isAlone: z.boolean(),
    index: z.nullable(z.string()),
    /** They are preferred to an index's, in this order. The first so many are `fixed`: no other version will do. */
    known: z.array(z.object({ name: z.string(), version: z.string(), requires: names })),
    fixed: z.int(),
    builtIn: names,
    /** What the last reply wanted. With nothing, a new resolution begins. */
    fetched: z.array(fetchedSchema),
  }),
  measure,
  standIns: z.object({ project }),
  solve: z.extend(searchSchema, {
    telling: z.nullable(tellingSchema),
    /** Only the function's own paths and branches get tests. */
    isBrief: z.boolean(),
    /** No search follows, so it may end with mocks for the branches that are left. */
    isLast: z.boolean(),
  }),
  /** A test that calls the function on that line against its assumptions is refused. */
  isolate: z.extend(testFileSchema, { line: z.int(), contract: contractSchema }),
  mutants: z.extend(testFileSchema, { killers: names, variants: names }),
  kill: z.extend(searchSchema, { mutant: guideMutantSchema }),
  findBugs: searchSchema,
  /** The project's source is the old version. */
  compare: z.extend(searchSchema, {
    new: z.object({ source: z.string(), module: z.string(), importRoots: names, line: z.int() }),
    resultsOnly: z.boolean(),
  }),
  stepTest: z.extend(testFileSchema, { ...recording, name: z.string(), seed: z.int(), skip: names }),
  tryInput: z.object({ ...recording, setUp: z.string(), call: z.string(), isStatement: z.boolean() }),
  /** `arguments` are as a student typed them, and `condition` is the lecturer's. */
  judgeArguments: z.object({ project, function: z.string(), arguments: z.string(), condition: z.string() }),
  /** The project's source is the adapter. */
  races: z.extend(racesRequestSchema, { project }),
  learn: z.extend(learnRequestSchema, { project }),
};
