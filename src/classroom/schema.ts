import { z } from "zod/mini";
import { at } from "../paths/graph/types";
import { MAX_POINTS, stored } from "./goals/fields";
import { type Goal, goalSchema, isDeferred } from "./goals/kinds";
import { sumOfPoints } from "./marking/marks";
import { baseTaskSchema, type Work, workSchema } from "./task";

const taskSchema = z
  .extend(baseTaskSchema, { goals: z.array(goalSchema) })
  .check(
    z.refine(({ files, source }) => files.some(({ path }) => path === source), "a task lacks its source"),
  );

/** Points that the lecturer gave by hand. They stand in for what marking gives. */
export const overrideSchema = z.object({
  /** As `studentKeyOf` gives it. */
  student: z.string(),
  task: stored.id,
  goal: stored.id,
  points: z.number().check(z.minimum(0), z.maximum(MAX_POINTS)),
  comment: z.string(),
  /** A digest of the work that was marked. */
  basis: z.string(),
});

export const exerciseSchema = z
  .object({
    id: stored.id,
    title: z.string(),
    tasks: z.array(taskSchema).check(z.minLength(1)),
    /** The open task. The workspace's files are its files, and may be newer than those stored here. */
    current: z.int(),
    /** By task: the student's work, or the author's solution. */
    work: z.record(z.string(), workSchema),
    isAuthor: z.optional(z.boolean()),
    /** The link holds the answers, and the students' page checks them. */
    isPractice: z.optional(z.boolean()),
    /** In a student's copy: the id for which its constants were chosen. */
    variedFor: z.optional(z.string()),
    /** Only a grading file has them. */
    overrides: z.optional(z.array(overrideSchema)),
    student: z.optional(z.object({ name: z.string(), id: z.string() })),
  })
  .check(
    z.refine(({ tasks, current }) => tasks[current] !== undefined, "its open task is not among its tasks"),
  );

export type Exercise = z.infer<typeof exerciseSchema>;
export type Override = z.infer<typeof overrideSchema>;
export type Task = z.infer<typeof taskSchema>;

export function currentTask({ tasks, current }: Exercise): Task {
  return at(tasks, current);
}

export function workOn({ work }: Exercise, task: Task): Work {
  const begun = Object.hasOwn(work, task.id) ? work[task.id] : undefined;
  return begun ?? { tests: task.starter, answers: {}, hintsShown: 0, marks: {} };
}

export function withWork(exercise: Exercise, task: Task, change: Partial<Work>): Exercise {
  return { ...exercise, work: { ...exercise.work, [task.id]: { ...workOn(exercise, task), ...change } } };
}

export function withTask(exercise: Exercise, task: Task): Exercise {
  return { ...exercise, tasks: exercise.tasks.map((each) => (each.id === task.id ? task : each)) };
}

export function titleOf({ title }: Exercise): string {
  return title.trim() || "Exercise";
}

export function taskTitle(exercise: Exercise, index: number): string {
  return at(exercise.tasks, index).title.trim() || `Task ${index + 1}`;
}

/** The goals that can be marked with this copy of the task. */
export function markableGoals(task: Task): Goal[] {
  return task.goals.filter((goal) => !isDeferred(goal, task));
}

export function possiblePoints({ tasks }: Exercise): number {
  return sumOfPoints(tasks.flatMap(markableGoals).map(({ points }) => points));
}

/** What this copy lacks for grading, if it is the students'. */
export function whatItLacks({ tasks }: Exercise): string | undefined {
  const deferred = tasks.flatMap((task) => task.goals.filter((goal) => isDeferred(goal, task)));
  if (deferred.some(({ isWithheld }) => isWithheld)) return "the answers";
  return deferred.length > 0 ? "the hidden faulty versions" : undefined;
}

/** The author's task, with the tests of their solution where a goal needs those. */
export function withSuite(task: Task, { tests }: Pick<Work, "tests">): Task {
  return task.goals.some(({ kind }) => kind === "suite") ? { ...task, suite: tests } : task;
}
