import { z } from "zod/mini";
import type { TestRun } from "../paths/run/run";
import { fileSchema } from "../project/file-schema";
import {
  describeProject,
  isEdgesFile,
  type Project,
  type ProjectFile,
  testsPathFor,
  withFile,
} from "../project/project";
import { documentSchema } from "../races/net-document";
import { stored } from "./goals/fields";

const { id, criterion, keys, base } = stored;

/** A task as a kind of goal sees it, with no knowledge of the other kinds. An exercise adds its goals' schemas. */
export const baseTaskSchema = z.object({
  id,
  title: z.string(),
  /** Markdown. */
  text: z.string(),
  hints: z.array(z.string()),
  /** All of the task's files but its test file. */
  files: z.array(fileSchema),
  /** The paths of files that the author gives students, besides those that the code imports or names. */
  extraFiles: z.optional(z.array(z.string())),
  source: z.string(),
  function: z.optional(z.string()),
  criterion,
  split: z.boolean(),
  /** The test file that students begin with. */
  starter: z.string(),
  goals: z.array(z.object({ id, kind: z.string() })),
  lockedSource: z.boolean(),
  hideGenerators: z.boolean(),
  hideAnswers: z.boolean(),
  /** Without it, students test code that they see. `modes.ts` says more. */
  mode: z.optional(z.enum(["black-box", "code"])),
  /** In a grading file, where students write the code: what they begin with. */
  starterSource: z.optional(z.string()),
  /** In a students' copy: the right code, which the page runs and does not show. */
  hiddenSource: z.optional(z.string()),
  /** The lecturer's tests, where a goal is to pass them. A grading file has them as its solution instead. */
  suite: z.optional(z.string()),
  /** The link of a black-box task holds the right code, so that students can run their tests on it. */
  runsInPage: z.optional(z.boolean()),
  /** The link holds the faulty versions too. */
  showsFaults: z.optional(z.boolean()),
  /** Those that vary by student, as `variants.ts` reads them. */
  constants: z.optional(z.string()),
  /** Faulty versions of the source. Without `showsFaults`, only a grading file has them. */
  faults: z.optional(z.array(z.object({ name: z.string(), text: z.string(), base }))),
  /** A task with a net is about that net and not about its files. The net's subject has no fault. */
  net: z.optional(z.pick(documentSchema, { text: true, races: true })),
});

const markSchema = z.object({
  /** Of the goal's points, from 0 to 1. */
  share: z.number().check(z.minimum(0), z.maximum(1)),
  summary: z.string(),
  hint: z.optional(z.string()),
  /** A digest of the work that was marked. */
  basis: z.string(),
});

export const workSchema = z.object({
  tests: z.string(),
  /** A student's own versions of the task's files. Only the source is graded, and only where they write the code. */
  files: z.optional(z.array(fileSchema)),
  /** A task's net as it was left. Only its runs and its scenarios are graded. */
  net: z.optional(documentSchema),
  /** By goal. */
  answers: z.record(z.string(), z.union([z.string(), keys])),
  hintsShown: z.int(),
  /** By goal. Only the student is shown these, and grading marks the work again. */
  marks: z.record(z.string(), markSchema),
});

export type BaseTask = z.infer<typeof baseTaskSchema>;
export type TaskNet = NonNullable<BaseTask["net"]>;
export type Work = z.infer<typeof workSchema>;
export type Answer = Work["answers"][string];
/** The parts of a student's work that marking reads. */
export type MarkedWork = Pick<Work, "tests" | "answers" | "net" | "files">;
export type StoredMark = z.infer<typeof markSchema>;

export function newId(): string {
  return crypto.getRandomValues(new Uint32Array(1))[0]?.toString(36) ?? "0";
}

export function testsPathOfTask({ files, source }: Pick<BaseTask, "files" | "source">): string {
  return testsPathFor(describeProject(files, source));
}

export function projectWith(task: BaseTask, tests: string): Project {
  return describeProject(withFile(task.files, testsPathOfTask(task), tests), task.source);
}

/** Only a test that passes and asserts something can meet a goal. */
export function counts({ outcome, asserted }: TestRun): boolean {
  return outcome === "passed" && asserted === true;
}

export function isBareGraph({ source }: Pick<BaseTask, "source">): boolean {
  return isEdgesFile(source);
}

export function sourceOf({ files, source }: Pick<BaseTask, "files" | "source">): string {
  return files.find(({ path }) => path === source)?.text ?? "";
}

export function starterFor(files: ProjectFile[], source: string, focal: string | undefined): string {
  if (!focal || !source.endsWith(".py")) return "";
  return `from ${describeProject(files, source).module} import ${focal.split(/[.#]/)[0]}\n\n\n`;
}

export function hasDefaultStarter(task: BaseTask): boolean {
  return task.starter === starterFor(task.files, task.source, task.function);
}

/** The task, about other code. A first test file that the author has not edited imports the new code. */
export function withCode<T extends BaseTask>(
  task: T,
  code: Partial<Pick<BaseTask, "files" | "source" | "function">>,
): T {
  const next = { ...task, ...code };
  return hasDefaultStarter(task)
    ? { ...next, starter: starterFor(next.files, next.source, next.function) }
    : next;
}
