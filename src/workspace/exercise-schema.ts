import { z } from "zod/mini";
import { CRITERIA } from "../paths/analysis";
import { fileSchema } from "../project/file-schema";
import { documentSchema } from "./nets-schema";

const criterion = z.enum(CRITERIA);
const keys = z.array(z.string());
/** Ids outlast edits, so that hand-ins can be graded against a corrected exercise. */
const id = z.string().check(z.regex(/^[a-z0-9][\w-]{0,39}$/i));
/** Answers and marks are looked up by it, and every object has a `constructor`. */
const goalId = id.check(z.refine((text) => !(text in Object.prototype), "a goal has a reserved id"));
const common = { id: goalId, points: z.number().check(z.minimum(0), z.maximum(10_000)) };

/** The most steps of a run, or events of a scenario. */
const within = z.optional(z.int().check(z.minimum(1)));

/** The right code that a faulty version was written for. It is empty if that was some earlier code, now unknown. */
const base = z.optional(z.string());

const goalSchema = z.discriminatedUnion("kind", [
  z.object({ ...common, kind: z.literal("criterion"), criterion, waived: keys }),
  z.object({
    ...common,
    kind: z.literal("mutation"),
    percent: z.number().check(z.minimum(1), z.maximum(100)),
    waived: keys,
  }),
  z.object({ ...common, kind: z.literal("follow"), criterion, key: z.string() }),
  z.object({ ...common, kind: z.literal("faults") }),
  z.object({ ...common, kind: z.literal("list"), criterion }),
  z.object({ ...common, kind: z.literal("tour"), criterion }),
  z.object({ ...common, kind: z.literal("complexity") }),
  z.object({ ...common, kind: z.literal("infeasible"), criterion, keys }),
  z.object({
    ...common,
    kind: z.literal("choice"),
    question: z.string(),
    /** `hint` is shown to a student who picks that option and is wrong. */
    options: z.array(z.object({ text: z.string(), hint: z.optional(z.string()) })),
    /** The index of the right option, or -1 until the author has chosen one. */
    right: z.int(),
  }),
  /** The condition is written like an invariant. Without one, the marking must be a deadlock. */
  z.object({ ...common, kind: z.literal("reach"), condition: z.optional(z.string()), within }),
  z.object({
    ...common,
    kind: z.literal("expose"),
    /** What goes wrong, as students are told. */
    name: z.string(),
    /** Of the subject's file, which `text` replaces. Only a grading file has the text of a hidden fault. */
    path: fileSchema.shape.path,
    text: z.optional(z.string()),
    base,
    isHidden: z.boolean(),
    within,
  }),
]);

const taskSchema = z
  .object({
    id,
    title: z.string(),
    /** Markdown. */
    text: z.string(),
    hints: z.array(z.string()),
    /** All but the tests. */
    files: z.array(fileSchema),
    /** The paths of files that the author gives students, besides those that the code imports or names. */
    extraFiles: z.optional(z.array(z.string())),
    source: z.string(),
    function: z.optional(z.string()),
    criterion,
    split: z.boolean(),
    /** The test file that students begin with. */
    starter: z.string(),
    goals: z.array(goalSchema),
    lockedSource: z.boolean(),
    hideGenerators: z.boolean(),
    hideAnswers: z.boolean(),
    /** Faulty versions of the source. Only a grading file has them. */
    faults: z.optional(z.array(z.object({ name: z.string(), text: z.string(), base }))),
    /** With it, the task is about this net and not about its files. Its subject is the right one. */
    net: z.optional(z.pick(documentSchema, { text: true, races: true })),
  })
  .check(
    z.refine(({ files, source }) => files.some(({ path }) => path === source), "a task lacks its source"),
  );

const markSchema = z.object({
  /** Of the goal's points, from 0 to 1. */
  share: z.number().check(z.minimum(0), z.maximum(1)),
  summary: z.string(),
  hint: z.optional(z.string()),
  /** A digest of the work that was marked. */
  basis: z.string(),
});

const workSchema = z.object({
  tests: z.string(),
  /** A student's own versions of the task's files, where the source is not locked. They are never graded. */
  files: z.optional(z.array(fileSchema)),
  /** A task's net as it was left. Only its runs and its scenarios are graded. */
  net: z.optional(documentSchema),
  /** By goal. */
  answers: z.record(z.string(), z.union([z.string(), keys])),
  hintsShown: z.int(),
  /** By goal, for the student's own eyes. Grading ignores them. */
  marks: z.record(z.string(), markSchema),
});

export const exerciseSchema = z
  .object({
    id,
    title: z.string(),
    tasks: z.array(taskSchema).check(z.minLength(1)),
    /** The task whose files are the workspace's. Those are newer than its own and its work's. */
    current: z.int(),
    /** By task: the student's work, or the author's solution. */
    work: z.record(z.string(), workSchema),
    isAuthor: z.optional(z.boolean()),
    student: z.optional(z.object({ name: z.string(), id: z.string() })),
  })
  .check(
    z.refine(({ tasks, current }) => tasks[current] !== undefined, "its open task is not among its tasks"),
  );

export type Exercise = z.infer<typeof exerciseSchema>;
export type Task = z.infer<typeof taskSchema>;
export type TaskNet = NonNullable<Task["net"]>;
export type Goal = z.infer<typeof goalSchema>;
export type GoalOf<Kind extends Goal["kind"]> = Extract<Goal, { kind: Kind }>;
export type Work = z.infer<typeof workSchema>;
export type Answer = Work["answers"][string];
export type StoredMark = z.infer<typeof markSchema>;
